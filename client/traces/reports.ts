import { createReadStream } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../engine/errors.ts";
import { getTraceExitCode, redactTraceSummary } from "../../engine/traces/summary.ts";
import type { TraceSummary } from "../../engine/traces/summary-types.ts";
import { replaceFile } from "../../reports/atomic-write.ts";
import { writeEnvelopeFile } from "../../reports/envelope-file.ts";
import { MANIFEST_FILE, renderTraceManifest, TRACE_REPORT_FILES } from "../../reports/traces/files.ts";
import type { TraceReport } from "../../reports/traces/report.ts";
import { getRunDocument } from "../../store/documents.ts";
import { getRun, isRunActive } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { streamConversationRows } from "../../store/trace-conversations.ts";
import { getTraceSpec, streamChunkColumn } from "../../store/traces.ts";
import type { Workspace } from "../../workers/workspace.ts";
import { resolveRunOutputs } from "../outputs.ts";

export interface TraceAudit {
  runId: string;
  summary: TraceSummary;
  /** The directory that contains the run's reports. */
  reportDirectory: string;
  files: string[];
  /** The exit code of the equivalent `remit traces audit`. */
  exitCode: 0 | 1 | 2;
}

export async function getTraceResult(store: Store, runId: string): Promise<Pick<TraceReport, "summary" | "record">> {
  const summary = await getRunDocument(store, runId, "trace_summary");
  const record = await getRunDocument(store, runId, "trace_record");
  if (!summary || !record || isRunActive(await getRun(store, runId)))
    throw new UserError(`Run ${runId} has no result yet. \`remit resume ${runId}\` finishes it.`);
  return { summary, record };
}

export const getTraceSummary = async (store: Store, runId: string): Promise<TraceSummary> =>
  (await getTraceResult(store, runId)).summary;

/** The report is redacted if `redact` is true, or if the run's own reports are. */
export async function loadTraceReport(store: Store, runId: string, redact: boolean): Promise<TraceReport> {
  const spec = await getTraceSpec(store, runId);
  const { summary, record } = await getTraceResult(store, runId);
  return {
    ...{ summary: redact || spec.redact ? redactTraceSummary(summary) : summary, fixture: spec.fixture, record },
    streamOutcomeLines: () => streamChunkColumn(store, runId, "outcome_lines"),
    streamConversations: () => streamConversationRows(store, runId),
  };
}

/** `redact` writes a redacted copy to a separate directory, unless the run's own reports are redacted. */
export async function writeTraceReports(
  workspace: Workspace,
  runId: string,
  { output, config, redact = false }: { output?: string; config?: string; redact?: boolean } = {},
): Promise<TraceAudit> {
  const { store } = workspace;
  const spec = await getTraceSpec(store, runId);
  const report = await loadTraceReport(store, runId, redact);
  const { outputDirectory } = await resolveRunOutputs(workspace, runId, { output, config });
  const reportDirectory = join(outputDirectory, redact && !spec.redact ? "redacted" : "", runId);
  const toPath = (name: string): string => join(reportDirectory, name);
  for (const { name, render } of TRACE_REPORT_FILES) await replaceFile(toPath(name), render(report));
  await replaceFile(
    toPath(MANIFEST_FILE),
    renderTraceManifest(report, (name) => createReadStream(toPath(name))),
  );
  const files = [...TRACE_REPORT_FILES.map(({ name }) => name), MANIFEST_FILE].map(toPath);
  files.push(...(await writeEnvelopeFile(reportDirectory, await getRunDocument(store, runId, "envelope"))));
  return { runId, summary: report.summary, reportDirectory, files, exitCode: getTraceExitCode(report.summary) };
}
