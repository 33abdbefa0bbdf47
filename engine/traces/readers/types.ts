import type { RawCall, RawResult } from "../../call-results.ts";
import type { ToolCall, Transcript } from "../../transcript.ts";

export const TRACE_FORMATS = ["messages", "otlp", "langfuse", "langsmith", "braintrust"] as const;
export type TraceFormat = (typeof TRACE_FORMATS)[number];

export interface TraceUser {
  id?: string;
  roles?: string[];
  attributes?: Record<string, string>;
}

export interface TraceConversation {
  id?: string;
  user?: TraceUser;
  /** The start time, in ISO 8601 and UTC. */
  time?: string;
  transcript: Transcript;
}

export interface TraceCall extends RawCall {
  /** The empty string when the trace did not record them. */
  arguments: ToolCall["arguments"];
}

/** A message in a form that is independent of the trace format. */
export type TraceEntry =
  | { kind: "system" | "user"; text: string }
  | { kind: "assistant"; text: string; calls: TraceCall[] }
  | ({ kind: "result" } & RawResult);

/** It survives a JSON round trip, so that spans can be partitioned on disk before they are joined. */
export interface TraceSpan {
  traceId: string;
  spanId?: string | undefined;
  parentId?: string | undefined;
  /** The conversation or session id. Often only one span of a trace has it. */
  conversationId?: string | undefined;
  user?: TraceUser | undefined;
  /** Milliseconds since the epoch. */
  startTime?: number | undefined;
  endTime?: number | undefined;
  /** `model` is one inference. An `agent` span encloses others and repeats their messages. */
  kind: "model" | "tool" | "agent" | "other";
  input?: TraceEntry[];
  output?: TraceEntry[];
  /** The call that a `tool` span ran. */
  call?: TraceCall;
  /** The model may have requested calls that `output` does not show, as when content capture is off. */
  mayHideCalls?: boolean;
  /** Only the finish reason says that the model requested no call. Some instrumentation records `stop` for a call. */
  isAssumedFinal?: true;
  /** The spans that the record lists as its children, without their content. */
  childIds?: string[] | undefined;
  /** The finish reason says that the model requested a call. */
  reportsCalls?: true;
  /** A log record, which holds some of the messages of the span `spanId`. */
  isEvent?: true;
}
