import type { Endpoint, Secrets } from "../../engine/endpoint.ts";
import { getProtocol, PROTOCOL_LOADERS } from "../connect.ts";
import { createErrorBoundary } from "../error-boundary.ts";
import { createAuthenticatedPost } from "../http/authenticated-post.ts";
import { createHttpChat } from "../http/chat.ts";
import { withIdentity } from "../identity.ts";
import { buildPrompt } from "../prompt.ts";
import type { ChatRequest } from "../types.ts";
import { createAnthropicBatchProtocol } from "./anthropic.ts";
import { createOpenaiBatchProtocol } from "./openai.ts";
import type { BatchApi } from "./types.ts";

/** A result file holds the responses of a whole batch. */
const MAX_RESULT_BYTES = 256 * 2 ** 20;

/** Makes no request. The bodies are built and read by the adapter of direct calls, so the verdicts are the same. */
export async function connectBatch(configured: Endpoint, secrets: Secrets, signal: AbortSignal): Promise<BatchApi> {
  const endpoint = { ...configured, stream: false, max_reply_bytes: MAX_RESULT_BYTES };
  const name = getProtocol(endpoint);
  if (name === "module") throw new Error(`Endpoint ${endpoint.name} is a module, which has no batch API.`);
  const { scrubber, runScrubbed } = createErrorBoundary(endpoint, secrets);
  const adapter = await (await PROTOCOL_LOADERS[name]())(endpoint);
  const post = await runScrubbed(() => createAuthenticatedPost(endpoint, secrets, scrubber));
  const emptyPrompt = buildPrompt({ system: null, messages: [], tools: [], session: "" }, endpoint);
  const { headers } = await adapter.buildRequest(await adapter.buildBody(emptyPrompt), emptyPrompt);
  const transport = { post, scrubber, headers, signal };
  const protocol =
    name === "anthropic"
      ? createAnthropicBatchProtocol(endpoint, transport)
      : createOpenaiBatchProtocol(endpoint, transport, name === "responses" ? "/v1/responses" : "/v1/chat/completions");
  const buildBody = async (request: ChatRequest) =>
    withIdentity(await adapter.buildBody(buildPrompt(request, endpoint)), endpoint, request);

  return {
    submit: (intent, requests, beforeCreate) =>
      runScrubbed(async () => protocol.submit(intent, await Promise.all(requests.map(buildBody)), beforeCreate)),
    find: (intent, knownIds) => runScrubbed(() => protocol.find(intent, knownIds)),
    getStatus: (providerId) => runScrubbed(() => protocol.getStatus(providerId)),
    cancel: (providerId) => runScrubbed(() => protocol.cancel(providerId)),
    deleteData: (intent, providerId) => runScrubbed(() => protocol.deleteData(intent, providerId)),
    parseReply: (request, body) =>
      runScrubbed(async () => {
        const response = { status: 200, getHeader: () => undefined, text: JSON.stringify(body ?? null) };
        const chat = await createHttpChat(endpoint, adapter, secrets, scrubber, () => async () => response);
        return scrubber.scrubReply(await chat(request, signal));
      }),
  };
}
