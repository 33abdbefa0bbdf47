// Reads Langfuse observations and traces. Its API writes field names in camel case, and its blob exports in snake case.
import { UserError } from "../../errors.ts";
import { getFirstValueAtPaths, getValueAtPath, isObject } from "../../json.ts";
import type { JsonObject } from "../../transcript.ts";
import { decodeJson, parseId, parseIds, parseTime } from "./fields.ts";
import { parseSpanContent, parseSpanIdentity, parseTraceId } from "./span-content.ts";
import type { TraceSpan } from "./types.ts";

const SPAN_KINDS = new Map<unknown, TraceSpan["kind"]>([
  ["TOOL", "tool"],
  ["GENERATION", "model"],
  ["AGENT", "agent"],
  ["CHAIN", "agent"],
  ["SPAN", "agent"],
]);

const getTraceId = (row: JsonObject): unknown => row.traceId ?? row.trace_id;
const isObservation = (row: JsonObject): boolean =>
  getTraceId(row) != null && typeof row.type === "string" && (row.startTime ?? row.start_time) != null;
const isScore = (row: JsonObject): boolean => (row.dataType ?? row.data_type) != null && "value" in row;
const isTrace = (row: JsonObject): boolean =>
  "timestamp" in row && ["observations", "htmlPath", "bookmarked"].some((key) => key in row);

export const isLangfuseRecord = (row: JsonObject): boolean => isObservation(row) || isTrace(row) || isScore(row);

function parseObservation(row: JsonObject): TraceSpan {
  const { name, output } = row;
  const metadata = decodeJson(row.metadata);
  // The LangChain handler for Python records a tool's input as a `repr`, and its JSON in the metadata.
  const isText = row.type === "TOOL" && typeof decodeJson(row.input) === "string";
  const input = (isText && decodeJson(getValueAtPath(metadata, "inputs"))) || row.input;
  const error = row.level === "ERROR" && (row.statusMessage || row.status_message || true);
  const callId = getFirstValueAtPaths(metadata, ["tool_call_id", "toolCallId"]);
  return {
    traceId: parseTraceId(getTraceId(row)),
    spanId: parseId(row.id),
    parentId: parseId(row.parentObservationId ?? row.parent_observation_id) ?? `trace:${getTraceId(row)}`,
    startTime: parseTime(row.startTime ?? row.start_time),
    endTime: parseTime(row.endTime ?? row.end_time),
    ...parseSpanIdentity(row, metadata),
    ...parseSpanContent(SPAN_KINDS.get(row.type) ?? "other", { name, input, output, error, callId }),
  };
}

export function parseLangfuseRecord(row: JsonObject): TraceSpan[] {
  if (isObservation(row)) return [parseObservation(row)];
  if (isScore(row)) return [];
  if (!("timestamp" in row)) throw new UserError("the record is neither a Langfuse observation nor a Langfuse trace");
  const traceId = parseTraceId(row.id);
  const root: TraceSpan = {
    traceId,
    spanId: `trace:${traceId}`,
    // A list of traces has only the ids of their observations.
    childIds: parseIds(row.observations),
    startTime: parseTime(row.timestamp),
    ...parseSpanIdentity(row, row.metadata),
    ...parseSpanContent("agent", { input: row.input, output: row.output }),
  };
  const observations = Array.isArray(row.observations) ? row.observations.filter(isObject) : [];
  return [root, ...observations.map((observation) => parseObservation({ traceId, ...observation }))];
}
