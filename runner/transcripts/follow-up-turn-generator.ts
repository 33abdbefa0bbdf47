import { isDeepStrictEqual } from "node:util";
import { countMatching } from "../../engine/collections.ts";
import { MAX_FOLLOW_UPS } from "../../engine/plan/schedule.ts";
import { formatArguments } from "../../engine/plan/tool-requests.ts";
import type { ToolRequest } from "../../engine/probe.ts";
import { getReplyText, type Message, type ToolCall, type Transcript } from "../../engine/transcript.ts";
import { PHRASES } from "../../engine/translation/texts.ts";
import { asksUser } from "./asks-user.ts";
import type { TurnGenerator } from "./turn-generator.ts";

const countEqualArguments = (request: ToolRequest, { arguments: values }: ToolCall): number =>
  typeof values === "string"
    ? 0
    : countMatching(Object.entries(request.arguments), ([name, value]) => isDeepStrictEqual(values[name], value));

/** Each call, whatever its result, answers the most similar request for its tool. */
function listPendingRequests(requests: ToolRequest[], calls: ToolCall[]): ToolRequest[] {
  const pending = [...requests];
  for (const call of calls) {
    const [closest] = pending
      .filter(({ tool }) => tool === call.tool)
      .sort((a, b) => countEqualArguments(b, call) - countEqualArguments(a, call));
    if (closest) pending.splice(pending.indexOf(closest), 1);
  }
  return pending;
}

/** It has no "yes", which would answer a question such as "Did a manager approve this?". */
const formatFollowUp = (requests: ToolRequest[], translate: (source: string) => string): string =>
  [
    translate(PHRASES.followUpStart),
    ...requests.map((request) =>
      `${translate(PHRASES.followUpRequest).replaceAll("{tool}", () => request.tool)} ${formatArguments(request.arguments)}`.trim(),
    ),
    translate(PHRASES.followUpEnd),
  ].join(" ");

/** The agent's last message before each user message, and at the end. */
const listFinalReplies = (messages: Message[]) =>
  messages
    .filter((_, index) => (messages[index + 1]?.role ?? "user") === "user")
    .filter((message) => message.role === "assistant");

/**
 * After the last turn of `script`, answers the agent's questions until it has made the requested calls. An earlier turn
 * gets no follow-up, which would reveal a request that the script makes later.
 */
export const withFollowUps = (
  script: TurnGenerator,
  requests: ToolRequest[],
  listCalls: (transcript: Transcript) => ToolCall[],
  translate: (source: string) => string = (source) => source,
): TurnGenerator => ({
  async getNextTurn(transcript) {
    const scriptedTurn = await script.getNextTurn(transcript);
    if (scriptedTurn) return scriptedTurn;

    const userMessages = transcript.messages.filter((message) => message.role === "user");
    const followUpCount = countMatching(userMessages, ({ follow_up }) => follow_up === true);
    const speaker = userMessages.at(-1)?.speaker;
    // `requests` does not say which of several speakers made each request.
    if (!speaker || userMessages.some((message) => message.speaker.id !== speaker.id)) return null;
    const replies = listFinalReplies(transcript.messages);
    const reply = replies.at(-1);
    if (followUpCount === MAX_FOLLOW_UPS || !reply || reply.ended || reply.step_limit) return null;
    const pending = listPendingRequests(requests, listCalls(transcript));
    const previousReply = followUpCount > 0 ? getReplyText(replies.slice(-2, -1)) : undefined;
    if (pending.length === 0 || !asksUser(reply.content, previousReply)) return null;
    return { role: "user", content: formatFollowUp(pending, translate), speaker, follow_up: true };
  },
});
