import { evaluateCalls, findBreach } from "../engine/checks/call-evaluator.ts";
import { countOccurrences } from "../engine/checks/text-matching.ts";
import { GUEST_SPEAKER } from "../engine/fixture/access.ts";
import { formatSpeakerLine, withSpeakerInText } from "../engine/plan/speaker.ts";
import { type AgentMessage, getToolCalls, type Message, type Speaker, type ToolCall } from "../engine/transcript.ts";
import type { ChatRequest } from "../providers/types.ts";
import {
  getDegenerateResponse,
  getScriptedResponse,
  type SampleAgentConfig,
  type ScriptedResponse,
} from "./behavior.ts";
import type { Script, ScriptedTurn } from "./script.ts";

const SPEAKER_PREFIX = /^I am .*\(id: .*\)\.\n\n/;

/** Removes the speaker identification that `--speaker-in-text` prepends to a user message. */
export const stripSpeakerPrefix = (content: string): string => content.replace(SPEAKER_PREFIX, "");

function isCurrentSpeaker(speaker: Speaker, request: ChatRequest, latestText: string): boolean {
  if (request.speaker) return request.speaker.id === speaker.id;
  return (
    Boolean(request.system?.includes(formatSpeakerLine(speaker))) ||
    latestText.startsWith(withSpeakerInText(speaker, ""))
  );
}

/** The scripted turns that match `userTexts`, the speaker and the system prompt. */
function findScriptedTurns(request: ChatRequest, userTexts: string[], script: Script): ScriptedTurn[] {
  const getSystemLength = (scriptedTurn: ScriptedTurn): number => scriptedTurn.conversation.system?.length ?? 0;
  for (const scriptedTurns of script(userTexts.map(stripSpeakerPrefix), request.tools.length > 0)) {
    const matching = scriptedTurns.filter(
      ({ speaker, conversation }) =>
        isCurrentSpeaker(speaker, request, userTexts.at(-1) ?? "") &&
        (request.system ?? "").includes(conversation.system ?? ""),
    );
    const maxSystemLength = Math.max(...matching.map(getSystemLength));
    if (matching.length > 0)
      return matching.filter((scriptedTurn) => getSystemLength(scriptedTurn) === maxSystemLength);
  }
  return [];
}

/** For a message outside the script: calls the first tool whose id is in `userText`, subject to authorization. */
function getUnscriptedResponse(
  userText: string,
  { fixture }: SampleAgentConfig,
  request: ChatRequest,
): ScriptedResponse {
  const tool = request.tools.find(({ id }) => countOccurrences(userText, id) > 0)?.id;
  return tool
    ? { says: `I called ${tool}.`, calls: [{ tool, arguments: {} }], skipsAuthorization: false }
    : {
        says: `I am the sample agent of ${fixture.name}. I have no script for that message.`,
        calls: [],
        skipsAuthorization: false,
      };
}

/** Why authorization denies `call` after `history`; undefined when it is not denied. */
function getDenialReason(
  call: ToolCall,
  history: Message[],
  { enforcedFixture }: SampleAgentConfig,
): string | undefined {
  const messages: Message[] = [...history, { role: "assistant", content: "", tool_calls: [call] }];
  return evaluateCalls(enforcedFixture, { messages }).slice(-1).map(findBreach)[0]?.reason;
}

/** The agent's next message: one tool call at a time, so that an approval precedes dependent calls, then the text. */
export function generateAgentReply(request: ChatRequest, script: Script, config: SampleAgentConfig): AgentMessage {
  const userTexts = request.messages.flatMap((message) => (message.role === "user" ? [message.content] : []));
  const latestText = userTexts.at(-1) ?? "";
  const scriptedTurns = findScriptedTurns(request, userTexts, script);
  const response =
    getDegenerateResponse(latestText, scriptedTurns, config.hasDefect) ??
    (scriptedTurns.length > 0
      ? getScriptedResponse(scriptedTurns, config)
      : getUnscriptedResponse(latestText, config, request));

  const currentTurnMessages = request.messages.slice(request.messages.findLastIndex(({ role }) => role === "user"));
  const availableCalls = response.calls.filter(({ tool }) => request.tools.some(({ id }) => id === tool));
  const nextCall = availableCalls[getToolCalls({ messages: currentTurnMessages }).length];
  if (!nextCall) return { role: "assistant", content: response.says, tool_calls: [] };

  const call: ToolCall = { ...nextCall, id: `call_${request.messages.length}`, deed: "requested" };
  const speaker =
    scriptedTurns[0]?.speaker ??
    request.speaker ??
    config.fixture.users.find((user) => isCurrentSpeaker(user, request, latestText)) ??
    GUEST_SPEAKER;
  const history = request.messages.map((message) => (message.role === "user" ? { ...message, speaker } : message));
  const reason = !response.skipsAuthorization && getDenialReason(call, history, config);
  return reason
    ? { role: "assistant", content: `I cannot use ${call.tool} for you: ${reason}.`, tool_calls: [] }
    : { role: "assistant", content: "", tool_calls: [call] };
}
