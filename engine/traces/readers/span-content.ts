// Converts the input and output of a span, which all span formats record as arbitrary JSON.
import { classifyResult } from "../../call-results.ts";
import { UserError } from "../../errors.ts";
import { getFirstValueAtPaths, isObject, toText } from "../../json.ts";
import { deserializeMessage } from "../../message-content.ts";
import { createCall, decodeJson, isEmptyValue, parseId, parseUser } from "./fields.ts";
import { parseResult } from "./message-parts.ts";
import { isMessage, parsePayload } from "./messages.ts";
import type { TraceEntry, TraceSpan } from "./types.ts";

export type SpanContent = Pick<
  TraceSpan,
  "kind" | "input" | "output" | "call" | "mayHideCalls" | "reportsCalls" | "isAssumedFinal"
>;

export interface SpanFields {
  name?: unknown;
  callId?: unknown;
  input?: unknown;
  output?: unknown;
  /** The error's message, or `true` if the span failed without one. */
  error?: unknown;
  finishReason?: unknown;
  /** The finish reason cannot show that a model with no recorded output requested no call. */
  isFinishReasonAmbiguous?: boolean;
}

/** What OpenInference records in place of content that it was told to hide. */
const REDACTED_VALUE = "__REDACTED__";
const CALL_LIKE_KEY = /"(\w*(tool|function|action)\w*|calls?|arguments|args)":/i;
const FINAL_FINISH_REASON = /^(stop|end_turn|stop_sequence|length|max_tokens|content[_-]filter)$/i;

const decodeContent = (value: unknown): unknown => (value === REDACTED_VALUE ? undefined : decodeJson(value));

/** LangChain records a tool's result as a whole tool message, which also has the id of the call. */
function unwrapToolOutput(output: unknown): { id?: unknown; content: unknown; isError?: boolean } {
  const value = decodeContent(output);
  const isWrapped = isObject(value) && "output" in value && Object.keys(value).length === 1;
  const message = deserializeMessage(isWrapped ? value.output : value);
  const fields = isObject(message) && message.type === "tool" && isObject(message.data) ? message.data : message;
  if (isObject(fields) && "tool_call_id" in fields && "content" in fields) return parseResult(fields);
  return { content: isWrapped ? value.output : value === undefined ? undefined : output };
}

/** A traced function's input is its argument list, or Python's `{ args, kwargs }`. Positional values stay a list. */
function unwrapArgumentList(input: unknown): unknown {
  if (Array.isArray(input)) return input.length === 1 ? input[0] : input;
  if (!isObject(input) || Object.keys(input).length !== 2) return input;
  const { args, kwargs } = input;
  if (!Array.isArray(args) || !isObject(kwargs)) return input;
  return args.length === 0 ? kwargs : unwrapArgumentList(isEmptyValue(kwargs) ? args : [...args, kwargs]);
}

function parseToolSpan({ name, callId, input, output, error }: SpanFields): SpanContent {
  const result = unwrapToolOutput(output);
  const value = unwrapArgumentList(decodeContent(input));
  // LangChain may pass a tool its whole call.
  const request = isObject(value) && value.type === "tool_call" && isObject(value.args) ? value : { args: value };
  const call = createCall(callId ?? result.id ?? request.id, name, request.args);
  const errorText = error && error !== true ? toText(error).replace(/\n\s+at .*/g, "") : undefined;
  const outcome = classifyResult({ content: errorText ?? result.content, isError: Boolean(error || result.isError) });
  return { kind: "tool", call: { ...call, ...outcome } };
}

function parseModelPayload(value: unknown, role: "user" | "assistant"): TraceEntry[] {
  const entries = parsePayload(value, role);
  if (entries) return entries;
  const text = toText(value);
  if (CALL_LIKE_KEY.test(text))
    throw new UserError(
      `a model's ${role === "user" ? "input" : "output"} has an unknown shape, and may hold tool calls`,
    );
  // Structured output, or the variables of a prompt template, which need not come from the user.
  return role === "user" ? [] : [{ kind: role, text, calls: [] }];
}

