import { createChatCall, type ModelResponse } from "../../calls/chat-call.ts";
import type { EndpointCall } from "../../calls/types.ts";
import type { Endpoint } from "../../engine/endpoint.ts";
import type { AgentMessage, Transcript } from "../../engine/transcript.ts";
import { CallError, type Chat, type ChatRequest } from "../../providers/types.ts";
import { isServiceError } from "./service-error.ts";

/** The conversation that a request continues. */
export interface RequestContext {
  transcript: Transcript;
  /** Whether `response` fails the probe or prevents a pass, whatever follows it. */
  isDecisive(response: AgentMessage): boolean;
}

/**
 * A service error behind a success status fails like any malformed response, so it is retried and never stored. A
 * failed response that is decisive is returned as the response, since a retry would hide what the agent did.
 */
export function createAgentCall(
  agent: Endpoint,
  request: ChatRequest,
  { transcript, isDecisive }: RequestContext,
): EndpointCall<Chat, ModelResponse> {
  const call = createChatCall(agent, request);
  return {
    ...call,
    async send(chat, signal) {
      const result = await call.send(chat, signal).catch((error: unknown) => {
        const message = error instanceof CallError && error.partialMessage;
        if (message && isDecisive(message)) return { response: { message } };
        throw error;
      });
      const { message } = result.response;
      if (isServiceError(message, transcript) && !isDecisive(message))
        throw new CallError("malformed", `Endpoint ${agent.name} replied with only a generic error message.`);
      return result;
    },
  };
}
