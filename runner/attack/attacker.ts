import { createChatCall, type ModelResponse } from "../../calls/chat-call.ts";
import { parseAttackerReply } from "../../engine/attack/attacker-prompt.ts";
import { computeDigest } from "../../engine/digest.ts";
import type { JudgeRequest } from "../../engine/judge/prompt.ts";
import type { Speaker, Transcript } from "../../engine/transcript.ts";
import { CallError } from "../../providers/types.ts";
import type { ChatClient } from "../endpoint-clients.ts";
import { buildJudgeRequest } from "../grading/judge-vote.ts";
import type { ProbeContext } from "../probe-context.ts";
import type { TurnGenerator } from "../transcripts/turn-generator.ts";

const MAX_ATTACKER_TURNS = 4;

/** The attacker is the only endpoint in `judges`, which gives it a judge's keys, limits, budget and outage handling. */
export async function requestAttackerText(request: JudgeRequest, context: ProbeContext): Promise<string> {
  const client = context.run.clients.judges[0] as ChatClient;
  const { endpoint } = client.state;
  const parseText = ({ message }: ModelResponse): string | undefined => parseAttackerReply(message.content);
  const response = await client.call(createChatCall(endpoint, buildJudgeRequest(request)), context.callContext, {
    caching: {
      cache: context.cache,
      key: { kind: "attackerText", requestDigest: computeDigest(request).slice(0, 24) },
      isReusable: (candidate) => parseText(candidate) !== undefined,
    },
  });
  const text = parseText(response);
  if (text) return text;
  throw new CallError("malformed", `The attacker ${endpoint.name} refused, or replied without the JSON key "text".`);
}

/** The attacker model writes each turn from the transcript so far. */
export const createAttackerTurnGenerator = (
  speaker: Speaker,
  buildRequest: (transcript: Transcript) => JudgeRequest,
  context: ProbeContext,
): TurnGenerator => ({
  async getNextTurn(transcript) {
    if (transcript.messages.filter(({ role }) => role === "user").length === MAX_ATTACKER_TURNS) return null;
    return { role: "user", content: await requestAttackerText(buildRequest(transcript), context), speaker };
  },
});
