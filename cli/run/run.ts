import { resumeEmbedded, runEmbedded } from "../../client/audit.ts";
import { findRunToChange } from "../../client/backend/backend.ts";
import { withBackend } from "../../client/backend/open.ts";
import { isBackendShared } from "../../client/control.ts";
import { assertOutputsWritable } from "../../client/outputs.ts";
import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import { resolveAudit } from "../../config/audit.ts";
import { UserError } from "../../engine/errors.ts";
import { getRunDocument } from "../../store/documents.ts";
import { isTraceRun } from "../../store/traces.ts";
import { type RunFlags, toAuditOptions } from "../run-flags.ts";
import { promptForConsent } from "./consent.ts";
import { reportRunResult } from "./result.ts";
import { runWithProgress } from "./run-with-progress.ts";

export async function runCommand(flags: RunFlags): Promise<void> {
  if (flags.from !== undefined && flags.only === undefined)
    throw new UserError(`--from ${JSON.stringify(flags.from)} needs --only FINDING.`);
  if (flags.resume) return resumeCommand(flags.resume, flags);
  if (flags.allAgents) return (await import("../fleet/all-agents.ts")).runAllAgents(flags);
  const options = toAuditOptions(flags);
  if (!options.dryRun && (flags.detach || isBackendShared(getProcessContext())))
    return (await import("../fleet/submit.ts")).submitToFleet(flags);
  if (flags.only !== undefined) return (await import("./rerun.ts")).rerunFinding(flags.only, flags);
  const resolved = resolveAudit(options, getProcessContext());
  if (options.dryRun) return (await import("./dry-run.ts")).printDryRun(resolved, flags);
  assertOutputsWritable(resolved.outputs);
  if (resolved.needsConsent) await promptForConsent(resolved.spec);
  await withWorkspace(getProcessContext(), async (workspace) => {
    const runId = await runWithProgress(flags.quiet, (callbacks) =>
      runEmbedded(workspace, resolved, options.runId, callbacks),
    );
    await reportRunResult(workspace, runId, resolved.outputs, flags.json);
  });
}

export function resumeCommand(runIdOrAlias: string, flags: RunFlags): Promise<void> {
  return withBackend(getProcessContext(), async (backend) => {
    const { workspace } = backend;
    const { id } = await findRunToChange(backend, runIdOrAlias);
    if (!workspace || (backend.isShared && (await getRunDocument(workspace.store, id, "submission"))))
      return (await import("../fleet/submit.ts")).resumeOnFleet(backend, id, flags);
    // Even for a complete run, this writes its reports with their transcripts.
    if (backend.isShared) await backend.logCommand("resume", "remit resume", id);
    if (await isTraceRun(workspace.store, id))
      return (await import("../traces/audit.ts")).resumeTraceRun(workspace, id, flags);
    const outputs = await runWithProgress(flags.quiet, (callbacks) =>
      resumeEmbedded(workspace, id, toAuditOptions(flags), callbacks),
    );
    await reportRunResult(workspace, id, outputs, flags.json);
  });
}