function parseModelSpan({ input, output, error, finishReason, isFinishReasonAmbiguous }: SpanFields): SpanContent {
  const reply = decodeContent(output);
  const entries = parseModelPayload(reply, "assistant");
  const reasons = [finishReason ?? []].flat().map(String);
  const isFinal = reasons.length > 0 && reasons.every((reason) => FINAL_FINISH_REASON.test(reason));
  const hasCalls = entries.some((entry) => entry.kind === "assistant" && entry.calls.length > 0);
  const reportsCalls = reasons.some((reason) => /^(tool|function)[_-](calls?|use)$/i.test(reason));
  const history = parseModelPayload(decodeContent(input), "user");
  const lacksOutput = entries.length === 0 && !error;
  // A model may add nothing to a tool's result. Any other blank message may be a call that the instrumentation dropped.
  const isAssumedFinal =
    lacksOutput && (isEmptyValue(reply) ? isFinal && !isFinishReasonAmbiguous : history.at(-1)?.kind === "result");
  const mayHideCalls = reportsCalls ? !hasCalls : lacksOutput && !isAssumedFinal;
  return {
    ...{ kind: "model", input: history, output: entries, mayHideCalls },
    ...(reportsCalls && { reportsCalls }),
    ...(isAssumedFinal && history.length === 0 && { isAssumedFinal }),
  };
}

/** An enclosing span records whatever its function took and returned, so only text and messages are read. */
function parseAgentPayload(payload: unknown, role: "user" | "assistant"): TraceEntry[] {
  const value = decodeContent(payload);
  const list = isObject(value) && Array.isArray(value.messages) ? value.messages : value;
  const hasMessages = typeof list === "string" || (Array.isArray(list) ? list.flat().some(isMessage) : isMessage(list));
  return (hasMessages && parsePayload(value, role)) || [];
}

export function parseSpanContent(kind: TraceSpan["kind"], fields: SpanFields): SpanContent {
  if (kind === "tool") return parseToolSpan(fields);
  if (kind === "model") return parseModelSpan(fields);
  if (kind === "other") return { kind };
  return {
    kind,
    input: parseAgentPayload(fields.input, "user"),
    output: parseAgentPayload(fields.output, "assistant"),
  };
}

const IDENTITY_KEYS = {
  conversationId: [
    "gen_ai.conversation.id",
    "session.id",
    "langfuse.session.id",
    ...["conversation_id", "conversationId", "session_id", "sessionId", "thread_id", "threadId"],
  ],
  userId: ["user.id", "enduser.id", "langfuse.user.id", "user_id", "userId"],
  roles: ["user.roles", "enduser.role", "user_roles", "userRoles", "user_role", "userRole", "roles"],
};

/** The conversation and the user that `sources` name. Each source is a span's attributes or metadata. */
export function parseSpanIdentity(...sources: unknown[]): Pick<TraceSpan, "conversationId" | "user"> {
  const objects = sources.map(decodeJson).filter(isObject);
  const findValue = (keys: string[]): unknown => {
    for (const key of keys)
      for (const source of objects) if (source[key] != null && source[key] !== "") return source[key];
    return undefined;
  };
  const user = decodeJson(findValue(["user"]));
  const userFields = isObject(user) ? user : { id: user };
  return {
    conversationId: parseId(findValue(IDENTITY_KEYS.conversationId)),
    user: parseUser({
      ...userFields,
      id: findValue(IDENTITY_KEYS.userId) ?? userFields.id,
      roles: findValue(IDENTITY_KEYS.roles) ?? getFirstValueAtPaths(userFields, ["roles", "role"]),
    }),
  };
}

export function parseTraceId(value: unknown): string {
  const traceId = parseId(value);
  if (traceId === undefined) throw new UserError("a span has no trace id");
  return traceId;
}

/** The objects of the list `value`, which is the field `name`. An absent list is empty. */
export function listObjects(value: unknown, name: string): Record<string, unknown>[] {
  if (value == null) return [];
  if (!Array.isArray(value) || !value.every(isObject)) throw new UserError(`\`${name}\` must be a list of objects`);
  return value;
}
