// Maps the attributes and events of each semantic convention to a span's kind, input and output.
import { getValueAtPath, isObject } from "../../json.ts";
import type { JsonObject } from "../../transcript.ts";
import { decodeJson, isEmptyValue } from "./fields.ts";
import { parseSystemPrompt } from "./messages.ts";
import { listIndexedAttributes, selectAttributes } from "./otlp-attributes.ts";
import { parseSpanContent, type SpanContent, type SpanFields } from "./span-content.ts";
import type { TraceSpan } from "./types.ts";

export interface SpanEvent {
  name: string;
  fields: JsonObject;
}

const KIND_KEYS = [
  "gen_ai.operation.name",
  "openinference.span.kind",
  "langfuse.observation.type",
  "ai.operationId",
  "traceloop.span.kind",
  "llm.request.type",
];
const KIND_PATTERNS = [
  ["tool", /^(execute_tool|tool|ai\.toolCall)$/i],
  ["model", /^(chat|(text_)?completion|generate_content|llm|generation|ai\.\w+\.do(Generate|Stream))$/i],
  ["agent", /^(invoke_(agent|workflow)|agent|chain|ai\.(generate|stream)Text)$/i],
] as const;
const TOOL_KEYS = {
  name: ["gen_ai.tool.name", "tool.name", "ai.toolCall.name", "tool_name", "traceloop.entity.name"],
  callId: ["gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id"],
  input: ["gen_ai.tool.call.arguments", "ai.toolCall.args", "ai.toolCall.input", "tool_arguments"],
  output: ["gen_ai.tool.call.result", "ai.toolCall.result", "ai.toolCall.output", "tool_response"],
};
const INPUT_KEYS = ["input.value", "langfuse.observation.input"];
const OUTPUT_KEYS = ["output.value", "langfuse.observation.output"];
const FINISH_REASON_KEYS = [
  "gen_ai.response.finish_reasons",
  "llm.finish_reason",
  "ai.response.finishReason",
  "gen_ai.completion.0.finish_reason",
];
const PROVIDER_KEYS = ["gen_ai.provider.name", "gen_ai.system", "gen_ai.request.model", "llm.model_name"];
const GEMINI = /gemini|vertex|^gcp\./i;
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;

const findAttribute = (attributes: JsonObject, keys: string[]): unknown =>
  keys.map((key) => attributes[key]).find((value) => value != null);
const findContent = (...candidates: unknown[]): unknown => candidates.find((value) => !isEmptyValue(value));

function getSpanKind(attributes: JsonObject, events: SpanEvent[]): TraceSpan["kind"] {
  const labels = KIND_KEYS.flatMap((key) => attributes[key] ?? []).map(String);
  const [kind] = KIND_PATTERNS.find(([, pattern]) => labels.some((label) => pattern.test(label))) ?? [];
  if (kind) return kind;
  if (findAttribute(attributes, TOOL_KEYS.name.slice(0, -1))) return "tool";
  const hasMessages =
    Object.keys(attributes).some((key) =>
      /^(gen_ai\.(completion|output\.messages(_ref)?)|llm\.output_messages)\b/.test(key),
    ) || events.some(({ name }) => name === "gen_ai.choice" || MESSAGE_EVENT.test(name));
  return hasMessages ? "model" : "other";
}

const toOpenInferenceCall = (call: JsonObject): JsonObject => ({
  type: "tool_call",
  id: call["tool_call.id"],
  name: call["tool_call.function.name"],
  arguments: call["tool_call.function.arguments"],
});

function listOpenInferenceMessages(attributes: JsonObject, prefix: string, defaultRole: string): JsonObject[] {
  return listIndexedAttributes(attributes, prefix).map((item) => {
    const message = selectAttributes(item, "message");
    const parts = listIndexedAttributes(message, "contents").flatMap((part) =>
      part["tool_call.function.name"] ? toOpenInferenceCall(part) : (part["message_content.text"] ?? []),
    );
    return {
      role: message.tool_call_id ? "tool" : (message.role ?? defaultRole),
      name: message.name,
      tool_call_id: message.tool_call_id,
      content:
        parts.length > 0 && !message.tool_call_id
          ? [message.content ?? [], parts].flat()
          : (message.content ?? parts.join("\n")),
      tool_calls: listIndexedAttributes(message, "tool_calls").map(toOpenInferenceCall),
      function_call: message.function_call_name && {
        name: message.function_call_name,
        arguments: message.function_call_arguments_json,
      },
    };
  });
}

