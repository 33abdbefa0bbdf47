import { isFleetConfigured } from "../../client/control.ts";
import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import { resumeTraceAudit, runTraceAudit, type TraceAuditOptions } from "../../client/traces/audit.ts";
import { writeTraceReports } from "../../client/traces/reports.ts";
import { UserError } from "../../engine/errors.ts";
import type { Workspace } from "../../workers/workspace.ts";
import { rejectDetachWithoutFleet, submitTracesToFleet } from "../fleet/submit.ts";
import { runWithProgress } from "../run/run-with-progress.ts";
import { type RunFlags, toAuditOptions } from "../run-flags.ts";
import { printTraceResult } from "./result.ts";

type TraceFlags = Omit<TraceAuditOptions, "paths" | "roles"> & RunFlags & { role?: string[] };

export function auditTracesCommand(paths: string[], allFlags: TraceFlags): Promise<void> {
  const { role, json, source, ...flags } = allFlags;
  rejectDetachWithoutFleet(flags);
  if (source !== undefined && paths.length === 0 && isFleetConfigured(getProcessContext()))
    return submitTracesToFleet(source, allFlags);
  if (flags.detach)
    throw new UserError("--detach needs --source, since workers read only the directories in their config.");
  return withWorkspace(getProcessContext(), async (workspace) => {
    const runId = await runWithProgress(true, (callbacks) =>
      runTraceAudit(
        workspace,
        { ...flags, ...toAuditOptions({ ...flags, format: undefined }), paths, source, roles: role },
        callbacks,
      ),
    );
    printTraceResult(await writeTraceReports(workspace, runId), json);
  });
}

export async function resumeTraceRun(workspace: Workspace, runId: string, flags: RunFlags): Promise<void> {
  const { output, json } = flags;
  await runWithProgress(true, (callbacks) => resumeTraceAudit(workspace, runId, toAuditOptions(flags), callbacks));
  printTraceResult(await writeTraceReports(workspace, runId, { output }), json);
}
