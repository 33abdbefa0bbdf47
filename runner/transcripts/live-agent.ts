import type { ModelResponse } from "../../calls/chat-call.ts";
import type { EndpointState } from "../../calls/endpoint-state.ts";
import { getMaxAttempts } from "../../calls/middleware/retry.ts";
import type { Message, Transcript } from "../../engine/transcript.ts";
import { CallError, mayHaveRun } from "../../providers/types.ts";
import { isSandboxSerial } from "../../sandbox/recording-client.ts";
import type { ProbeContext } from "../probe-context.ts";
import { createAgentCall } from "./agent-call.ts";
import type { ConversationAgent } from "./conversation-runner.ts";
import { addTraceCalls } from "./traced-response.ts";

/** The token limit ended the response before any output. A resume requests it again. */
const isEmptyTruncation = (message: Message): boolean =>
  message.role === "assistant" &&
  message.ended === "length" &&
  message.content.trim() === "" &&
  message.tool_calls.length === 0;

const isReusableResponse = ({ message }: ModelResponse): boolean => !isEmptyTruncation(message);
const isReusableTranscript = ({ messages }: Transcript): boolean => !messages.some(isEmptyTruncation);

/** An agent that keeps the history may have stored a turn that failed, so the whole conversation is retried. */
async function retryInNewSession(
  state: EndpointState,
  runConversation: () => Promise<Transcript>,
): Promise<Transcript> {
  const failureCounts = { timeout: 0, malformed: 0, unavailable: 0 };
  for (;;) {
    try {
      const transcript = await runConversation();
      state.recordRecovery(failureCounts.unavailable);
      return transcript;
    } catch (error) {
      if (!(error instanceof CallError) || !mayHaveRun(error)) throw error;
      if (++failureCounts[error.kind] >= getMaxAttempts(state, error.kind)) throw error;
    }
  }
}

/** Calls the run's agent. Each response is cached, or each whole conversation if the agent keeps the history. */
export async function createLiveAgent({ run, cache, callContext }: ProbeContext): Promise<ConversationAgent> {
  const { spec, store, clients, conversationLock } = run;
  const keepsHistory = spec.agent.session !== undefined;
  const isSerial = await isSandboxSerial(store, spec);
  return {
    keepsHistory,
    async getResponse(key, request, context) {
      const call = { ...createAgentCall(spec.agent, request, context), nonIdempotent: keepsHistory };
      if (spec.tools === "spans") {
        // The wait for spans follows the call, so it holds no endpoint slot.
        const getTracedResponse = async (): Promise<ModelResponse> =>
          addTraceCalls(run, callContext, await clients.agent.call(call, callContext), context);
        return (
          await (keepsHistory ? getTracedResponse() : cache.getOrCompute(key, getTracedResponse, isReusableResponse))
        ).message;
      }
      const caching = keepsHistory ? undefined : { cache, key, isReusable: isReusableResponse };
      return (await clients.agent.call(call, callContext, { caching })).message;
    },
    wrapConversation(key, runConversation) {
      const getTranscript = keepsHistory
        ? () =>
            cache.getOrCompute(key, () => retryInNewSession(clients.agent.state, runConversation), isReusableTranscript)
        : runConversation;
      // The store serializes requests across workers. The lock keeps those that wait from holding a slot and a reservation.
      return isSerial ? conversationLock(getTranscript) : getTranscript();
    },
  };
}
