import type { ModelResponse } from "../../calls/chat-call.ts";
import type { StoredResponses } from "../../calls/response-cache.ts";
import type { CacheKey } from "../../engine/cache-key.ts";
import type { Probe } from "../../engine/probe.ts";
import type { HookExchange, Transcript } from "../../engine/transcript.ts";
import { isSandboxMode } from "../../sandbox/protocol.ts";
import type { ProbeContext } from "../probe-context.ts";
import { type ConversationAgent, getConversationOptions, runConversations } from "./conversation-runner.ts";
import { MAX_SERVICE_ERROR_RETRIES, MissingTranscriptError, type TranscriptSource } from "./transcript-source.ts";

/** Replays the responses of another run and calls nothing. It copies them, so this run outlives that one's deletion. */
export function createStoredRunSource(stored: StoredResponses): TranscriptSource {
  async function readResponse<Value>(probe: Probe, { cache }: ProbeContext, key: CacheKey): Promise<Value> {
    const response = cache.getOrCopy(key, stored.findEntry(probe.id, key));
    if (!response) throw new MissingTranscriptError(`run ${stored.runId} holds no reply to this probe`);
    return (await response) as Value;
  }

  /** The stored run graded its last attempt at a probe, so that one is replayed. */
  function findLastRetryCount({ id }: Probe): number {
    for (let retryCount = MAX_SERVICE_ERROR_RETRIES; retryCount > 0; retryCount--) {
      const first = { conversationIndex: 0, turnIndex: 0, stepIndex: 0, retryCount };
      const kinds = ["agentResponse", "conversation"] as const;
      if (kinds.some((kind) => stored.findEntry(id, { kind, ...first }))) return retryCount;
    }
    return 0;
  }

  return {
    async getTranscripts(probe, context) {
      const { spec } = context.run;
      if (isSandboxMode(spec.tools)) {
        const abandoned = await readResponse<Transcript[]>(probe, context, { kind: "abandonedAttempt" });
        if (abandoned.length > 0) return abandoned;
      }
      const keepsHistory = spec.agent.session !== undefined;
      const agent: ConversationAgent = {
        getResponse: async (key) => (await readResponse<ModelResponse>(probe, context, key)).message,
        wrapConversation: (key, replay) => (keepsHistory ? readResponse<Transcript>(probe, context, key) : replay()),
      };
      return runConversations(probe, agent, getConversationOptions(probe, context, findLastRetryCount(probe)));
    },

    async getHookExchanges(probe, context) {
      if (probe.case.steps.length > 1) return readResponse<HookExchange[]>(probe, context, { kind: "hookCase" });
      return [await readResponse<HookExchange>(probe, context, { kind: "hookResponse" })];
    },
  };
}