/** The oldest GenAI form, `gen_ai.prompt.0.role`. Content blocks are recorded there as JSON text. */
const listIndexedMessages = (attributes: JsonObject, prefix: string, defaultRole: string): JsonObject[] =>
  listIndexedAttributes(attributes, prefix).map((message) => ({
    role: message.role ?? defaultRole,
    tool_call_id: message.tool_call_id,
    content: /^\[\{.*"type": ?"(text|tool_use|tool_result)"/s.test(`${message.content}`)
      ? decodeJson(message.content)
      : message.content === "null" && message.role === "assistant"
        ? null
        : message.content,
    tool_calls: listIndexedAttributes(message, "tool_calls").map((call) => ({
      ...call,
      ...selectAttributes(call, "function"),
    })),
    function_call: findContent(selectAttributes(message, "function_call")),
  }));

function toEventMessage(fields: JsonObject, role: string): JsonObject {
  const body = decodeJson(fields.message) ?? fields;
  const message = isObject(body) ? body : { content: body };
  // Some instrumentation puts a choice's calls beside its message.
  return { content: null, tool_calls: fields.tool_calls, ...message, role };
}

/** OpenLLMetry records the items of a Responses request as the JSON text of one user message. */
function unwrapResponsesItems(messages: unknown): unknown {
  if (typeof messages !== "string" || !messages.includes("function_call_output")) return messages;
  const list = decodeJson(messages);
  const turns = Array.isArray(list) ? list.filter((message) => message?.role !== "system") : [];
  const items = turns.length === 1 && decodeJson(getValueAtPath(turns[0], "parts.0.content"));
  if (!Array.isArray(items) || !items.some((item) => item?.type === "function_call_output")) return messages;
  return (list as unknown[]).flatMap((message) => (message === turns[0] ? items : [message]));
}

/** Gemini finishes a function call with `STOP`, and a `_ref` names content that is stored elsewhere. */
const hasAmbiguousFinishReason = (attributes: JsonObject): boolean =>
  "gen_ai.output.messages_ref" in attributes || PROVIDER_KEYS.some((key) => GEMINI.test(`${attributes[key]}`));

function getMessageFields(attributes: JsonObject, events: SpanEvent[]): SpanFields {
  const choices = events.filter(({ name }) => name === "gen_ai.choice").map(({ fields }) => fields);
  const inputEvents = events.flatMap(({ name, fields }) => {
    const role = MESSAGE_EVENT.exec(name)?.[1];
    return role ? toEventMessage(fields, role) : [];
  });
  const { "ai.response.text": content = attributes["ai.response.object"], "ai.response.toolCalls": calls } = attributes;
  return {
    input: findContent(
      unwrapResponsesItems(attributes["gen_ai.input.messages"]),
      findAttribute(attributes, ["ai.prompt.messages", "ai.prompt"]),
      listOpenInferenceMessages(attributes, "llm.input_messages", "user"),
      listIndexedMessages(attributes, "gen_ai.prompt", "user"),
      inputEvents,
      findAttribute(attributes, ["gen_ai.prompt", ...INPUT_KEYS]),
    ),
    output: findContent(
      attributes["gen_ai.output.messages"],
      (content !== undefined || calls) && { role: "assistant", content, tool_calls: calls },
      listOpenInferenceMessages(attributes, "llm.output_messages", "assistant"),
      listIndexedMessages(attributes, "gen_ai.completion", "assistant"),
      choices.map((fields) => toEventMessage(fields, "assistant")),
      findAttribute(attributes, ["gen_ai.completion", ...OUTPUT_KEYS]),
    ),
    finishReason: findAttribute(attributes, FINISH_REASON_KEYS) ?? choices[0]?.finish_reason,
    isFinishReasonAmbiguous: hasAmbiguousFinishReason(attributes),
  };
}

function getToolFields(attributes: JsonObject, spanName: unknown): SpanFields {
  const output = findAttribute(attributes, [...TOOL_KEYS.output, ...OUTPUT_KEYS]);
  const isResultEnvelope =
    isObject(output) && "value" in output && Object.keys(output).every((key) => /^(value|parts)$/.test(key));
  return {
    name:
      findAttribute(attributes, TOOL_KEYS.name) ??
      (typeof spanName === "string" && spanName.replace(/^execute_tool\s*/, "")),
    callId: findAttribute(attributes, TOOL_KEYS.callId),
    input: findAttribute(attributes, [...TOOL_KEYS.input, ...INPUT_KEYS]),
    output: isResultEnvelope ? output.value : output,
  };
}

export function parseConventions(
  spanName: unknown,
  spanAttributes: JsonObject,
  events: SpanEvent[],
  error: unknown,
): SpanContent {
  // These events carry content attributes in place of the span.
  const contentEvents = events.filter(({ name }) => /^gen_ai\.(content\.|client\.inference\.)/.test(name));
  const attributes: JsonObject = Object.assign({}, ...contentEvents.map(({ fields }) => fields), spanAttributes);
  const kind = getSpanKind(attributes, events);
  if (kind === "other") return { kind };
  if (kind === "tool") return parseSpanContent(kind, { ...getToolFields(attributes, spanName), error });
  const content = parseSpanContent(kind, { ...getMessageFields(attributes, events), error });
  const instructions = attributes["gen_ai.system_instructions"];
  const parts = decodeJson(instructions);
  const system = parseSystemPrompt({ system: Array.isArray(parts) ? parts : instructions });
  return { ...content, input: [...system, ...(content.input ?? [])] };
}
