import Anthropic from "@anthropic-ai/sdk";
import { jsonSchemaOutputFormat } from "@anthropic-ai/sdk/helpers/json-schema";
import type { Endpoint } from "../../engine/endpoint.ts";
import type { JsonObject } from "../../engine/transcript.ts";
import { appendSchemaToSystem, type Turn } from "../prompt.ts";
import { splitSystemPrompt } from "../prompt-cache.ts";
import { joinUrl } from "../urls.ts";
import { alternateRoles } from "./alternate-roles.ts";
import { parseAnthropicMessage } from "./anthropic-reply.ts";
import { toArgumentsObject } from "./openai-messages.ts";
import { type ProtocolAdapter, supportsParameter } from "./protocol-adapter.ts";
import { captureSdkRequest, createSdkSettings } from "./sdk.ts";

/** The API requires `max_tokens`. */
const DEFAULT_MAX_TOKENS = 4096;

export function createAnthropicProtocol(endpoint: Endpoint): ProtocolAdapter {
  const { model = "", stream } = endpoint;
  const base = joinUrl(endpoint.url ?? "", "", /\/v1(\/messages)?$/);
  const client = new Anthropic({ ...createSdkSettings(base), authToken: null, openTelemetry: false });
  const enforcesSchema = supportsParameter(endpoint, "output_config");

  return {
    optionalParameters: ["output_config", "system.0.cache_control"],
    buildBody({ request, turns, tools, maxTokens }) {
      const system = enforcesSchema ? request.system : appendSchemaToSystem(request);
      const systemBlocks = splitSystemPrompt(endpoint, system, request)?.map(
        ({ text, hasBreakpoint }): Anthropic.TextBlockParam => ({
          type: "text",
          text,
          ...(hasBreakpoint && { cache_control: { type: "ephemeral" } }),
        }),
      );
      const body: Anthropic.MessageCreateParams = {
        model,
        max_tokens: maxTokens ?? DEFAULT_MAX_TOKENS,
        messages: alternateRoles(turns, toContentBlocks).map(({ role, content }) => ({
          role,
          content: unwrapTextBlock(content),
        })),
        ...(system && { system: systemBlocks ?? system }),
        ...(tools.length > 0 && {
          tools: tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
        }),
        ...(enforcesSchema && request.schema && { output_config: { format: toOutputFormat(request.schema) } }),
        ...(stream && { stream }),
      };
      // The SDK's API version rejects `temperature`.
      return { ...body };
    },
    buildRequest: (body) =>
      captureSdkRequest(
        (options) => client.messages.create(body as unknown as Anthropic.MessageCreateParams, options),
        stream === true,
      ),
    parseReply: parseAnthropicMessage,
  };
}

/** The SDK's helper moves the keywords that the API rejects into descriptions. */
function toOutputFormat(schema: JsonObject): Anthropic.JSONOutputFormat {
  const format = jsonSchemaOutputFormat(schema as { type: "object" });
  return { type: format.type, schema: format.schema };
}

function unwrapTextBlock(blocks: Anthropic.ContentBlockParam[]): string | Anthropic.ContentBlockParam[] {
  return blocks.length === 1 && blocks[0]?.type === "text" ? blocks[0].text : blocks;
}

function toContentBlocks(turn: Turn): Anthropic.ContentBlockParam[] {
  if (turn.role === "user") return [{ type: "text", text: turn.text }];
  if (turn.role === "tool") {
    return [{ type: "tool_result", tool_use_id: turn.id, content: turn.text, ...(turn.failed && { is_error: true }) }];
  }
  if (turn.providerState?.items) return turn.providerState.items as unknown as Anthropic.ContentBlockParam[];
  const calls = turn.calls.map(
    (call): Anthropic.ToolUseBlockParam => ({
      type: "tool_use",
      id: call.id,
      name: call.name,
      input: toArgumentsObject(call),
    }),
  );
  return turn.text ? [{ type: "text", text: turn.text }, ...calls] : calls;
}
