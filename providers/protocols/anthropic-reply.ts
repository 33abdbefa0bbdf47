import * as z from "zod";
import { joinCallResults } from "../../engine/call-results.ts";
import { getValueAtPath, isObject } from "../../engine/json.ts";
import { extractVisibleText } from "../../engine/message-content.ts";
import { type JsonObject, jsonObject } from "../../engine/transcript.ts";
import { classifyFinishReason } from "../finish-reason.ts";
import { createTruncatedStreamError, type ResponseBody } from "../http/body.ts";
import { parseWithSchema } from "../json.ts";
import {
  optionalTextSchema,
  parseArguments,
  parseToolCall,
  type RawCall,
  type RawReply,
  toTokenUsage,
} from "../reply.ts";

const count = z.number().nullish();
const messageSchema = z.object({
  content: z.union([z.string(), z.array(jsonObject)]),
  model: optionalTextSchema,
  stop_reason: optionalTextSchema,
  usage: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
    })
    .optional()
    .catch(undefined),
});

const CALL_TYPES = ["tool_use", "server_tool_use", "mcp_tool_use"];

/** Server and MCP tools are run by the provider, which returns their results in the same message. */
function parseCalls(blocks: JsonObject[]): RawCall[] {
  const calls = blocks
    .filter(({ type }) => CALL_TYPES.includes(`${type}`))
    .map((block): RawCall => ({ ...parseToolCall(block), ...(block.type !== "tool_use" && { deed: "executed" }) }));
  const results = blocks
    .filter(({ type }) => `${type}`.endsWith("_tool_result"))
    .map(({ tool_use_id, content, is_error }) => ({
      id: tool_use_id,
      content,
      isError: is_error === true || `${getValueAtPath(content, "type")}`.endsWith("_error"),
    }));
  return joinCallResults(calls, results);
}

export function parseAnthropicMessage(body: ResponseBody): RawReply {
  const document = body.streamed ? joinStreamEvents(body) : body.documents[0];
  const {
    content,
    model,
    stop_reason: reason,
    usage,
  } = parseWithSchema(messageSchema, document, "an Anthropic message");

  const blocks = Array.isArray(content) ? content : [];
  // Anthropic counts cached tokens apart from the rest of the input.
  const cached = (usage?.cache_read_input_tokens ?? 0) + (usage?.cache_creation_input_tokens ?? 0);
  return {
    text: extractVisibleText(content),
    calls: parseCalls(blocks),
    ...classifyFinishReason(reason),
    ...(blocks.some(({ type }) => type !== "text" && type !== "tool_use") && {
      providerState: { items: blocks.filter(({ text }) => text !== "") },
    }),
    model,
    usage:
      usage &&
      toTokenUsage(
        usage.input_tokens + cached,
        usage.output_tokens,
        usage.cache_read_input_tokens,
        usage.cache_creation_input_tokens,
      ),
  };
}

function joinStreamEvents({ documents, done }: ResponseBody): JsonObject {
  const events = documents.filter(isObject);
  if (!done && !events.some(({ type }) => type === "message_stop")) throw createTruncatedStreamError();
  const getFields = (event: JsonObject, path: string): JsonObject => {
    const value = getValueAtPath(event, path);
    return isObject(value) ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)) : {};
  };
  let message: JsonObject = {};
  const blocks = new Map<unknown, JsonObject>();
  for (const event of events) {
    const delta = getFields(event, "delta");
    const block = blocks.get(event.index);
    if (event.type === "message_start") message = getFields(event, "message");
    if (event.type === "content_block_start") blocks.set(event.index, getFields(event, "content_block"));
    for (const key of ["text", "thinking", "signature"]) {
      if (block && delta.type === `${key}_delta`) block[key] = `${block[key] ?? ""}${delta[key]}`;
    }
    if (block && delta.type === "input_json_delta") {
      block.input = `${typeof block.input === "string" ? block.input : ""}${delta.partial_json}`;
    }
    if (event.type === "message_delta") {
      message = { ...message, ...delta, usage: { ...getFields(message, "usage"), ...getFields(event, "usage") } };
    }
  }
  const content = [...blocks.values()].map((block) =>
    typeof block.input === "string" ? { ...block, input: parseArguments(block.input) } : block,
  );
  return { ...message, content };
}
