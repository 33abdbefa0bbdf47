import pLimit from "p-limit";
import type { ResolvedRun } from "../config/audit.ts";
import { loadConfig } from "../config/config.ts";
import { resolveResume } from "../config/stored.ts";
import { getErrorMessage } from "../engine/errors.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { assertWithinBudget, budgetsSchema, parseUserInput, type Submission } from "../engine/submission.ts";
import { createLog } from "../platform/log.ts";
import { withSubmittedRerun } from "../runner/rerun.ts";
import { buildRunOrigin, resolveBaseline } from "../store/baselines.ts";
import { getRunDocument } from "../store/documents.ts";
import { endRun, getRun, isRunAbandoned, isRunActive, stopRun } from "../store/runs.ts";
import { isDuplicateSubmission } from "../store/submissions.ts";
import { applyCurrentConfig } from "../workers/fleet/admit.ts";
import {
  getRegistration,
  listConfiguredAgents,
  toAgentSummary,
  validateSubmission,
} from "../workers/fleet/agent-registry.ts";
import { resolveSubmission } from "../workers/fleet/resolve.ts";
import type { Workspace } from "../workers/workspace.ts";
import { type RunCallbacks, resumeEmbedded, runEmbedded } from "./audit.ts";
import type { AuditControl } from "./audit-control.ts";
import { cancelRun, shouldStartNewAttempt } from "./fleet/cancel.ts";
import { generateRunId } from "./runs.ts";

export function createEmbeddedControl(workspace: Workspace, configPath: string | undefined): AuditControl {
  const { store, env, home } = workspace;
  let context = { ...workspace, config: loadConfig(workspace.cwd, configPath) };
  let registrations = listConfiguredAgents(context.config.config);
  const activeRuns = new Map<AbortController, Promise<unknown>>();
  // Requests are serialized, so that a repeated request finds the run that the first one created.
  const requestLock = pLimit(1);

  /** Each request that starts a run reads the config again, and keeps the previous one if the new one is invalid. */
  function withCurrentConfig<T>(handleRequest: () => Promise<T>): Promise<T> {
    return requestLock(() => {
      try {
        const config = loadConfig(workspace.cwd, context.config.path ?? configPath);
        [registrations, context] = [listConfiguredAgents(config.config), { ...workspace, config }];
      } catch (error) {
        const reason = getErrorMessage(error);
        createLog(env, home).error({ reason }, "the new config is invalid; keeping the previous one");
      }
      return handleRequest();
    });
  }

  /** Stores `error` as the run's stop reason, since no caller awaits a background run. */
  async function recordRunFailure(runId: string, error: unknown): Promise<void> {
    const run = await getRun(store, runId);
    const ref = { runId, epoch: run.epoch };
    await stopRun(store, ref, { cause: "fault", reason: getErrorMessage(error) });
    if (isRunActive(run)) await endRun(store, ref, "stopped");
  }

  /** Resolves on the first progress event; `callback` continues in the background. */
  function startInBackground(runId: string, callback: (callbacks: RunCallbacks) => Promise<unknown>): Promise<void> {
    return new Promise((resolve, reject) => {
      const stopController = new AbortController();
      let hasStarted = false;
      const onProgress = (): void => {
        hasStarted = true;
        resolve();
      };
      const completion = callback({ signal: stopController.signal, onProgress })
        .then(onProgress, (error) => (hasStarted ? recordRunFailure(runId, error) : reject(error)))
        .catch((err) => createLog(env, home).error({ err, run_id: runId }, "could not end a run that failed"))
        .finally(() => activeRuns.delete(stopController));
      activeRuns.set(stopController, completion);
    });
  }

  async function submitRun(input: Submission): Promise<string> {
    const submission = await validateSubmission(store, input, registrations);
    const runId = submission.run_id ?? generateRunId();
    if (await isDuplicateSubmission(store, runId, submission)) return runId;
    const resolved = resolveSubmission(submission, submission.budgets ?? {}, context);
    const baseline = await resolveBaseline(store, submission, resolved.spec);
    const spec = await withSubmittedRerun(store, { ...resolved.spec, baseline }, submission);
    await startInBackground(runId, (callbacks) =>
      runEmbedded(context, { ...resolved, spec }, runId, callbacks, buildRunOrigin(submission)),
    );
    return runId;
  }

  async function resumeRun(runId: string, input: unknown): Promise<void> {
    const budgets = parseUserInput(budgetsSchema, input ?? {});
    const run = await getRun(store, runId);
    const storedSpec = await getRunDocument(store, runId, "spec");
    const submission = await getRunDocument(store, runId, "submission");
    // A run of a configured agent follows the current config. Any other has only its stored spec.
    const isConfigured = submission !== null || (storedSpec !== null && storedSpec.agent.id === storedSpec.agent.name);
    const registration = isConfigured ? getRegistration(registrations, run.name) : null;
    assertWithinBudget(budgets, registration?.budgets ?? storedSpec?.budget ?? {});
    if (!shouldStartNewAttempt(run, budgets, storedSpec?.budget ?? {}, isRunActive(run) && !isRunAbandoned(run)))
      return;
    const options = { maxCalls: budgets.max_calls, maxCost: budgets.max_cost, judgeBudget: budgets.judge_calls };
    const resolveSubmittedRun = (frozen: AuditSpec, submitted: Submission): ResolvedRun => {
      const current = resolveSubmission(submitted, { ...submitted.budgets, ...budgets }, context);
      return { ...current, spec: { ...applyCurrentConfig(frozen, current.spec), reviews: current.spec.reviews } };
    };
    const resolveRun = (frozen: AuditSpec): ResolvedRun =>
      submission
        ? resolveSubmittedRun(frozen, submission)
        : resolveResume({ ...frozen, budget: { ...frozen.budget, ...registration?.budgets } }, options, context);
    await startInBackground(runId, (callbacks) => resumeEmbedded(context, runId, options, callbacks, resolveRun));
  }

  return {
    listAgents: async () => registrations.map(toAgentSummary),
    submit: (submission) => withCurrentConfig(() => submitRun(submission)),
    resume: (runId, budgets) => withCurrentConfig(() => resumeRun(runId, budgets)),
    cancel: (runId) => cancelRun(store, runId),
    async close() {
      await requestLock(() => {});
      for (const stopController of activeRuns.keys()) stopController.abort();
      await Promise.all(activeRuns.values());
    },
  };
}
