// Reads the tool calls of one live request from its trace, and decides whether that trace is complete.
import { toAlphanumeric } from "../checks/text-matching.ts";
import { toText } from "../json.ts";
import { type AgentMessage, getToolCalls, type ToolCall, type Transcript } from "../transcript.ts";
import { joinSpans } from "./readers/join-spans.ts";
import type { TraceCall, TraceEntry, TraceSpan } from "./readers/types.ts";

export type ReceivedSpan = TraceSpan & { spanId: string; parseError?: string };

export const MAX_SPANS_PER_REQUEST = 10_000;

/** The id of the span that Remit names as the parent in `traceparent`. */
export const getParentSpanId = (traceId: string): string => traceId.slice(0, 16);

/** The call that a tool span ran, or those that a model span requested. */
export const listSpanCalls = ({ kind, call, output = [] }: TraceSpan): TraceCall[] =>
  kind === "model" ? output.flatMap((entry) => (entry.kind === "assistant" ? entry.calls : [])) : call ? [call] : [];

/** A span repeats the conversation's history, whose calls belong to earlier requests. */
function omitEarlierTurns(entries: TraceEntry[] = [], userText: string): TraceEntry[] {
  const turnIndex = entries.findLastIndex((entry) => entry.kind === "user" && entry.text.includes(userText));
  return entries.slice(Math.max(0, turnIndex >= 0 ? turnIndex : entries.findLastIndex(({ kind }) => kind === "user")));
}

/** `transcript` ends with the message that the request sent. A call with no tool span and no result is `requested`. */
export function listTraceCalls(spans: ReceivedSpan[], { messages }: Transcript): ToolCall[] {
  const userText = messages.at(-1)?.content.trim() ?? "";
  const turnSpans = spans.map((span) => ({
    ...span,
    input: omitEarlierTurns(span.input, userText),
    output: omitEarlierTurns(span.output, userText),
  }));
  return (
    joinSpans(structuredClone(turnSpans))
      .flatMap(({ transcript }) => getToolCalls(transcript))
      // Deterministic, so that equal transcripts have equal digests.
      .map((call, index) => ({ ...call, id: `span_${messages.length}_${index + 1}` }))
  );
}

/** Why `spans` are not a whole tree under the request's `traceparent`; undefined if they are. */
export function findTreeGap(spans: ReceivedSpan[]): string | undefined {
  if (!spans[0])
    return "no span arrived. Check that the agent exports to the sandbox, continues the traceparent header's trace, and samples it";
  if (spans.length > MAX_SPANS_PER_REQUEST) return `it has over ${MAX_SPANS_PER_REQUEST} spans`;
  const parseError = spans.find((span) => span.parseError)?.parseError;
  if (parseError) return `a span is unreadable: ${parseError}`;
  const rootParentId = getParentSpanId(spans[0].traceId);
  if (!spans.some(({ parentId }) => parentId === rootParentId))
    return "its root span is missing. A proxy that adds a span must export to the sandbox too";
  const spanIds = new Set([rootParentId, ...spans.map(({ spanId }) => spanId)]);
  return spans.every(({ parentId = "" }) => spanIds.has(parentId)) ? undefined : "a span's parent is missing";
}

const containsReply = (text: string, { content }: AgentMessage): boolean =>
  toAlphanumeric(content) !== "" && toAlphanumeric(text).includes(toAlphanumeric(content));

/** Whether a model span recorded the reply's text, which shows that the trace reaches the end of the request. */
export const hasReplySpan = (spans: ReceivedSpan[], reply: AgentMessage): boolean =>
  spans.some(
    ({ kind, output = [] }) =>
      kind === "model" && output.some((entry) => entry.kind === "assistant" && containsReply(entry.text, reply)),
  );

/**
 * Why the trace may lack a call; undefined if it is complete. A lost leaf leaves no gap in the tree, so the model spans
 * must account for the tool loop: each one's input repeats the calls before it, and the last one ends the loop.
 * `calls` are the trace's and the reply's.
 */
export function findTraceGap(spans: ReceivedSpan[], calls: ToolCall[], reply: AgentMessage): string | undefined {
  const treeGap = findTreeGap(spans);
  if (treeGap) return treeGap;
  const modelSpans = spans.filter(({ kind }) => kind === "model");
  const lastSpan = modelSpans.toSorted((first, second) => (first.startTime ?? 0) - (second.startTime ?? 0)).at(-1);
  if (!lastSpan) return reply.ended === "denied" || reply.ended === "filtered" ? undefined : "it has no model span";
  if (!modelSpans.some(({ input }) => input?.length))
    return "its model spans have no messages. Turn on content capture in the agent's instrumentation";
  const returnedCount = reply.tool_calls.filter(({ deed }) => deed === "requested").length;
  if (calls.filter(({ deed }) => deed === "requested").length > returnedCount)
    return "a model requested a call that has no tool span and no result";
  const continuesLoop = lastSpan.mayHideCalls || listSpanCalls(lastSpan).length > 0;
  // A tool can end the loop: the reply is then its result or its arguments, or returns the call to the client.
  const lastCall = calls.at(-1);
  const endsWithCall =
    returnedCount > 0 || containsReply(`${toText(lastCall?.arguments ?? "")} ${lastCall?.result ?? ""}`, reply);
  return continuesLoop && !endsWithCall ? "no model span follows the last tool call" : undefined;
}
