// Reads OTLP JSON: an export request of spans or of log records, or a single span.
import { getValueAtPath, isObject } from "../../json.ts";
import type { JsonObject } from "../../transcript.ts";
import { decodeJson, parseId, parseTime } from "./fields.ts";
import { decodeAnyValue, decodeAttributes, selectAttributes } from "./otlp-attributes.ts";
import { parseConventions, type SpanEvent } from "./otlp-conventions.ts";
import { listObjects, parseSpanIdentity, parseTraceId } from "./span-content.ts";
import type { TraceSpan } from "./types.ts";

const ERROR_STATUS_CODES: unknown[] = [2, "STATUS_CODE_ERROR", "ERROR"];
/** The prefixes under which instrumentation records an application's own metadata. */
const METADATA_PREFIXES = [
  "ai.settings.context",
  "ai.telemetry.metadata",
  "traceloop.association.properties",
  "langfuse.trace.metadata",
];

export const isOtlpRecord = (record: JsonObject): boolean =>
  "resourceSpans" in record || "resourceLogs" in record || ("traceId" in record && "spanId" in record);

const parseIdentity = (attributes: JsonObject): Pick<TraceSpan, "conversationId" | "user"> =>
  parseSpanIdentity(
    attributes,
    attributes.metadata,
    ...METADATA_PREFIXES.map((prefix) => selectAttributes(attributes, prefix)),
  );

function parseEvent(event: JsonObject): SpanEvent {
  const attributes = decodeAttributes(event.attributes);
  const body = decodeJson(decodeAnyValue(event.body) ?? attributes["gen_ai.event.content"]);
  const name = String(event.name || event.eventName || attributes["event.name"]);
  return { name, fields: isObject(body) ? { ...attributes, ...body } : attributes };
}

function getSpanError(span: JsonObject, attributes: JsonObject, events: SpanEvent[]): unknown {
  const hasFailed =
    ERROR_STATUS_CODES.includes(getValueAtPath(span, "status.code")) ||
    attributes["error.type"] ||
    attributes["langfuse.observation.level"] === "ERROR";
  if (!hasFailed) return undefined;
  const exception = events.findLast(({ name }) => name === "exception")?.fields["exception.message"];
  const message = getValueAtPath(span, "status.message") || attributes["langfuse.observation.status_message"];
  return exception || message || attributes["error.type"] || true;
}

export function parseOtlpSpan(span: JsonObject): TraceSpan {
  const attributes = decodeAttributes(span.attributes);
  const events = listObjects(span.events, "events").map(parseEvent);
  return {
    traceId: parseTraceId(span.traceId),
    spanId: parseId(span.spanId),
    parentId: parseId(span.parentSpanId),
    startTime: parseTime(span.startTimeUnixNano),
    endTime: parseTime(span.endTimeUnixNano),
    ...parseIdentity(attributes),
    ...parseConventions(span.name, attributes, events, getSpanError(span, attributes, events)),
  };
}

function parseLogRecord(record: JsonObject): TraceSpan[] {
  const event = parseEvent(record);
  if (!event.name.startsWith("gen_ai.")) return [];
  const span: TraceSpan = {
    traceId: parseTraceId(record.traceId),
    spanId: parseId(record.spanId),
    startTime: parseTime(record.timeUnixNano) ?? parseTime(record.observedTimeUnixNano),
    ...parseIdentity(decodeAttributes(record.attributes)),
    ...parseConventions(undefined, {}, [event], undefined),
    isEvent: true,
  };
  return [span];
}

const listNested = (record: JsonObject, ...keys: string[]): JsonObject[] =>
  keys.reduce((parents, key) => parents.flatMap((parent) => listObjects(parent[key], key)), [record]);

/** The unparsed spans of an export request. */
export const listOtlpSpans = (request: JsonObject): JsonObject[] =>
  ["scopeSpans", "instrumentationLibrarySpans"].flatMap((key) => listNested(request, "resourceSpans", key, "spans"));

export function parseOtlpRecord(record: JsonObject): TraceSpan[] {
  if (!("resourceSpans" in record || "resourceLogs" in record)) return [parseOtlpSpan(record)];
  return [
    ...listOtlpSpans(record).map(parseOtlpSpan),
    ...listNested(record, "resourceLogs", "scopeLogs", "logRecords").flatMap(parseLogRecord),
  ];
}
