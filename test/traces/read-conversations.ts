import { joinSpans, parseTraceRecord } from "../../engine/traces/readers/index.ts";

export function readConversations(records, options = {}) {
  const parsedRecords = records.map((record) => parseTraceRecord(record, options));
  const spans = JSON.parse(JSON.stringify(parsedRecords.flatMap((parsed) => parsed.spans ?? [])));
  return [...parsedRecords.flatMap((parsed) => parsed.conversations ?? []), ...joinSpans(spans)];
}
