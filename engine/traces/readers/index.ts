import { UserError } from "../../errors.ts";
import { isObject } from "../../json.ts";
import type { JsonObject } from "../../transcript.ts";
import { isBraintrustRecord, parseBraintrustRecord } from "./braintrust.ts";
import { parseConversationRecord } from "./conversation-record.ts";
import { isLangfuseRecord, parseLangfuseRecord } from "./langfuse.ts";
import { isLangSmithRecord, parseLangSmithRecord } from "./langsmith.ts";
import { isOtlpRecord, parseOtlpRecord } from "./otlp.ts";
import type { TraceConversation, TraceFormat, TraceSpan } from "./types.ts";

export { joinSpans } from "./join-spans.ts";
export type { TraceConversation, TraceSpan } from "./types.ts";

interface SpanReader {
  isRecord(record: JsonObject): boolean;
  parseRecord(record: JsonObject): TraceSpan[];
}

/** In the order of detection. */
const SPAN_READERS: Record<Exclude<TraceFormat, "messages">, SpanReader> = {
  otlp: { isRecord: isOtlpRecord, parseRecord: parseOtlpRecord },
  langsmith: { isRecord: isLangSmithRecord, parseRecord: parseLangSmithRecord },
  braintrust: { isRecord: isBraintrustRecord, parseRecord: parseBraintrustRecord },
  langfuse: { isRecord: isLangfuseRecord, parseRecord: parseLangfuseRecord },
};

const detectSpanReader = (row: unknown): SpanReader | undefined =>
  isObject(row) ? Object.values(SPAN_READERS).find((reader) => reader.isRecord(row)) : undefined;

/** Unwraps a list of rows, or one page of a vendor's API. */
function listRows(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  const rows = isObject(value) && !detectSpanReader(value) && (value.data ?? value.runs ?? value.events ?? value.spans);
  return Array.isArray(rows) ? rows : [value];
}

/** Parses one line or array element of a trace file. Throws a `UserError` that names the cause if it cannot. */
export function parseTraceRecord(
  value: unknown,
  { format, messagesPath }: { format?: TraceFormat | undefined; messagesPath?: string | undefined } = {},
): { conversations: TraceConversation[] } | { spans: TraceSpan[] } {
  const hasMessages = messagesPath !== undefined || (isObject(value) && Array.isArray(value.messages));
  const rows = format === "messages" || (!format && hasMessages) ? undefined : listRows(value);
  const isEmptyPage = rows?.length === 0 && isObject(value);
  if (isEmptyPage) return { spans: [] };
  const reader = rows && (format && format !== "messages" ? SPAN_READERS[format] : detectSpanReader(rows[0]));
  if (!rows || !reader) return { conversations: [parseConversationRecord(value, messagesPath)] };
  const spans = rows.flatMap((row) => {
    if (!isObject(row)) throw new UserError("a span is not an object");
    return reader.parseRecord(row);
  });
  return { spans };
}
