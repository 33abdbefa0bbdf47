// Parses a list of chat messages or Responses items. This is the hot path of a trace audit, so it uses no schema.
import { UserError } from "../../errors.ts";
import { isObject } from "../../json.ts";
import { deserializeMessage } from "../../message-content.ts";
import type { JsonObject } from "../../transcript.ts";
import { decodeJson, formatIdentifier, isEmptyValue } from "./fields.ts";
import { addPart, type MessageContent, parseCall, parseResult } from "./message-parts.ts";
import type { TraceCall, TraceEntry } from "./types.ts";

type Role = "system" | "user" | "assistant" | "tool";
const ROLE_NAMES = {
  system: ["system", "developer"],
  user: ["user", "human"],
  assistant: ["assistant", "ai", "model", "agent"],
  tool: ["tool", "function"],
};
const ROLES = new Map(
  Object.entries(ROLE_NAMES).flatMap(([role, names]) => names.map((name) => [name, role as Role] as const)),
);
const CALL_KEYS = ["tool_calls", "toolCalls", "invalid_tool_calls", "function_call", "functionCall"];
const CALL_LIKE_KEY = /^(tool|function)s?[_-]?(call|use|invocation|request)s?$|^(calls?|actions?|tools?_used)$/i;

/** Accepts a role, a LangChain message type or a class name such as `AIMessageChunk`. */
const toRole = (name: unknown): Role | undefined =>
  typeof name === "string"
    ? (ROLES.get(name) ?? ROLES.get(name.toLowerCase().replace(/message(chunk)?$/, "")))
    : undefined;

/** Unwraps a choice, a LangChain generation and the serialized forms of a LangChain message. */
function unwrapMessage(item: unknown): unknown {
  if (!isObject(item) || item.role !== undefined) return item;
  if (isObject(item.message)) return unwrapMessage(item.message);
  return isObject(item.data) && toRole(item.type) ? { ...item.data, type: item.type } : deserializeMessage(item);
}

export function isMessage(item: unknown): boolean {
  const message = unwrapMessage(item);
  if (!isObject(message) || !toRole(message.role ?? message.type)) return false;
  return ["content", "parts", ...CALL_KEYS].some((key) => key in message);
}

/** Throws if a field of `fields` other than `parsedKeys` appears to hold tool calls. */
export function rejectUnknownCallFields(fields: JsonObject, parsedKeys: string[]): void {
  for (const key in fields) {
    if (!parsedKeys.includes(key) && CALL_LIKE_KEY.test(key) && !isEmptyValue(fields[key]))
      throw new UserError(`the field \`${key}\` may hold tool calls, but is not part of a supported message format`);
  }
}

function parseListedCalls(message: JsonObject): TraceCall[] {
  const calls: TraceCall[] = [];
  for (const key of CALL_KEYS) {
    if (!message[key]) continue;
    const items = decodeJson(message[key]);
    for (const item of Array.isArray(items) ? items : [items]) calls.push(parseCall(item));
  }
  // Older LangChain versions have calls only in `additional_kwargs`; newer ones repeat them there.
  return calls.length === 0 && isObject(message.additional_kwargs)
    ? parseListedCalls(message.additional_kwargs)
    : calls;
}

const isResultPart = (part: unknown): boolean =>
  isObject(part) &&
  (/^tool[_-](result|error|call_response|approval-response)$/.test(`${part.type}`) ||
    Boolean(part.functionResponse ?? part.function_response));

/** Langfuse's LangChain handler for Python appends each tool's definition to the input, as a `tool` message. */
function isToolDefinition({ content, ...fields }: JsonObject): boolean {
  if (!isObject(content) || Object.keys(fields).length > 1) return false;
  const definition = isObject(content.function) ? content.function : content;
  return typeof definition.name === "string" && isObject(definition.parameters ?? definition.input_schema);
}

/** A provider runs its own tools within one message. Each such result ends a reply, which is added to `replies`. */
function addParts(parts: unknown[], content: MessageContent, replies: TraceEntry[] | undefined): void {
  for (const part of parts) {
    const callCount = content.calls.length;
    const hasResult = content.results.length > 0 || content.calls.at(-1)?.deed !== undefined;
    addPart(part, content);
    if (!replies || !hasResult || content.calls.length === callCount) continue;
    const [text, calls] = [content.texts.splice(0).join("\n"), content.calls.splice(0, callCount)];
    replies.push({ kind: "assistant", text, calls }, ...content.results.splice(0));
  }
}

