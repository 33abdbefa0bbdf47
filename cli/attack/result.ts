import { getAttackSummary, writeAttackReports } from "../../client/attack.ts";
import { UserError } from "../../engine/errors.ts";
import { formatResumeLines } from "../../engine/resume-hint.ts";
import type { Outputs } from "../../engine/settings.ts";
import { renderAttackReport } from "../../reports/attack.ts";
import type { Store } from "../../store/store.ts";
import type { Workspace } from "../../workers/workspace.ts";
import { printLines, printToStderr } from "../print.ts";
import { getTerminalOptions, printJson, toDisplayPath } from "../results/output.ts";

/** Writes an ended attack run's files, prints its result, and sets the exit code. */
export async function reportAttackResult(
  workspace: Workspace,
  runId: string,
  outputs: Outputs,
  json = false,
): Promise<void> {
  const { summary, reportDirectory, inspectionFiles, exitCode } = await writeAttackReports(workspace, runId, outputs);
  if (json) printJson(summary);
  else {
    console.log(renderAttackReport(summary, getTerminalOptions()));
    printLines("", `Reports: ${toDisplayPath(reportDirectory)}`);
    if (inspectionFiles.length > 0)
      printLines(
        "Commit these, and pass their directory to `remit run --inspections`:",
        ...inspectionFiles.map((path) => `  ${toDisplayPath(path)}`),
      );
  }
  if (summary.verdict === "incomplete")
    for (const line of formatResumeLines(runId, summary.stop_reason)) printToStderr(line);
  process.exitCode ??= exitCode;
}

/** `probeId` is an id that the run has no probe for. */
export async function showAttackRun(store: Store, runId: string, probeId?: string, json = false): Promise<void> {
  if (probeId !== undefined) throw new UserError(`Attack run ${runId} has no probe ${JSON.stringify(probeId)}.`);
  const summary = await getAttackSummary(store, runId);
  return json ? printJson(summary) : console.log(renderAttackReport(summary, getTerminalOptions()));
}
