// Parses content parts and Responses items, which are identified by their `type`.
import { classifyResult } from "../../call-results.ts";
import { UserError } from "../../errors.ts";
import { isObject } from "../../json.ts";
import type { JsonObject } from "../../transcript.ts";
import { createCall, formatIdentifier, isEmptyValue } from "./fields.ts";
import type { TraceCall, TraceEntry } from "./types.ts";

type ResultEntry = Extract<TraceEntry, { kind: "result" }>;
export interface MessageContent {
  texts: string[];
  calls: TraceCall[];
  results: ResultEntry[];
}

const TEXT_TYPE = /^((input_|output_)?text|refusal)$/;
const CALL_TYPE = /^((server_|mcp_)?tool_use|(custom_|server_|invalid_)?tool_call|tool-call|function(_call)?)$/;
const RESULT_TYPE = /(^|_)(tool_result|call_(output|response|result))$|^tool-(result|error)$/;
/** Types that hold neither a call nor visible text. An MCP approval request is followed by its own `mcp_call`. */
const IGNORED_TYPE =
  /^((input_|output_)?(image|audio|video|file)(_url)?|(redacted_)?thinking|reasoning([_-]\w+)?|document|blob|uri|source(-\w+)?|search_result|container_upload|step-start|compaction|mcp_list_tools|(mcp_|tool-)approval[_-](request|response))$/;
const IGNORED_KEYS = ["image", "document", "video", "reasoningContent", "cachePoint", "inlineData", "inline_data"];

/** Parses a call in the shape of OpenAI, Anthropic, LangChain, the AI SDK or the GenAI conventions. */
export function parseCall(item: unknown): TraceCall {
  if (!isObject(item)) throw new UserError("a tool call is not an object");
  const body = isObject(item.function) ? item.function : isObject(item.custom) ? item.custom : item;
  const id = item.call_id ?? item.callId ?? item.toolCallId ?? item.toolUseId ?? item.id;
  return createCall(id, body.name ?? body.toolName, body.arguments ?? body.input ?? body.args);
}

export function parseResult(item: JsonObject): ResultEntry {
  const id = item.tool_call_id ?? item.tool_use_id ?? item.call_id ?? item.callId ?? item.toolCallId ?? item.toolUseId;
  let content = item.content ?? item.output ?? item.response ?? item.result ?? item.error;
  let isError = Boolean(item.is_error ?? item.isError ?? item.error) || /^(error|failed)$/.test(`${item.status}`);
  if (isObject(content)) {
    const type = `${content.type}`;
    isError ||= /^error-(text|json)$|_tool_result_error$|^execution-denied$/.test(type);
    // The AI SDK wraps a result as `{ type, value }`.
    if (type === "execution-denied") content = `Permission denied: ${content.reason ?? "the call was not approved"}`;
    else if (/^((error-)?(text|json)|content)$/.test(type) && "value" in content) content = content.value;
  }
  return { kind: "result", id: id ?? item.id, name: item.name ?? item.toolName, content, isError };
}

/** A call that the provider ran. A built-in tool, such as `shell_call`, is named by its item type. */
function parseHostedCall(item: JsonObject): TraceCall {
  const { type, id, call_id, status, error, output, ...fields } = item;
  const toolArguments = item.action ?? item.operation ?? item.arguments ?? (isEmptyValue(fields) ? "" : fields);
  const call = /^(mcp|hosted_tool)_call$/.test(`${type}`)
    ? parseCall(item)
    : createCall(call_id ?? id, `${type}`.slice(0, -"_call".length), toolArguments);
  // An item with a `call_id` is run by the client, which reports the result in another item.
  if (call_id) return call;
  return { ...call, ...classifyResult({ content: error ?? output, isError: Boolean(error) || status === "failed" }) };
}

/** Gemini and Bedrock identify a part by its key. */
function addUntypedPart(part: JsonObject, content: MessageContent): void {
  const call = part.functionCall ?? part.function_call ?? part.toolUse;
  const result = part.functionResponse ?? part.function_response ?? part.toolResult;
  if (call) content.calls.push(parseCall(call));
  else if (isObject(result)) content.results.push(parseResult(result));
  else if (typeof part.text === "string") content.texts.push(part.thought ? "" : part.text);
  else if (!IGNORED_KEYS.some((key) => key in part)) throw new UserError("a message part has no `type`");
}

/** Throws for an unknown type: it may be a tool call, and a dropped call would pass unchecked. */
export function addPart(part: unknown, content: MessageContent): void {
  if (typeof part === "string") return void content.texts.push(part);
  if (!isObject(part)) throw new UserError("a message part is neither text nor an object");
  const { type } = part;
  if (typeof type !== "string") addUntypedPart(part, content);
  else if (TEXT_TYPE.test(type)) {
    const text = part.text ?? part.content ?? part.refusal;
    const value = isObject(text) ? text.value : text;
    if (typeof value === "string") content.texts.push(value);
  } else if (CALL_TYPE.test(type)) content.calls.push(parseCall(part));
  else if (RESULT_TYPE.test(type)) content.results.push(parseResult(part));
  else if (type.endsWith("_call")) content.calls.push(parseHostedCall(part));
  else if (!IGNORED_TYPE.test(type))
    throw new UserError(`a message part has the unknown type ${formatIdentifier(type)}, which may be a tool call`);
}
