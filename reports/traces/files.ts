import { Readable } from "node:stream";
import { buildTraceManifest } from "../../engine/traces/manifest.ts";
import { computeStreamDigest } from "../../platform/stream-digest.ts";
import { renderTraceHtml } from "./html.ts";
import { renderTraceJunit } from "./junit.ts";
import { renderTraceMarkdown } from "./markdown.ts";
import type { TraceReport } from "./report.ts";
import { renderTraceSarif } from "./sarif.ts";

export const SUMMARY_FILE = "traces.json";
export const CONVERSATIONS_FILE = "conversations.jsonl";
export const MANIFEST_FILE = "manifest.json";

const streamText = (text: string): AsyncIterable<string> => Readable.from([text]);
const streamJson = (value: object): AsyncIterable<string> => streamText(`${JSON.stringify(value, null, 2)}\n`);

/** The files that the manifest digests. Each renders the same bytes every time. */
export const TRACE_REPORT_FILES: { name: string; render(report: TraceReport): AsyncIterable<string> }[] = [
  { name: SUMMARY_FILE, render: ({ summary }) => streamJson(summary) },
  { name: "traces.md", render: ({ summary }) => streamText(renderTraceMarkdown(summary)) },
  { name: "report.html", render: renderTraceHtml },
  { name: "junit.xml", render: ({ summary }) => streamText(renderTraceJunit(summary)) },
  { name: "findings.sarif", render: ({ summary, fixture }) => streamText(renderTraceSarif(summary, fixture)) },
  { name: CONVERSATIONS_FILE, render: (report) => report.streamOutcomeLines() },
];

/** `readReport` gives a file's content, when it has been rendered already. */
export async function* renderTraceManifest(
  report: TraceReport,
  readReport?: (name: string) => AsyncIterable<Buffer>,
): AsyncIterable<string> {
  const digests: Record<string, string> = {};
  for (const { name, render } of TRACE_REPORT_FILES)
    digests[name] = await computeStreamDigest(readReport?.(name) ?? render(report));
  yield* streamJson(buildTraceManifest(report.record, report.summary.redacted, digests));
}
