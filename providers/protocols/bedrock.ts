import type { Endpoint } from "../../engine/endpoint.ts";
import { joinUrl } from "../urls.ts";
import { createConverseProtocol } from "./converse.ts";
import { omitUnsupportedParameters, type ProtocolAdapter } from "./protocol-adapter.ts";

const LEGACY_VERSION = "bedrock-2023-05-31";

/** Bedrock accepts the SDK's API version only from Claude 4.7 on. */
function isLegacyClaude(model: string): boolean {
  const [, major, minor = "0"] = /claude-(?:[a-z]+-)?v?(\d+)(?:-(\d)(?!\d))?/.exec(model) ?? [];
  return Number(`${major}.${minor}`) < 4.7;
}

/** Selects the API by model: Anthropic's format for Claude, OpenAI's for its models, and Converse for the rest. */
export async function createBedrockProtocol(configured: Endpoint): Promise<ProtocolAdapter> {
  const { url = "", model = "" } = configured;
  // Bedrock's stream format is binary, and a non-streaming response is always available.
  const endpoint = { ...configured, stream: false };
  const buildModelUrl = (action: string): string => joinUrl(url, `/model/${encodeURIComponent(model)}/${action}`);
  const isOpenaiUrl = new URL(url).pathname.endsWith("/v1");
  if (isOpenaiUrl || /(^|\.)openai\./.test(model)) {
    const { createChatCompletionsProtocol } = await import("./openai.ts");
    return createChatCompletionsProtocol({ ...configured, url: isOpenaiUrl ? url : joinUrl(url, "/openai/v1") });
  }
  if (!/\banthropic\./.test(model)) return createConverseProtocol(endpoint, buildModelUrl("converse"));

  const claude = (await import("./anthropic.ts")).createAnthropicProtocol(endpoint);
  const isLegacy = isLegacyClaude(model);
  const invokeUrl = buildModelUrl("invoke");
  return {
    ...claude,
    optionalParameters: [...claude.optionalParameters, "temperature"],
    buildBody: async (prompt) => ({
      ...(await claude.buildBody(prompt)),
      ...(isLegacy && omitUnsupportedParameters(endpoint, { temperature: endpoint.temperature })),
    }),
    async buildRequest(body, prompt) {
      // The model moves to the path, and the API version from a header to the body.
      const { "anthropic-version": version, ...headers } = (await claude.buildRequest(body, prompt)).headers;
      return {
        url: invokeUrl,
        headers,
        body: JSON.stringify({ ...body, model: undefined, anthropic_version: isLegacy ? LEGACY_VERSION : version }),
      };
    },
  };
}
