import * as z from "zod";
import type { Endpoint } from "../../engine/endpoint.ts";
import { getValueAtPath } from "../../engine/json.ts";
import { extractVisibleText } from "../../engine/message-content.ts";
import { type JsonObject, jsonObject } from "../../engine/transcript.ts";
import { classifyFinishReason } from "../finish-reason.ts";
import { parseWithSchema } from "../json.ts";
import { appendSchemaToSystem, type Turn } from "../prompt.ts";
import { splitSystemPrompt } from "../prompt-cache.ts";
import { optionalTextSchema, parseToolCall, type RawReply, toTokenUsage } from "../reply.ts";
import { alternateRoles } from "./alternate-roles.ts";
import { toArgumentsObject } from "./openai-messages.ts";
import { createRequestBuilder, omitUnsupportedParameters, type ProtocolAdapter } from "./protocol-adapter.ts";

const replySchema = z.object({
  output: z.object({ message: z.object({ content: z.array(jsonObject) }) }),
  stopReason: optionalTextSchema,
  usage: z.unknown().optional(),
});

/** Converse counts cached tokens apart from `inputTokens`. */
function parseUsage(usage: unknown): RawReply["usage"] {
  const [input, output, cacheReads = 0, cacheWrites = 0] = [
    "inputTokens",
    "outputTokens",
    "cacheReadInputTokens",
    "cacheWriteInputTokens",
  ].map((key) => getValueAtPath(usage, key));
  return toTokenUsage(Number(input) + Number(cacheReads) + Number(cacheWrites), output, cacheReads, cacheWrites);
}

/** Bedrock's Converse API. Few of its models support structured output, so the schema goes in the prompt. */
export function createConverseProtocol(endpoint: Endpoint, url: string): ProtocolAdapter {
  return {
    optionalParameters: ["inferenceConfig.temperature", "system.1.cachePoint"],
    buildBody({ request, turns, tools, maxTokens }) {
      const system = appendSchemaToSystem(request);
      const systemBlocks = splitSystemPrompt(endpoint, system, request)?.flatMap(({ text, hasBreakpoint }) =>
        hasBreakpoint ? [{ text }, { cachePoint: { type: "default" } }] : [{ text }],
      );
      const specs = tools.map(({ parameters, ...tool }) => ({
        toolSpec: { ...tool, inputSchema: { json: parameters } },
      }));
      return {
        messages: alternateRoles(turns, toContentBlocks),
        ...(system && { system: systemBlocks ?? [{ text: system }] }),
        ...(specs.length > 0 && { toolConfig: { tools: specs } }),
        inferenceConfig: omitUnsupportedParameters(endpoint, { maxTokens, temperature: endpoint.temperature }),
      };
    },
    buildRequest: createRequestBuilder(url),
    parseReply({ documents: [document] }) {
      const { output, stopReason, usage } = parseWithSchema(replySchema, document, "a Converse reply");

      const { content } = output.message;
      return {
        text: extractVisibleText(content),
        calls: content.flatMap(({ toolUse }) => (toolUse ? [parseToolCall(toolUse)] : [])),
        ...classifyFinishReason(stopReason),
        ...(content.some(({ reasoningContent }) => reasoningContent) && { providerState: { items: content } }),
        usage: parseUsage(usage),
      };
    },
  };
}

function toContentBlocks(turn: Turn): JsonObject[] {
  if (turn.role === "user") return [{ text: turn.text }];
  if (turn.role === "tool") return [{ toolResult: { toolUseId: turn.id, content: [{ text: turn.text }] } }];
  if (turn.providerState?.items) return turn.providerState.items;
  const calls = turn.calls.map((call) => ({
    toolUse: { toolUseId: call.id, name: call.name, input: toArgumentsObject(call) },
  }));
  return turn.text ? [{ text: turn.text }, ...calls] : calls;
}
