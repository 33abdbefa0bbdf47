import type { KeyObject } from "node:crypto";
import type { ResolvedRun } from "../config/audit.ts";
import type { AuditOptions } from "../config/options.ts";
import { readSigningKey } from "../config/signing-key.ts";
import { resolveResume } from "../config/stored.ts";
import { UserError } from "../engine/errors.ts";
import type { Outputs } from "../engine/settings.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { observer } from "../platform/observer.ts";
import { toRelativeIfInside } from "../platform/paths.ts";
import { createProcessId } from "../platform/processes.ts";
import { withResolvedBaseline } from "../runner/baseline.ts";
import { assertGateProbesChosen } from "../runner/gate-sampling.ts";
import type { RunOrigin } from "../store/baselines.ts";
import { getRunDocument } from "../store/documents.ts";
import { OUTSIDER_VARIANT } from "../store/open-failures.ts";
import { claimRun, createRun, isRunAbandoned, isRunActive, type RunRef } from "../store/runs.ts";
import type { RunRow } from "../store/tables.ts";
import { isTraceRun } from "../store/traces.ts";
import { withTelemetry } from "../workers/telemetry.ts";
import type { Workspace } from "../workers/workspace.ts";
import { getDeploymentMode } from "./deployment-mode.ts";
import { executeEmbeddedRun } from "./embedded.ts";
import { resolveRunOutputs } from "./outputs.ts";
import { type Progress, streamProgress } from "./progress.ts";
import { findRun, generateRunId } from "./runs.ts";

export interface RunCallbacks {
  /** Stops the run. It can be resumed. */
  signal?: AbortSignal;
  /** Called several times a second. */
  onProgress?(progress: Progress): void;
  /** Called with each notice and warning, before or during the run. */
  onNotice?(notice: string): void;
}

/** Calls `onProgress` until `isDone` returns true or `signal` aborts. Returns the run's latest row. */
async function pollRunProgress(
  { store }: Workspace,
  runId: string,
  { signal, onProgress }: RunCallbacks,
  isDone: (run: RunRow) => boolean,
): Promise<RunRow> {
  for await (const { run, progress } of streamProgress(store, runId, signal)) {
    onProgress?.(progress);
    if (isDone(run)) return run;
  }
  return findRun(store, runId);
}

async function executeWithProgress(
  workspace: Workspace,
  ref: RunRef,
  owner: string,
  resolved: ResolvedRun & { signingKey?: KeyObject },
  callbacks: RunCallbacks,
): Promise<void> {
  const { onNotice = () => {}, onProgress, signal } = callbacks;
  for (const notice of [...resolved.notices, ...resolved.spec.warnings]) onNotice(notice);
  const pollingController = new AbortController();
  // Polling errors are ignored: an unreadable store also fails the run itself, with a better message.
  const polling = pollRunProgress(
    workspace,
    ref.runId,
    { onProgress, signal: pollingController.signal },
    () => false,
  ).catch(() => {});
  try {
    await withTelemetry({ ...workspace, warn: onNotice }, () =>
      observer.traceAudit(ref.runId, resolved.spec.name, () =>
        executeEmbeddedRun(ref, { ...workspace, ...resolved, owner, signal, onNotice }),
      ),
    );
  } finally {
    pollingController.abort();
    await polling;
  }
  await pollRunProgress(workspace, ref.runId, { onProgress }, () => true);
}

const OUTSIDER_ORIGIN: RunOrigin = { variant: OUTSIDER_VARIANT };

/** Runs an audit in this process. Returns the run id once the run has finished or stopped. */
export async function runEmbedded(
  workspace: Workspace,
  resolved: ResolvedRun,
  id: string | undefined,
  callbacks: RunCallbacks,
  origin: RunOrigin = getDeploymentMode(workspace.store) === "fleet" ? OUTSIDER_ORIGIN : {},
): Promise<string> {
  const { store } = workspace;
  const { name, team } = resolved.spec;
  assertGateProbesChosen(resolved.spec);
  const signingKey = readSigningKey(resolved.outputs.signingKeyFile);
  const spec = await withResolvedBaseline(store, resolved.spec, origin);
  const owner = createProcessId();
  const output = toRelativeIfInside(workspace.cwd, resolved.outputs.outputDirectory);
  const ref = await createRun(
    store,
    { id: id ?? generateRunId(), name, team, owner },
    { ...(spec.rerun && { variant: "rerun" }), ...origin, spec, output },
  );
  await executeWithProgress(workspace, ref, owner, { ...resolved, spec, signingKey }, callbacks);
  return ref.runId;
}

/** Resumes a stopped or abandoned run in this process. If another process owns the run, only polls its progress. */
export async function resumeEmbedded(
  workspace: Workspace,
  runId: string,
  options: AuditOptions,
  callbacks: RunCallbacks,
  resolveRun = (storedSpec: AuditSpec): ResolvedRun => resolveResume(storedSpec, options, workspace),
): Promise<Outputs> {
  const { store } = workspace;
  if (await isTraceRun(store, runId))
    throw new UserError(`Run ${runId} is a trace run. Resume it with \`remit resume\` or \`resumeTraces\`.`);
  const outputs = await resolveRunOutputs(workspace, runId, options);
  const hasLiveOwner = (run: RunRow): boolean => isRunActive(run) && !isRunAbandoned(run);
  for (let run = await findRun(store, runId); ; run = await findRun(store, runId)) {
    if (hasLiveOwner(run)) {
      callbacks.onNotice?.(`Run ${runId} is still active, so this only shows its progress.`);
      run = await pollRunProgress(workspace, runId, callbacks, (current) => !hasLiveOwner(current));
      if (!isRunAbandoned(run)) return outputs;
    }
    if (run.state === "finished" && run.unscored === 0) return outputs;

    // Only workers may resolve the endpoints, keys and budgets of a submitted run.
    if (getDeploymentMode(store) === "fleet" && (await getRunDocument(store, runId, "submission")))
      throw new UserError(`Run ${runId} belongs to the fleet's workers. \`remit resume ${runId}\` hands it to them.`);
    const storedSpec = await getRunDocument(store, runId, "spec");
    if (!storedSpec)
      throw new UserError(`Run ${runId} has no stored \`spec\` document, so it cannot be resumed. Start a new run.`);
    const resolved = resolveRun(storedSpec);
    const signingKey = readSigningKey(resolved.outputs.signingKeyFile);
    const owner = createProcessId();
    const ref = await claimRun(store, { runId, epoch: run.epoch }, owner, { spec: resolved.spec });
    if (!ref) continue;
    await executeWithProgress(workspace, ref, owner, { ...resolved, signingKey }, callbacks);
    return outputs;
  }
}
