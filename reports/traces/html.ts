import { renderCompressedBlock, renderDataBlock, renderHtmlPage } from "../html.ts";
import { type ConversationEntry, toConversationEntry } from "./conversation-entry.ts";
import type { TraceReport } from "./report.ts";

/** These limit the conversations that are embedded without being a finding's example. */
const MAX_CONVERSATIONS = 500;
const MAX_CHARACTERS = 20_000_000;

async function* renderTraceBlocks({ summary, streamConversations }: TraceReport): AsyncIterable<string> {
  yield renderDataBlock("run-data", summary);
  const pendingExamples = new Set(
    summary.findings.flatMap(({ examples }) =>
      examples.map(({ conversation, source }) => `${source}\n${conversation}`),
    ),
  );
  const index: ConversationEntry[] = [];
  let characterCount = 0;
  for await (const { id, source, body } of summary.redacted ? [] : streamConversations()) {
    const isFull = index.length >= MAX_CONVERSATIONS || characterCount >= MAX_CHARACTERS;
    if (isFull && pendingExamples.size === 0) break;
    if (!pendingExamples.delete(`${source}\n${id}`) && isFull) continue;
    yield renderCompressedBlock(`page-${index.length}`, body);
    index.push(toConversationEntry(JSON.parse(body)));
    characterCount += body.length;
  }
  yield renderDataBlock("index-data", index);
}

/** Entry N of the block `index-data` describes the conversation in the block `page-N`. */
export const renderTraceHtml = (report: TraceReport): AsyncIterable<string> =>
  renderHtmlPage("trace-page", "traces.md", renderTraceBlocks(report));
