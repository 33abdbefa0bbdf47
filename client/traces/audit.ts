import type { KeyObject } from "node:crypto";
import { createLimiterRegistry } from "../../calls/limits/limiter-registry.ts";
import { readSigningKey } from "../../config/signing-key.ts";
import { readSources, resolveOutputs } from "../../config/sources.ts";
import { resumeTraceJudging, type TraceJudgeOptions } from "../../config/trace-judging.ts";
import { resolveTraces, type TraceOptions } from "../../config/traces.ts";
import type { Secrets } from "../../engine/endpoint.ts";
import { UserError } from "../../engine/errors.ts";
import { formatCount } from "../../engine/text.ts";
import { TRACE_RUN_NAME_PREFIX, type TraceSpec } from "../../engine/traces/trace-run.ts";
import { toRelativeIfInside } from "../../platform/paths.ts";
import { createProcessId } from "../../platform/processes.ts";
import { aggregateTraceRun } from "../../runner/traces/aggregate.ts";
import { listNewFiles } from "../../runner/traces/source-files.ts";
import { planShards } from "../../runner/traces/trace-files.ts";
import { getRunDocument } from "../../store/documents.ts";
import { isRunLive } from "../../store/removal.ts";
import { claimRun, createRun, getRun, type RunRef } from "../../store/runs.ts";
import { getTraceSpec } from "../../store/traces.ts";
import { createConnector } from "../../workers/connector.ts";
import type { Workspace } from "../../workers/workspace.ts";
import type { RunCallbacks } from "../audit.ts";
import { runWorkflows, superviseEmbeddedRun } from "../embedded.ts";
import { assertOutputsWritable } from "../outputs.ts";
import { generateRunId } from "../runs.ts";
import { collectTraceInputs, deleteSpooledFiles } from "./inputs.ts";

const PROGRESS_INTERVAL_MS = 10_000;

export interface TraceAuditOptions extends TraceOptions {
  /** Files and directories; `-` is standard input. */
  paths?: string[];
  runId?: string;
  output?: string;
}

export type TraceCallbacks = Pick<RunCallbacks, "signal" | "onNotice">;

async function executeTraceRun(
  workspace: Workspace,
  ref: RunRef,
  owner: string,
  { signingKey, ...admission }: { spec: TraceSpec; secrets: Secrets; signingKey?: KeyObject },
  { signal, onNotice = () => {} }: TraceCallbacks,
): Promise<void> {
  const options = { ...workspace, owner, signal, onNotice };
  const progressTimer = setInterval(async () => {
    const run = await getRun(workspace.store, ref.runId).catch(() => null);
    if (run) onNotice(`Run ${run.id} has evaluated ${formatCount(run.planned, "conversation")}.`);
  }, PROGRESS_INTERVAL_MS);
  await superviseEmbeddedRun(ref, options, {
    async execute(attempt, store, log, stopSignal) {
      const limiters = createLimiterRegistry(store, log);
      const dependencies = { store, log, limiters, createConnector, interrupt: stopSignal, signingKey };
      await runWorkflows(attempt, { ...options, store }, stopSignal, {
        ...{ type: "traceAudit", log },
        loadActivities: async () =>
          (await import("../../activities/traces.ts")).createTraceActivities(dependencies, async () => admission),
      }).finally(() => limiters.close());
    },
    aggregate: (store, attemptRef) => aggregateTraceRun(store, attemptRef, signingKey),
  }).finally(() => clearInterval(progressTimer));
  if ((await getRun(workspace.store, ref.runId)).state === "finished")
    deleteSpooledFiles(workspace.home, admission.spec.fileShards.flat());
}

/** Audits recorded traces in this process. Returns the run id once the run has finished or stopped. */
export async function runTraceAudit(
  workspace: Workspace,
  options: TraceAuditOptions,
  callbacks: TraceCallbacks,
): Promise<string> {
  const { store, cwd, home } = workspace;
  const { paths = [], runId, output } = options;
  if ((paths.length === 0) === (options.source === undefined))
    throw new UserError("Pass trace files or directories, or else --source NAME.");
  const { settings, secrets, team } = resolveTraces(options, workspace);
  const { fixture, source } = settings;
  const outputs = resolveOutputs(readSources({ runId, output, config: options.config }, workspace));
  assertOutputsWritable(outputs);
  const signingKey = readSigningKey(outputs.signingKeyFile);
  for (const warning of fixture.warnings) callbacks.onNotice?.(warning);

  const inputs = source
    ? await listNewFiles(store, source, [outputs.outputDirectory, home])
    : await collectTraceInputs(workspace, paths, outputs.outputDirectory, callbacks.signal);
  const owner = createProcessId();
  let spec: TraceSpec;
  let ref: RunRef;
  try {
    spec = { ...settings, ...planShards(inputs), startedAtMs: Date.now() };
    // The variant keeps the run from becoming an agent's status or baseline.
    const documents = { trace_spec: spec, variant: "traces", output: toRelativeIfInside(cwd, outputs.outputDirectory) };
    ref = await createRun(
      store,
      { id: runId ?? generateRunId(), name: TRACE_RUN_NAME_PREFIX + (source ?? fixture.fixture).name, team, owner },
      documents,
    );
  } catch (error) {
    deleteSpooledFiles(home, inputs);
    throw error;
  }
  await executeTraceRun(workspace, ref, owner, { spec, secrets, signingKey }, callbacks);
  return ref.runId;
}

/** Continues a stopped or abandoned trace run from its last stored chunks. A no-op for a finished run. */
export async function resumeTraceAudit(
  workspace: Workspace,
  runId: string,
  options: TraceJudgeOptions,
  callbacks: TraceCallbacks,
): Promise<void> {
  const { store } = workspace;
  const storedSpec = await getTraceSpec(store, runId);
  if (await getRunDocument(store, runId, "submission"))
    throw new UserError(`Run ${runId} belongs to the fleet's workers. \`remit resume ${runId}\` hands it to them.`);
  const run = await getRun(store, runId);
  if (run.state === "finished") return;
  const { judging, secrets } = resumeTraceJudging(storedSpec.judging, options, workspace);
  const spec = { ...storedSpec, judging };
  const signingKey = readSigningKey(resolveOutputs(readSources({ config: options.config }, workspace)).signingKeyFile);
  const owner = createProcessId();
  const ref = !isRunLive(run) && (await claimRun(store, { runId, epoch: run.epoch }, owner, { trace_spec: spec }));
  if (!ref) throw new UserError(`Run ${runId} is still active. Wait until it ends.`);
  await executeTraceRun(workspace, ref, owner, { spec, secrets, signingKey }, callbacks);
}
