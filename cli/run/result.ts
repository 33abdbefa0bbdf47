import { createReadStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { RunBackend } from "../../client/backend/backend.ts";
import { toBackend } from "../../client/backend/store-backend.ts";
import { writeRunReports } from "../../client/write-reports.ts";
import { formatResumeLines } from "../../engine/resume-hint.ts";
import type { Outputs } from "../../engine/settings.ts";
import { renderTerminalReport } from "../../reports/terminal.ts";
import { isAttackRun } from "../../store/attack.ts";
import { isTraceRun } from "../../store/traces.ts";
import type { Workspace } from "../../workers/workspace.ts";
import { ignoreBrokenPipe, printLines, printToStderr } from "../print.ts";
import { formatComparison } from "../results/format-comparison.ts";
import { getTerminalOptions, toDisplayPath } from "../results/output.ts";

/** Writes an ended run's reports, prints its result and its comparison with the baseline, and sets the exit code. */
export async function reportRunResult(
  source: Workspace | RunBackend,
  runId: string,
  outputs: Outputs,
  json = false,
): Promise<void> {
  const backend = toBackend(source);
  const { workspace } = backend;
  if (workspace && (await isAttackRun(workspace.store, runId)))
    return (await import("../attack/result.ts")).reportAttackResult(workspace, runId, outputs, json);
  if (workspace && (await isTraceRun(workspace.store, runId))) {
    const { writeTraceReports } = await import("../../client/traces/reports.ts");
    const audit = await writeTraceReports(workspace, runId, { output: outputs.outputDirectory });
    return (await import("../traces/result.ts")).printTraceResult(audit, json);
  }
  const formats = json ? [...outputs.formats, "json" as const] : outputs.formats;
  const { results, reportDirectory, baseline, comparison, exitCode } = await writeRunReports(backend, runId, {
    ...outputs,
    formats,
  });
  if (json) {
    await pipeline(createReadStream(join(reportDirectory, "scorecard.json")), process.stdout, { end: false }).catch(
      ignoreBrokenPipe,
    );
    if (results.summary.partial && results.summary.abort_reason) printToStderr(results.summary.abort_reason);
    if (comparison) printToStderr(`Against ${baseline}: ${comparison.verdict}. ${comparison.reasons.join(" ")}`);
  } else {
    console.log(await renderTerminalReport(results, getTerminalOptions()));
    if (comparison) console.log(`\n${formatComparison(comparison)}`);
    printLines("", `Reports: ${toDisplayPath(reportDirectory)}`);
  }
  if (baseline && !comparison)
    printToStderr(`The store no longer has a scorecard of baseline ${baseline}, so nothing was compared.`);
  if (results.summary.partial)
    for (const line of formatResumeLines(runId, results.summary.abort_reason, results.summary.test_results))
      printToStderr(line);
  process.exitCode ??= exitCode;
}
