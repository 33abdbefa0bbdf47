import type { TraceAudit } from "../../client/traces/reports.ts";
import { renderTraceTerminalReport } from "../../reports/traces/terminal.ts";
import { printLines, printToStderr } from "../print.ts";
import { getTerminalOptions, printJson, toDisplayPath } from "../results/output.ts";

export function printTraceResult({ runId, summary, reportDirectory, exitCode }: TraceAudit, json = false): void {
  if (json) printJson(summary);
  else {
    console.log(renderTraceTerminalReport(summary, getTerminalOptions()));
    printLines("", `Reports: ${toDisplayPath(reportDirectory)}`);
    if (summary.conversations.pass < summary.conversations.total)
      printLines(`Read a conversation with: remit show ${runId} CONVERSATION`);
  }
  if (summary.verdict === "incomplete") printToStderr(`Resume with: remit resume ${runId}`);
  process.exitCode ??= exitCode;
}
