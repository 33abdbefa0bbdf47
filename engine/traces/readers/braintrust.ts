// Reads Braintrust log events, each of which is one span.
import { getFirstValueAtPaths, getValueAtPath } from "../../json.ts";
import type { JsonObject } from "../../transcript.ts";
import { decodeJson, parseId, parseTime } from "./fields.ts";
import { parseSpanContent, parseSpanIdentity, parseTraceId } from "./span-content.ts";
import type { TraceSpan } from "./types.ts";

const SPAN_KINDS = new Map<unknown, TraceSpan["kind"]>([
  ["tool", "tool"],
  ["llm", "model"],
  ["score", "other"],
]);

export const isBraintrustRecord = (event: JsonObject): boolean => "root_span_id" in event;

export function parseBraintrustRecord(event: JsonObject): TraceSpan[] {
  const attributes = decodeJson(event.span_attributes);
  // A scorer's model calls grade the agent, and are no part of its conversation.
  const isScorer = getValueAtPath(attributes, "purpose") === "scorer";
  const kind = isScorer ? "other" : (SPAN_KINDS.get(getValueAtPath(attributes, "type")) ?? "agent");
  const { input, output, error } = event;
  const span: TraceSpan = {
    traceId: parseTraceId(event.root_span_id),
    spanId: parseId(event.span_id),
    parentId: parseId(getValueAtPath(event, "span_parents.0")),
    startTime: parseTime(getValueAtPath(event, "metrics.start") ?? event.created),
    endTime: parseTime(getValueAtPath(event, "metrics.end")),
    ...parseSpanIdentity(event.metadata),
    ...parseSpanContent(kind, {
      name: getValueAtPath(attributes, "name"),
      callId: getFirstValueAtPaths(event.metadata, ["tool_call_id", "toolCallId"]),
      input,
      output,
      error,
    }),
  };
  return [span];
}
