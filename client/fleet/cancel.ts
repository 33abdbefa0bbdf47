import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../engine/errors.ts";
import type { Budget } from "../../engine/spec.ts";
import { getRun, isRunAbandoned, isRunActive, stopRun } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { QUEUED_REASON } from "../../store/submissions.ts";
import type { RunRow } from "../../store/tables.ts";
import { isTraceRun } from "../../store/traces.ts";
import { getWorkerWaitReason } from "../../workers/fleet/agent-registry.ts";
import { getDeploymentMode } from "../deployment-mode.ts";

export const CANCELLED_REASON = "The run was cancelled.";

/** Uses only the store, so it works for embedded and fleet runs, and while Temporal is unavailable. */
export async function cancelRun(store: Store, runId: string): Promise<void> {
  const run = await getRun(store, runId);
  if (!isRunActive(run)) return;
  const ref = { runId, epoch: run.epoch };
  await stopRun(store, ref, { cause: "interrupted", reason: CANCELLED_REASON });
  // No owner or worker will write the scorecard soon, so this process does.
  if (!isRunAbandoned(run) && run.paused !== QUEUED_REASON && !(await getWorkerWaitReason(store, run))) return;
  if (await isTraceRun(store, runId))
    return (await import("../../runner/traces/aggregate.ts")).aggregateTraceRun(store, ref);
  await (await import("../../runner/aggregate.ts")).aggregateRun({ store, mode: getDeploymentMode(store) }, ref);
}

type RunAttempt = Pick<RunRow, "id" | "state" | "epoch">;

interface CancellableRuns {
  pollIntervalMs: number;
  getRun(runId: string): Promise<RunAttempt>;
  cancelRun(runId: string): Promise<void>;
}

/** Returns the run once the epoch of `attempt` has ended. */
export async function cancelAndWait(backend: CancellableRuns, attempt: RunAttempt): Promise<RunAttempt> {
  let run = attempt;
  // Cancels on every poll, since the worker or owner process may exit before it ends the run.
  for (; isRunActive(run) && run.epoch === attempt.epoch; run = await backend.getRun(run.id)) {
    await backend.cancelRun(run.id);
    await sleep(backend.pollIntervalMs);
  }
  return run;
}

/** Throws if the run is stopping, or if `budgets` would change an active run. */
export function shouldStartNewAttempt(
  run: RunRow,
  budgets: Budget,
  currentBudgets: Budget,
  isActive: boolean,
): boolean {
  if (!isActive) return run.state !== "finished" || run.unscored > 0;
  if (run.state === "stopping") throw new UserError(`Run ${run.id} is still stopping. Try again soon.`);
  // A repeated command, such as the retry of a CI job, changes nothing.
  if (Object.entries(budgets).some(([key, amount]) => currentBudgets[key as keyof Budget] !== amount))
    throw new UserError(`Run ${run.id} is still active, so its budgets cannot change. Cancel it first.`);
  return false;
}
