import { truncateText } from "../../../engine/text.ts";
import type { TraceSummary } from "../../../engine/traces/summary-types.ts";
import type { ConversationEntry } from "../../traces/conversation-entry.ts";
import { decompressPage, readDataBlock } from "../embedded-source.ts";
import { renderTraceReport } from "./report.ts";

const PAGE_SIZE = 50;

const summary: TraceSummary = JSON.parse(readDataBlock("run-data"));
const entries: ConversationEntry[] = JSON.parse(readDataBlock("index-data"));
document.title = `Traces against ${truncateText(summary.fixture, 80)}: ${summary.verdict} · Remit audit`;

const element = renderTraceReport({
  summary,
  async listConversations(cursor) {
    const end = Number(cursor) + PAGE_SIZE;
    return { items: entries.slice(Number(cursor), end), next_cursor: end < entries.length ? String(end) : null };
  },
  async getConversation(id, source) {
    const index = entries.findIndex((entry) => entry.id === id && entry.source === (source ?? entry.source));
    if (index >= 0) return decompressPage(readDataBlock(`page-${index}`));
    throw new Error(
      `This file has no conversation ${id}. If it did not pass, \`remit show ${summary.run_id}\` takes its id.`,
    );
  },
});
document.body.prepend(element);