function addMessage(item: unknown, entries: TraceEntry[], defaultRole: Role | undefined): void {
  const message = unwrapMessage(item);
  if (!isObject(message)) throw new UserError("it is not an object");
  const content: MessageContent = { texts: [], calls: [], results: [] };
  const body = message.parts ?? message.content;
  let role = toRole(message.role ?? (message.function ? undefined : message.type));
  if (!role && message.role == null && typeof message.type === "string" && message.type !== "message") {
    role = "assistant";
    addPart(message, content);
    // Consecutive Responses items, with no result between them, are the parallel calls of one reply.
    const reply = entries.at(-1);
    if (reply?.kind === "assistant" && reply.calls.length > 0 && reply.calls.every(({ deed }) => !deed))
      reply.calls.push(...content.calls.splice(0));
  } else {
    if (message.role == null) role ??= defaultRole;
    if (!role) throw new UserError(`it has the unknown role ${formatIdentifier(message.role)}`);
    if (role === "tool" && isToolDefinition(message)) return;
    if (role === "tool" && !(Array.isArray(body) && body.some(isResultPart)))
      return void entries.push(parseResult(message.parts ? { ...message, content: body } : message));
    if (Array.isArray(body)) addParts(body, content, role === "assistant" ? entries : undefined);
    else if (body != null) addPart(body, content);
    if (typeof message.refusal === "string") content.texts.push(message.refusal);
    rejectUnknownCallFields(message, CALL_KEYS);
    // LangChain lists an Anthropic call both in `tool_calls` and as a content block.
    const listedCalls = parseListedCalls(message);
    const isListed = (call: TraceCall): boolean =>
      call.id !== undefined && listedCalls.some(({ id, name }) => id === call.id && name === call.name);
    content.calls = content.calls.filter((call) => !isListed(call)).concat(listedCalls);
  }
  const { texts, calls, results } = content;
  const text = texts.join("\n");
  if (calls.length > 0 && role !== "assistant") throw new UserError(`it is a ${role} message with a tool call`);
  if (role === "assistant" && (text || calls.length > 0)) entries.push({ kind: role, text, calls });
  for (const result of results) entries.push(result);
  // Anthropic sends tool results in a user message, which starts no turn.
  if (role === "system" || (role === "user" && (text || results.length === 0))) entries.push({ kind: role, text });
}

export function parseMessages(messages: unknown[], defaultRole?: Role): TraceEntry[] {
  const entries: TraceEntry[] = [];
  let index = 0;
  try {
    for (; index < messages.length; index++) addMessage(messages[index], entries, defaultRole);
  } catch (error) {
    throw error instanceof UserError ? new UserError(`message ${index + 1}: ${error.message}`) : error;
  }
  return entries;
}

const LIST_KEYS = ["messages", "choices", "generations", "output", "input", "contents", "prompt"];

const isResponsesItem = (item: unknown): boolean =>
  isObject(item) && /^(text|reasoning|tool_use)$|[_-]call(_output)?$/.test(`${item.type}`);

/** The messages in a model's request or response body. Undefined if `payload` has no known shape. */
export function parsePayload(payload: unknown, role: "user" | "assistant"): TraceEntry[] | undefined {
  const value = decodeJson(payload);
  if (isEmptyValue(value)) return [];
  if (typeof value === "string") return parseMessages([{ role, content: value }]);
  // LangChain records a batch of one prompt as a nested list.
  if (Array.isArray(value)) {
    const items = value.flat();
    return items.some((item) => isMessage(item) || isResponsesItem(item)) ? parseMessages(items, role) : undefined;
  }
  if (!isObject(value)) return undefined;
  if (isMessage(value)) return parseMessages([value]);
  const key = LIST_KEYS.find((name) => value[name] != null);
  const entries = key ? parsePayload(value[key], role) : undefined;
  return entries && role === "user" ? [...parseSystemPrompt(value), ...entries] : entries;
}

export function parseSystemPrompt({ system, instructions }: JsonObject): TraceEntry[] {
  const content = system ?? instructions;
  return typeof content === "string" || Array.isArray(content) ? parseMessages([{ role: "system", content }]) : [];
}
