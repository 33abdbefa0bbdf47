import { computeDigest } from "../engine/digest.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import { DEFAULT_REPLY_TOKENS, estimateTokens } from "../engine/tokens.ts";
import type { AgentMessage } from "../engine/transcript.ts";
import type { Chat, ChatRequest, SentTrace } from "../providers/types.ts";
import type { EndpointCall } from "./types.ts";

/** The form in which the store holds a model's response. */
export interface ModelResponse {
  message: AgentMessage;
  model?: string;
  /** Set until the calls of the trace have been added to `message`. It is never stored. */
  trace?: SentTrace;
}

export function createChatCall(endpoint: Endpoint, request: ChatRequest): EndpointCall<Chat, ModelResponse> {
  const { system, messages, tools, schema, maxTokens = 0, cachePrefixLengths = [] } = request;
  const prefixes = cachePrefixLengths.map((length) => [schema, system?.slice(0, length)]);
  return {
    ...(prefixes.length > 0 && { promptCacheKey: computeDigest(prefixes[0]) }),
    estimatedUsage: {
      input_tokens: estimateTokens([system, messages, tools, schema]),
      output_tokens: Math.max(endpoint.max_tokens ?? 0, maxTokens) || DEFAULT_REPLY_TOKENS,
      // A cache miss is the most expensive outcome.
      ...(prefixes.length > 0 && { cache_write_tokens: estimateTokens(prefixes.at(-1)) }),
    },
    async send(chat, signal) {
      const { message, trace, ...metadata } = await chat(request, signal);
      return { ...metadata, response: { message, model: metadata.model, ...(trace && { trace }) } };
    },
  };
}
