import { createActivityWrapper } from "../../activities/activity-wrapper.ts";
import type { ResultPayload } from "../../activities/contract.ts";
import type { RunnerDependencies } from "../../runner/dependencies.ts";
import { listRegisteredAgents } from "../../store/fleet.ts";
import { findRunRow, type RunRef, stopRun } from "../../store/runs.ts";
import type { RunRow } from "../../store/tables.ts";
import { type RoutingDecision, rankWorker, routeActivity } from "./routing.ts";
import type { WorkerState } from "./worker-state.ts";
import { listPoolWorkers, type PoolWorker } from "./worker-status.ts";

const DELAYS_MS = { "hand-off": 100, wait: 2000 };

/** Calls `execute` if this is the best worker for the run, and else defers or stops the run. */
type ExecuteRouted = <Value>(
  ref: RunRef,
  execute: (run: RunRow) => Promise<ResultPayload<Value>>,
  /** Whether `execute` shows that a rejected key works again. By default planning does, which calls every endpoint. */
  testsCredentials?: boolean,
) => Promise<ResultPayload<Value>>;

export function createRoutedExecutor(
  dependencies: RunnerDependencies,
  state: WorkerState,
  getSelf: () => PoolWorker,
): ExecuteRouted {
  const { store } = dependencies;
  const wrapActivity = createActivityWrapper(dependencies);

  async function decide(run: RunRow, testsCredentials = run.planned === 0): Promise<RoutingDecision> {
    const [registration] = await listRegisteredAgents(store, run.name);
    if (!registration)
      return { action: "stop", stop: { cause: "refused", reason: `The config no longer has the agent ${run.name}.` } };
    const self = getSelf();
    const rank = rankWorker(self, run, registration);
    if (rank === 0 || (rank === 1 && testsCredentials && state.claimCredentialRetry(run.name)))
      return { action: "execute" };
    // The workflow moves to the other pool when the missing workflows are next restarted.
    if (registration.pool !== self.pool && rank === Infinity) return { action: "wait" };
    return routeActivity(self, await listPoolWorkers(store, self.pool), run, registration);
  }

  /** Returns the run if this worker should execute its activity, and else the activity's result. */
  const routeRun = (ref: RunRef, testsCredentials?: boolean): Promise<RunRow | ResultPayload<never>> =>
    wrapActivity(ref, async () => {
      const run = await findRunRow(store, ref.runId);
      if (run?.epoch !== ref.epoch || run.state !== "running") return { stopped: true };
      const decision = await decide(run, testsCredentials);
      if (decision.action === "execute") return run;
      if (decision.action !== "stop") return { deferred: { delayMs: DELAYS_MS[decision.action], isBusy: false } };
      await stopRun(store, ref, decision.stop);
      return { stopped: true };
    });

  return async (ref, execute, testsCredentials) => {
    const run = await routeRun(ref, testsCredentials);
    if (!("id" in run)) return run;
    const result = await execute(run);
    if (!("stopped" in result) || !state.hasRefused(run)) return result;
    // After a refusal, the run stops only if no other worker, and no newer snapshot of this one, can serve it.
    const rerouted = await routeRun(ref);
    return "id" in rerouted ? { deferred: { delayMs: DELAYS_MS["hand-off"], isBusy: false } } : rerouted;
  };
}
