import type { ChatCompletionCreateParams } from "openai/resources/chat/completions";
import type { Endpoint } from "../../engine/endpoint.ts";
import { REASONING_WITH_TOOLS } from "../http/classify-error.ts";
import type { HttpRequest } from "../http/transport.ts";
import { appendSchemaToSystem } from "../prompt.ts";
import { OPENAI_CACHE_OPTIONS, splitSystemPrompt, toOpenaiParts } from "../prompt-cache.ts";
import { joinUrl } from "../urls.ts";
import { createOpenaiClient } from "./openai-client.ts";
import { toChatMessages, toChatTools } from "./openai-messages.ts";
import { parseCompletion } from "./openai-reply.ts";
import { omitUnsupportedParameters, type ProtocolAdapter, supportsParameter } from "./protocol-adapter.ts";
import { captureSdkRequest } from "./sdk.ts";

const AZURE_API_VERSION = "2024-10-21";
/** Gemini refuses an earlier call that lacks its thought signature. This is Google's value for a replayed history. */
const UNSIGNED_CALL = { extra_content: { google: { thought_signature: "skip_thought_signature_validator" } } };

export function createChatCompletionsProtocol(endpoint: Endpoint): ProtocolAdapter {
  const { provider, model, temperature, seed, stream } = endpoint;
  const client = createOpenaiClient(provider === "azure" ? buildAzureBaseUrl(endpoint) : (endpoint.url ?? ""));
  // OpenAI has deprecated `max_tokens`, while many other servers accept only that name.
  const maxTokenParameters = ["max_tokens", "max_completion_tokens"];
  if (provider === "openai" || provider === "azure") maxTokenParameters.reverse();
  const maxTokenParameter = maxTokenParameters.find((name) => supportsParameter(endpoint, name));
  // Only the body differs between requests, and the SDK takes longer to build one than the transport to send it.
  let firstRequest: HttpRequest | undefined;
  const enforcesSchema = supportsParameter(endpoint, "response_format");

  return {
    optionalParameters: [
      "temperature",
      "seed",
      ...maxTokenParameters,
      "response_format",
      "stream_options",
      "prompt_cache_options",
      "messages.0.content.0.prompt_cache_breakpoint",
    ],
    buildBody({ request, turns, tools, maxTokens }): Partial<ChatCompletionCreateParams> {
      const { schema } = request;
      const system = enforcesSchema ? request.system : appendSchemaToSystem(request);
      const blocks = splitSystemPrompt(endpoint, system, request);
      const messages = toChatMessages(system, turns, provider === "gemini" ? UNSIGNED_CALL : {});
      return {
        model,
        messages: blocks ? messages.with(0, { role: "system", content: toOpenaiParts(blocks, "text") }) : messages,
        ...(blocks && OPENAI_CACHE_OPTIONS),
        ...(tools.length > 0 && { tools: toChatTools(tools) }),
        ...(tools.length > 0 && !supportsParameter(endpoint, REASONING_WITH_TOOLS) && { reasoning_effort: "none" }),
        ...(maxTokenParameter && { [maxTokenParameter]: maxTokens }),
        ...(stream && { stream }),
        ...omitUnsupportedParameters(endpoint, {
          temperature,
          seed,
          stream_options: stream ? { include_usage: true } : undefined,
          response_format: schema && {
            type: "json_schema" as const,
            json_schema: { name: "reply", strict: true, schema },
          },
        }),
      };
    },
    async buildRequest(body) {
      firstRequest ??= await captureSdkRequest(
        (options) => client.chat.completions.create(body as unknown as ChatCompletionCreateParams, options),
        stream === true,
      );
      return { ...firstRequest, body: JSON.stringify(body) };
    },
    parseReply: parseCompletion,
  };
}

/** Takes a resource's URL, a deployment's URL as the portal shows it, or the base of the v1 API. */
function buildAzureBaseUrl({ url = "", model = "", api_version }: Endpoint): string {
  const { pathname } = new URL(url);
  if (pathname.endsWith("/v1")) return url;
  const deployment = `/openai/deployments/${encodeURIComponent(model)}`;
  const base = new URL(pathname.includes("/deployments/") ? url : joinUrl(url, deployment, /\/openai$/));
  base.searchParams.set("api-version", api_version ?? base.searchParams.get("api-version") ?? AZURE_API_VERSION);
  return base.href;
}
