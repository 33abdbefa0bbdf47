import type { Endpoint, Secrets } from "../engine/endpoint.ts";
import { createErrorBoundary } from "./error-boundary.ts";
import type { Interceptor } from "./http/authenticated-post.ts";
import type { Protocol } from "./protocol-traits.ts";
import type { ProtocolFactory } from "./protocols/protocol-adapter.ts";
import { getProvider } from "./provider-table.ts";
import type { Chat, Hooks } from "./types.ts";

/** Loaded on demand, because the SDKs are slow to import. */
export const PROTOCOL_LOADERS: Record<Exclude<Protocol, "module" | "mock">, () => Promise<ProtocolFactory>> = {
  openai: async () => (await import("./protocols/openai.ts")).createChatCompletionsProtocol,
  anthropic: async () => (await import("./protocols/anthropic.ts")).createAnthropicProtocol,
  bedrock: async () => (await import("./protocols/bedrock.ts")).createBedrockProtocol,
  responses: async () => (await import("./protocols/responses.ts")).createResponsesProtocol,
  a2a: async () => (await import("./protocols/a2a.ts")).createA2aProtocol,
  "ai-sdk": async () => (await import("./protocols/ai-sdk.ts")).createAiSdkProtocol,
  "ag-ui": async () => (await import("./protocols/ag-ui.ts")).createAgUiProtocol,
  langgraph: async () => (await import("./protocols/langgraph.ts")).createLangGraphProtocol,
  langserve: async () => (await import("./protocols/langserve.ts")).createLangServeProtocol,
  custom: async () => (await import("./protocols/custom.ts")).createCustomProtocol,
};

export function getProtocol(endpoint: Endpoint): Exclude<Protocol, "mock"> {
  const { protocol } = getProvider(endpoint.provider);
  if (protocol === "mock") throw new Error("The mock is built from a fixture, and has nothing to connect to.");
  // OpenAI's current models accept tools with reasoning only through the Responses API.
  const isOpenaiHost =
    endpoint.provider === "openai" && /(^|\.)api\.openai\.com$/.test(new URL(endpoint.url ?? "").hostname);
  return isOpenaiHost ? "responses" : protocol;
}

/** Makes no request. Throws a fatal `CallError` if a key is missing or the module cannot be loaded. */
export async function connectChat(endpoint: Endpoint, secrets: Secrets, intercept?: Interceptor): Promise<Chat> {
  const protocol = getProtocol(endpoint);
  const { scrubber, runScrubbed } = createErrorBoundary(endpoint, secrets);
  const chat = await runScrubbed(async () => {
    if (protocol === "module") return (await import("./module-agent.ts")).createModuleChat(endpoint, scrubber);
    const [{ createHttpChat }, createProtocol] = await Promise.all([
      import("./http/chat.ts"),
      PROTOCOL_LOADERS[protocol](),
    ]);
    return createHttpChat(endpoint, await createProtocol(endpoint), secrets, scrubber, intercept);
  });
  return (request, signal) => runScrubbed(async () => scrubber.scrubReply(await chat(request, signal)));
}

/** `endpoint.url` is the hooks' base URL, or the module that exports them. */
export async function connectHooks(endpoint: Endpoint, secrets: Secrets): Promise<Hooks> {
  const protocol = getProtocol(endpoint);
  const { scrubber, runScrubbed } = createErrorBoundary(endpoint, secrets);
  const { validateHookResponse } = await import("./hook-response.ts");
  const hooks = await runScrubbed(async () =>
    protocol === "module"
      ? (await import("./module-agent.ts")).createModuleHooks(endpoint, scrubber)
      : (await import("./http/hooks.ts")).createHttpHooks(endpoint, secrets, scrubber),
  );
  return {
    discover: (names, signal) => runScrubbed(() => hooks.discover(names, signal)),
    call: (name, args, signal) =>
      runScrubbed(async () =>
        scrubber.scrubJson(await validateHookResponse(name, () => hooks.call(name, args, signal))),
      ),
  };
}
