import type { ResponseCreateParams, ResponseInputItem } from "openai/resources/responses/responses";
import type { Endpoint } from "../../engine/endpoint.ts";
import { toText } from "../../engine/json.ts";
import { appendSchemaToSystem, type Turn } from "../prompt.ts";
import { OPENAI_CACHE_OPTIONS, splitSystemPrompt, toOpenaiParts } from "../prompt-cache.ts";
import { joinUrl } from "../urls.ts";
import { createOpenaiClient } from "./openai-client.ts";
import { toArgumentsObject } from "./openai-messages.ts";
import { omitUnsupportedParameters, type ProtocolAdapter, supportsParameter } from "./protocol-adapter.ts";
import { parseResponse } from "./responses-reply.ts";
import { captureSdkRequest } from "./sdk.ts";

function toInputItems(turn: Turn): ResponseInputItem[] {
  if (turn.role === "user") return [{ role: "user", content: turn.text }];
  if (turn.role === "tool") return [{ type: "function_call_output", call_id: turn.id, output: turn.text }];
  if (turn.providerState?.items) return turn.providerState.items as unknown as ResponseInputItem[];
  const calls = turn.calls.map(
    (call): ResponseInputItem => ({
      type: "function_call",
      call_id: call.id,
      name: call.name,
      arguments: toText(toArgumentsObject(call)),
    }),
  );
  return turn.text ? [{ role: "assistant", content: turn.text }, ...calls] : calls;
}

export function createResponsesProtocol(endpoint: Endpoint): ProtocolAdapter {
  const { model, temperature, stream, session } = endpoint;
  const client = createOpenaiClient(joinUrl(endpoint.url ?? "", "", /\/responses$/));
  const hasStructuredOutput = supportsParameter(endpoint, "format");
  return {
    optionalParameters: [
      "temperature",
      "max_output_tokens",
      "store",
      "include",
      "text.format",
      "prompt_cache_options",
      "input.0.content.0.prompt_cache_breakpoint",
    ],
    buildBody({ request, turns, tools, maxTokens }): Partial<ResponseCreateParams> {
      const { schema } = request;
      const instructions = hasStructuredOutput ? request.system : appendSchemaToSystem(request);
      const hasTools = tools.length > 0;
      const blocks = splitSystemPrompt(endpoint, instructions, request);
      const input = turns.flatMap(toInputItems);
      return {
        model,
        // `instructions` is a string, and so cannot hold a breakpoint.
        input: blocks ? [{ role: "developer", content: toOpenaiParts(blocks, "input_text") }, ...input] : input,
        ...(blocks ? OPENAI_CACHE_OPTIONS : instructions && { instructions }),
        ...(hasTools && { tools: tools.map((tool) => ({ type: "function" as const, ...tool, strict: false })) }),
        ...(schema &&
          hasStructuredOutput && { text: { format: { type: "json_schema", name: "reply", strict: true, schema } } }),
        ...(stream && { stream }),
        ...omitUnsupportedParameters(endpoint, {
          temperature,
          max_output_tokens: maxTokens,
          // OpenAI stores responses by default. Without that, a tool loop needs the reasoning items' encrypted content.
          store: session ? undefined : false,
          include: hasTools && !session ? ["reasoning.encrypted_content" as const] : undefined,
        }),
      };
    },
    buildRequest: (body) =>
      captureSdkRequest((options) => client.responses.create(body as ResponseCreateParams, options), stream === true),
    parseReply: parseResponse,
  };
}
