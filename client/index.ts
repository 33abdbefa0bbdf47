import { type AttackOptions, resolveAttack } from "../config/attack.ts";
import { resolveAudit } from "../config/audit.ts";
import type { AuditOptions, Context, KeyOptions, LimitOptions, OutputOptions } from "../config/options.ts";
import type { TraceJudgeOptions } from "../config/trace-judging.ts";
import type { Comparison } from "../engine/compare/comparison.ts";
import { UserError } from "../engine/errors.ts";
import type { Evidence } from "../engine/evidence.ts";
import type { Manifest } from "../engine/manifest.ts";
import type { Summary } from "../engine/scorecard.ts";
import type { Outputs } from "../engine/settings.ts";
import { isAttackRun } from "../store/attack.ts";
import { streamEvidence } from "../store/evidence.ts";
import type { Workspace } from "../workers/workspace.ts";
import { type Attack, runAttack, writeAttackReports } from "./attack.ts";
import { type RunCallbacks, resumeEmbedded, runEmbedded } from "./audit.ts";
import { createConsentError } from "./consent.ts";
import { assertOutputsWritable } from "./outputs.ts";
import { findRun, openWorkspace, withStoredRuns, withWorkspace } from "./runs.ts";
import { resumeTraceAudit, runTraceAudit, type TraceAuditOptions, type TraceCallbacks } from "./traces/audit.ts";
import { type TraceAudit, writeTraceReports } from "./traces/reports.ts";
import { writeRunReports } from "./write-reports.ts";

export type { AttackSummary } from "../engine/attack/summary-types.ts";
export { UserError } from "../engine/errors.ts";
export type { Scorecard } from "../engine/scorecard.ts";
export type { TraceSummary } from "../engine/traces/summary-types.ts";
export type { AgentModule, ModuleHook, ModuleReply, ModuleRequest, SendMessage } from "../providers/module.ts";
export type { Progress } from "./progress.ts";
export type {
  Attack,
  AttackOptions,
  AuditOptions,
  Comparison,
  Evidence,
  Manifest,
  RunCallbacks as Watch,
  Summary,
  TraceAudit,
  TraceAuditOptions,
};

export interface Audit {
  runId: string;
  /** The scorecard without its evidence. */
  summary: Summary;
  manifest: Manifest;
  /** Streams the evidence of the inspection `testId` from the store, page by page. */
  evidence(testId: string): AsyncIterable<Evidence>;
  /** The directory that contains the run's reports. */
  folder: string;
  /** The comparison with the baseline run, or null. */
  comparison: Comparison | null;
  /** The exit code of the equivalent `remit run`. */
  exitCode: 0 | 1 | 2;
}

/** `cwd` and `env` default to `process.cwd()` and `process.env`. */
export type Place = Partial<Pick<Context, "cwd" | "env">>;

const toContext = ({ cwd = process.cwd(), env = process.env }: Place): Context => ({ cwd, env });

async function buildAuditResult(workspace: Workspace, runId: string, outputs: Outputs): Promise<Audit> {
  const { results, reportDirectory, comparison, exitCode } = await writeRunReports(workspace, runId, outputs);
  const { summary, manifest } = results;
  async function* streamTestEvidence(testId: string): AsyncGenerator<Evidence> {
    const { store } = await openWorkspace(workspace);
    try {
      yield* streamEvidence(store, runId, testId);
    } finally {
      await store.close();
    }
  }
  return { runId, summary, manifest, evidence: streamTestEvidence, folder: reportDirectory, comparison, exitCode };
}

/**
 * Audits an agent, as `remit run` does. A run that stops early, by `signal` or a budget, resolves with
 * `summary.partial` set. One that cannot start rejects with a `UserError`.
 */
export async function audit(options: Omit<AuditOptions, "dryRun"> & RunCallbacks & Place): Promise<Audit> {
  const { signal, onProgress, onNotice, cwd, env, ...settings } = options;
  signal?.throwIfAborted();
  const context = toContext({ cwd, env });
  const resolved = resolveAudit({ ...settings, dryRun: false }, context);
  if (resolved.needsConsent) throw createConsentError(resolved.spec);
  assertOutputsWritable(resolved.outputs);
  return withWorkspace(context, async (workspace) => {
    const runId = await runEmbedded(workspace, resolved, settings.runId, { signal, onProgress, onNotice });
    return buildAuditResult(workspace, runId, resolved.outputs);
  });
}

/** Resumes a stopped run, as `remit resume` does. */
export function resume(
  runId: string,
  options: KeyOptions & LimitOptions & OutputOptions & RunCallbacks & Place = {},
): Promise<Audit> {
  const { signal, onProgress, onNotice, cwd, env, ...settings } = options;
  return withStoredRuns(toContext({ cwd, env }), async (workspace) => {
    const { id } = await findRun(workspace.store, runId);
    if (await isAttackRun(workspace.store, id))
      throw new UserError(`Run ${id} is an attack run. Resume it with \`resumeAttack\`.`);
    return buildAuditResult(
      workspace,
      id,
      await resumeEmbedded(workspace, id, settings, { signal, onProgress, onNotice }),
    );
  });
}

/** Audits recorded conversations, as `remit traces audit` does. A stopped run resolves as `incomplete`. */
export function auditTraces(options: TraceAuditOptions & TraceCallbacks & Place): Promise<TraceAudit> {
  return withWorkspace(toContext(options), async (workspace) =>
    writeTraceReports(workspace, await runTraceAudit(workspace, options, options)),
  );
}

/** Resumes a stopped trace run, as `remit resume` does. */
export function resumeTraces(
  runId: string,
  options: TraceJudgeOptions & TraceCallbacks & Place = {},
): Promise<TraceAudit> {
  return withStoredRuns(toContext(options), async (workspace) => {
    const { id } = await findRun(workspace.store, runId);
    await resumeTraceAudit(workspace, id, options, options);
    return writeTraceReports(workspace, id);
  });
}

/** Searches for violations, as `remit attack` does. A run that stops early resolves as `incomplete`. */
export async function attack(options: AttackOptions & RunCallbacks & Place): Promise<Attack> {
  const { signal, onProgress, onNotice, cwd, env, ...settings } = options;
  signal?.throwIfAborted();
  const resolved = resolveAttack(settings, toContext(options));
  if (resolved.needsConsent) throw createConsentError(resolved.spec);
  assertOutputsWritable(resolved.outputs);
  return withWorkspace(toContext(options), async (workspace) => {
    const runId = await runAttack(workspace, resolved, settings.runId, { signal, onProgress, onNotice });
    return writeAttackReports(workspace, runId, resolved.outputs);
  });
}

/** Resumes a stopped attack run, as `remit resume` does. */
export function resumeAttack(
  runId: string,
  options: Pick<AttackOptions, "apiKey" | "extraHeaders" | "attackerApiKey" | "output"> &
    LimitOptions &
    RunCallbacks &
    Place = {},
): Promise<Attack> {
  const { signal, onProgress, onNotice, cwd, env, attackerApiKey, ...settings } = options;
  return withStoredRuns(toContext(options), async (workspace) => {
    const { id } = await findRun(workspace.store, runId);
    if (!(await isAttackRun(workspace.store, id))) throw new UserError(`Run ${id} is not an attack run.`);
    const resumeOptions = { ...settings, judgeApiKeys: attackerApiKey ? [attackerApiKey] : undefined };
    return writeAttackReports(
      workspace,
      id,
      await resumeEmbedded(workspace, id, resumeOptions, { signal, onProgress, onNotice }),
    );
  });
}
