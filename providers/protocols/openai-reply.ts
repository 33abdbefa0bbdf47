import * as z from "zod";
import { getFirstValueAtPaths, getValueAtPath, toText } from "../../engine/json.ts";
import { extractVisibleText } from "../../engine/message-content.ts";
import type { TokenUsage } from "../../engine/tokens.ts";
import type { JsonObject, ProviderState } from "../../engine/transcript.ts";
import { classifyFinishReason } from "../finish-reason.ts";
import { createTruncatedStreamError, type ResponseBody } from "../http/body.ts";
import { parseWithSchema } from "../json.ts";
import { contentSchema, optionalTextSchema, parseToolCall, type RawReply, toTokenUsage } from "../reply.ts";
import { CallError } from "../types.ts";

const messageSchema = z.looseObject({
  content: contentSchema,
  refusal: optionalTextSchema,
  tool_calls: z.array(z.unknown()).nullish(),
  function_call: z.unknown().optional(),
});
type Message = z.infer<typeof messageSchema>;

const choiceSchema = z.object({
  message: messageSchema.nullish(),
  delta: messageSchema.nullish(),
  finish_reason: optionalTextSchema,
});
const sharedFields = { model: optionalTextSchema, usage: z.unknown().optional() };
const completionSchema = z.object({ choices: z.tuple([choiceSchema], z.unknown()), ...sharedFields });
const chunkSchema = z.object({ choices: z.array(choiceSchema).nullish(), ...sharedFields });

const MESSAGE_STATE_KEYS = [
  "reasoning_content",
  "reasoning",
  "reasoning_details",
  "thinking_blocks",
  "extra_content",
  "provider_specific_fields",
];
const CALL_STATE_KEYS = ["extra_content", "provider_specific_fields", "thought_signature"];

/** Collects the values of `keys` from a message or call, or from its stream deltas. Strings and lists are concatenated. */
function collectFields(sources: unknown[], keys: string[]): JsonObject {
  const entries = keys.flatMap((key) => {
    const values = sources.flatMap((source) => getFirstValueAtPaths(source, [key]) ?? []);
    if (values.length === 0) return [];
    if (values.every((value) => typeof value === "string")) return [[key, values.join("")]];
    return [
      [
        key,
        sources.some((source) => Array.isArray(getValueAtPath(source, key))) ? values : Object.assign({}, ...values),
      ],
    ];
  });
  return Object.fromEntries(entries);
}

function getProviderState(message: Message | null | undefined): ProviderState {
  // Models with inline reasoning need their own `<think>` blocks back.
  const hasInlineReasoning =
    extractVisibleText(message?.content).includes("</think>") && listToolCalls(message).length > 0;
  const fields = {
    ...collectFields([message], MESSAGE_STATE_KEYS),
    ...(hasInlineReasoning && { content: message?.content }),
  };
  const call_fields = listToolCalls(message).map((call) => collectFields([call], CALL_STATE_KEYS));
  const hasKeys = (value: JsonObject): boolean => Object.keys(value).length > 0;
  return { ...(hasKeys(fields) && { fields }), ...(call_fields.some(hasKeys) && { call_fields }) };
}

export function parseCompletion(body: ResponseBody): RawReply {
  const { choices, model, usage } = body.streamed
    ? joinStreamEvents(body)
    : parseWithSchema(completionSchema, body.documents[0], "a chat completion");
  const [{ message, finish_reason: reason }] = choices;
  const finish = classifyFinishReason(reason);
  // Gemini omits the message when a guardrail ends the reply.
  if (!message && !finish.ended && !finish.failure)
    throw new CallError("malformed", "its response is not a chat completion: it has no message");
  return {
    text: [extractVisibleText(message?.content), message?.refusal].filter(Boolean).join("\n"),
    calls: listToolCalls(message).map((call) => parseToolCall(call)),
    ...finish,
    providerState: getProviderState(message),
    model,
    usage: parseUsage(usage),
  };
}

/** `function_call` is the older form, which some servers send beside the newer. */
function listToolCalls(message: Message | null | undefined): unknown[] {
  if (message?.tool_calls?.length) return message.tool_calls;
  return message?.function_call ? [{ function: message.function_call }] : [];
}

function parseUsage(usage: unknown): TokenUsage | undefined {
  const getField = (path: string): unknown => getValueAtPath(usage, path);
  const reported = toTokenUsage(
    getField("prompt_tokens"),
    getField("completion_tokens"),
    getField("prompt_tokens_details.cached_tokens"),
    getField("prompt_tokens_details.cache_write_tokens"),
  );
  if (!reported) return undefined;
  // Gemini bills its thinking as output, but counts it only in the total.
  const rest = Number(getField("total_tokens")) - reported.input_tokens;
  return rest > reported.output_tokens ? { ...reported, output_tokens: rest } : reported;
}

interface PartialCall {
  id: unknown;
  name: unknown;
  arguments: string;
}

function joinStreamEvents({ documents, done }: ResponseBody): z.infer<typeof completionSchema> {
  const chunks = documents
    .filter((document) => typeof document !== "string" || /^\s*\{/.test(document))
    .map((document) => parseWithSchema(chunkSchema, document, "a chat completion stream"));
  const choices = chunks.flatMap((chunk) => chunk.choices?.[0] ?? []);
  const reason = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
  if (choices.length === 0 || !(reason || done)) throw createTruncatedStreamError();
  const deltas = choices
    .map((choice) => choice.delta ?? choice.message)
    .filter((delta) => delta !== null && delta !== undefined);
  const message = {
    ...collectFields(deltas, MESSAGE_STATE_KEYS),
    content: deltas.map((delta) => extractVisibleText(delta.content)).join(""),
    refusal: deltas.map((delta) => delta.refusal ?? "").join(""),
    tool_calls: joinCallDeltas(deltas.flatMap(listToolCalls)),
  };
  return {
    choices: [{ message, finish_reason: reason }],
    model: chunks.findLast((chunk) => chunk.model)?.model,
    usage: chunks.findLast((chunk) => chunk.usage)?.usage,
  };
}

function joinCallDeltas(chunks: unknown[]): PartialCall[] {
  const calls: PartialCall[] = [];
  const openCalls = new Map<unknown, PartialCall>();
  for (const chunk of chunks) {
    const [index, id, name] = [
      getValueAtPath(chunk, "index"),
      getValueAtPath(chunk, "id"),
      getFirstValueAtPaths(chunk, ["function.name", "name"]),
    ];
    let call = openCalls.get(index);
    // Some servers give every call the same index, or none; then a new id or name starts the next call.
    if (!call || (name && call.name && (name !== call.name || (id ? id !== call.id : /\}\s*$/.test(call.arguments))))) {
      call = { id, name, arguments: "" };
      calls.push(call);
      openCalls.set(index, call);
    }
    Object.assign(call, collectFields([chunk], CALL_STATE_KEYS));
    call.id ||= id;
    call.name ||= name;
    call.arguments += toText(getFirstValueAtPaths(chunk, ["function.arguments", "arguments", "args", "input"]));
  }
  return calls;
}
