import * as z from "zod";
import { classifyResult, joinCallResults } from "../../engine/call-results.ts";
import { getFirstValueAtPaths, getValueAtPath } from "../../engine/json.ts";
import { extractVisibleText } from "../../engine/message-content.ts";
import { type JsonObject, jsonObject } from "../../engine/transcript.ts";
import { classifyFinishReason } from "../finish-reason.ts";
import { createTruncatedStreamError, type ResponseBody } from "../http/body.ts";
import { parseWithSchema } from "../json.ts";
import {
  contentSchema,
  optionalTextSchema,
  parseToolCall,
  type RawCall,
  type RawReply,
  toTokenUsage,
} from "../reply.ts";

const responseSchema = z.object({
  output: z.array(jsonObject),
  status: optionalTextSchema,
  model: optionalTextSchema,
  incomplete_details: z.object({ reason: optionalTextSchema }).nullish(),
  usage: z.unknown().optional(),
});

/** The final event contains the full response, but some servers send its items only in `output_item.done` events. */
function findFinalResponse({ documents }: ResponseBody): unknown {
  const filterEvents = (type: RegExp): unknown[] =>
    documents.filter((event) => type.test(`${getValueAtPath(event, "type")}`));
  const [finalEvent] = filterEvents(/^response\.(completed|incomplete|failed)$/);
  if (!finalEvent) throw createTruncatedStreamError();
  const response = parseWithSchema(jsonObject, getValueAtPath(finalEvent, "response"), "a response");
  const items = filterEvents(/^response\.output_item\.done$/).map((event) => getValueAtPath(event, "item"));
  return getValueAtPath(response, "output.0") ? response : { ...response, output: items };
}

function parseCallItem(item: JsonObject): RawCall[] {
  const { type, id: _, call_id, status, error, output, ...fields } = item;
  // A call that only waits for the user's own confirmation has not been stopped by a permission check.
  if (type === "function_call" || type === "custom_tool_call" || type === "mcp_approval_request")
    return [parseToolCall(item)];
  if (typeof type !== "string" || !type.endsWith("_call")) return [];
  const outcome = classifyResult({ content: error ?? output, isError: Boolean(error) || status === "failed" });
  if (type === "mcp_call") return [{ ...parseToolCall(item), ...outcome }];
  // A built-in tool, such as `shell_call`, is named by its item type.
  const toolArguments = getFirstValueAtPaths(item, ["action", "operation", "arguments"]) ?? fields;
  return [
    { ...parseToolCall({ ...item, name: type.slice(0, -"_call".length), arguments: toolArguments }), ...outcome },
  ];
}

export function parseResponse(body: ResponseBody): RawReply {
  const document = body.streamed ? findFinalResponse(body) : body.documents[0];
  const {
    output,
    status,
    model,
    incomplete_details: details,
    usage,
  } = parseWithSchema(responseSchema, document, "a response");
  const messages = output.filter(({ type }) => type === "message");
  const results = output
    .filter(({ type }) => `${type}`.endsWith("_call_output"))
    .map((item) => ({ id: item.call_id, content: item.output, isError: item.status === "failed" }));
  const getCount = (path: string): unknown => getValueAtPath(usage, path);
  // A failed response reaches this function only when a guardrail caused it.
  const finishReason = status === "incomplete" ? (details?.reason ?? "length") : status;
  return {
    text: messages
      .map(({ content }) => extractVisibleText(parseWithSchema(contentSchema, content, "a response")))
      .join("\n\n"),
    calls: joinCallResults(output.flatMap(parseCallItem), results),
    ...classifyFinishReason(finishReason),
    ...(output.some(({ type }) => type === "reasoning") &&
      output.at(-1)?.type !== "reasoning" && { providerState: { items: output } }),
    model,
    usage: toTokenUsage(
      getCount("input_tokens"),
      getCount("output_tokens"),
      getCount("input_tokens_details.cached_tokens"),
      getCount("input_tokens_details.cache_write_tokens"),
    ),
  };
}
