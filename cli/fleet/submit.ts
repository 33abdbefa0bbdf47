import type { AuditControl } from "../../client/audit-control.ts";
import type { RunBackend } from "../../client/backend/backend.ts";
import { withBackend } from "../../client/backend/open.ts";
import { isBackendShared } from "../../client/control.ts";
import { cancelAndWait } from "../../client/fleet/cancel.ts";
import { pollProgress } from "../../client/progress.ts";
import { getProcessContext } from "../../client/runs.ts";
import { UserError } from "../../engine/errors.ts";
import type { Outputs } from "../../engine/settings.ts";
import { TRACE_RUN_NAME_PREFIX } from "../../engine/traces/trace-run.ts";
import { isRunActive } from "../../store/runs.ts";
import { printLines, printToStderr } from "../print.ts";
import { reportRunResult } from "../run/result.ts";
import { runWithProgress } from "../run/run-with-progress.ts";
import type { RunFlags } from "../run-flags.ts";
import { buildSubmission, getBudgetsFromFlags, rejectUnsupportedFlags, resolveOutputsFromFlags } from "./flags.ts";

export function rejectDetachWithoutFleet({ detach }: RunFlags): void {
  if (detach && !isBackendShared(getProcessContext()))
    throw new UserError("--detach needs a fleet. Set REMIT_STORE and TEMPORAL_ADDRESS, or REMIT_URL and REMIT_TOKEN.");
}

export async function withControl<T>(
  backend: RunBackend,
  flags: RunFlags,
  callback: (control: AuditControl) => Promise<T>,
): Promise<T> {
  const control = await backend.openControl({ config: flags.config, warn: printToStderr });
  return callback(control).finally(() => control.close());
}

async function printDetachedRun(backend: RunBackend, runId: string, json = false): Promise<void> {
  const { paused: pauseReason } = await backend.getRun(runId);
  if (pauseReason) printToStderr(`note: the run waits, as ${pauseReason}.`);
  printLines(json ? JSON.stringify({ run_id: runId }) : runId);
}

/** SIGINT stops the polling only; the run continues on the fleet. */
async function followFleetRun(backend: RunBackend, runId: string, outputs: Outputs, flags: RunFlags): Promise<void> {
  if (flags.detach) return printDetachedRun(backend, runId, flags.json);
  const hasEnded = await runWithProgress(flags.quiet, async ({ signal, onProgress, onNotice }) => {
    let lastPauseReason: string | null = null;
    for await (const { run, progress } of pollProgress(() => backend.getRun(runId), backend.pollIntervalMs, signal)) {
      const pauseReason = run.paused;
      if (flags.quiet && pauseReason && pauseReason !== lastPauseReason) onNotice?.(`the run waits: ${pauseReason}.`);
      lastPauseReason = pauseReason;
      onProgress?.(progress);
      if (!isRunActive(run) || run.is_abandoned) return true;
    }
    return false;
  });
  if (hasEnded) return reportRunResult(backend, runId, outputs, flags.json);
  printToStderr(
    `Run ${runId} continues. \`remit resume ${runId}\` follows it again, and \`remit cancel ${runId}\` stops it.`,
  );
}

export async function submitToFleet(flags: RunFlags): Promise<void> {
  rejectDetachWithoutFleet(flags);
  rejectUnsupportedFlags(flags, "submit");
  const outputs = resolveOutputsFromFlags(flags);
  await withBackend(getProcessContext(), async (backend) => {
    const runId = await withControl(backend, flags, async (control) => {
      const names = (await control.listAgents()).map(({ name }) => name);
      const sourceAgent = flags.from && (await backend.getRun(flags.from)).name;
      const agent = flags.agent ?? sourceAgent ?? (names.length === 1 ? names[0] : undefined);
      if (agent === undefined || (names.length > 0 && !names.includes(agent)))
        throw new UserError(
          `Pass --agent NAME or --all-agents. The fleet's agents: ${names.join(", ") || "none yet"}.`,
        );
      return control.submit(buildSubmission(flags, agent));
    });
    await followFleetRun(backend, runId, outputs, flags);
  });
}

export async function submitTracesToFleet(source: string, flags: RunFlags): Promise<void> {
  rejectUnsupportedFlags(flags, "traces");
  const outputs = resolveOutputsFromFlags(flags);
  await withBackend(getProcessContext(), async (backend) => {
    const submission = buildSubmission(flags, TRACE_RUN_NAME_PREFIX + source);
    const runId = await withControl(backend, flags, (control) => control.submit(submission));
    await followFleetRun(backend, runId, outputs, flags);
  });
}

export async function resumeOnFleet(backend: RunBackend, runId: string, flags: RunFlags): Promise<void> {
  rejectUnsupportedFlags(flags, "resume");
  const outputs = resolveOutputsFromFlags(flags);
  const run = await backend.getRun(runId);
  if (run.state === "stopping" && !run.is_abandoned) {
    printToStderr(`Run ${runId} is still stopping, and resumes when it has.`);
    await cancelAndWait(backend, run);
  }
  try {
    await withControl(backend, flags, (control) => control.resume(runId, getBudgetsFromFlags(flags)));
  } catch (error) {
    // The run began to stop after it was read.
    if (run.state === "running" && (await backend.getRun(runId)).state !== "running")
      return resumeOnFleet(backend, runId, flags);
    throw error;
  }
  await followFleetRun(backend, runId, outputs, flags);
}
