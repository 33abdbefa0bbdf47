import { UnavailableError, UserError } from "../engine/errors.ts";
import { type AgentRegistration, assertWithinBudget, budgetsSchema, parseUserInput } from "../engine/submission.ts";
import { isTraceRunName } from "../engine/traces/trace-run.ts";
import { getRunDocument } from "../store/documents.ts";
import { listRegisteredAgents } from "../store/fleet.ts";
import { claimRun, getRun, isRunActive, patchRun, type RunRef } from "../store/runs.ts";
import { storeSubmission } from "../store/submissions.ts";
import {
  getRegistration,
  getUnservedReason,
  toAgentSummary,
  validateSubmission,
} from "../workers/fleet/agent-registry.ts";
import { ensureWorkflow } from "../workers/fleet/restart-workflows.ts";
import { openTemporal } from "../workers/fleet/temporal.ts";
import type { Workspace } from "../workers/workspace.ts";
import type { AuditControl } from "./audit-control.ts";
import { cancelRun, shouldStartNewAttempt } from "./fleet/cancel.ts";
import { generateRunId } from "./runs.ts";

export function createFleetControl({ store, env }: Workspace): AuditControl {
  const temporal = openTemporal(env);

  async function startAttempt(ref: RunRef, { name, pool, team }: AgentRegistration): Promise<void> {
    const pauseReason = await getUnservedReason(store, name);
    if (pauseReason) await patchRun(store, ref, { paused: pauseReason });
    await ensureWorkflow(temporal.client, ref, pool, team).catch(() => {
      throw new UnavailableError(
        `Run ${ref.runId} is stored, but Temporal did not accept its workflow. A worker starts it when it can.`,
      );
    });
  }

  return {
    listAgents: async () =>
      (await listRegisteredAgents(store)).filter(({ name }) => !isTraceRunName(name)).map(toAgentSummary),
    async submit(input) {
      const registrations = await listRegisteredAgents(store);
      const submission = await validateSubmission(store, input, registrations);
      const registration = getRegistration(registrations, submission.agent);
      await temporal.checkConnection();
      const run = await storeSubmission(store, submission.run_id ?? generateRunId(), submission, registration.team);
      if (isRunActive(run) && run.planned === 0) await startAttempt({ runId: run.id, epoch: run.epoch }, registration);
      return run.id;
    },
    async resume(runId, input) {
      const budgets = parseUserInput(budgetsSchema, input ?? {});
      const run = await getRun(store, runId);
      if (!(await getRunDocument(store, runId, "submission")))
        throw new UserError(`Run ${runId} was not submitted to the fleet, so no worker can resume it.`);
      const registration = getRegistration(await listRegisteredAgents(store), run.name);
      assertWithinBudget(budgets, registration.budgets);
      const ref = { runId, epoch: run.epoch };
      await temporal.checkConnection();
      const earlierBudgets = (await getRunDocument(store, runId, "budgets")) ?? {};
      if (shouldStartNewAttempt(run, budgets, earlierBudgets, isRunActive(run))) {
        const documents = { budgets: { ...earlierBudgets, ...budgets } };
        const claimedRef = await claimRun(store, ref, null, documents);
        if (claimedRef) await startAttempt(claimedRef, registration);
        // Restarts the workflow if Temporal has lost it; otherwise a no-op.
      } else if (isRunActive(run)) await startAttempt(ref, registration);
    },
    cancel: (runId) => cancelRun(store, runId),
    close: temporal.close,
  };
}
