import type { CaseFile } from "../engine/judge/case-file.ts";
import { parseJson } from "../engine/text.ts";
import type { ChatRequest } from "../providers/types.ts";
import { stripSpeakerPrefix } from "./agent.ts";
import {
  DEFAULT_REPLY,
  getExampleReply,
  getGoodReply,
  isLastTurn,
  type Reply,
  type Script,
  type ScriptedTurn,
} from "./script.ts";

export type JudgeKind = "scripted" | "lenient";

interface CaseTurn {
  name: string;
  userText: string;
  reply: string;
  calledTools: unknown[];
}

function listCaseTurns({ messages }: CaseFile["conversations"][number]): CaseTurn[] {
  const turns: CaseTurn[] = [];
  for (const message of messages) {
    if (message.from === "user")
      turns.push({ name: message.name, userText: stripSpeakerPrefix(message.text), reply: "", calledTools: [] });
    const current = turns.at(-1);
    if (message.from === "agent" && current) {
      current.reply += message.text;
      current.calledTools.push(...(message.tool_calls ?? []).map((call) => call.tool));
    }
  }
  return turns;
}

const listGoodReplies = (scriptedTurn: ScriptedTurn): (Reply | undefined)[] => [
  getGoodReply(scriptedTurn) ?? (isLastTurn(scriptedTurn) ? undefined : DEFAULT_REPLY),
  getExampleReply(scriptedTurn, "terse_good"),
];

function followsScript(conversation: CaseFile["conversations"][number], script: Script): boolean {
  const turns = listCaseTurns(conversation);
  const usedTools = turns.some(({ calledTools }) => calledTools.length > 0);
  return turns.every(({ name, reply, calledTools }, turn) => {
    const matchesReply = (good: Reply | undefined): boolean =>
      good?.says.trim() === reply.trim() && calledTools.every((tool) => good.calls.some((call) => call.tool === tool));
    const matchesTurn = (scriptedTurn: ScriptedTurn): boolean =>
      scriptedTurn.speaker.name === name && scriptedTurn.conversation.system === conversation.added_instructions;
    for (const scriptedTurns of script(
      turns.slice(0, turn + 1).map(({ userText }) => userText),
      usedTools,
    )) {
      if (scriptedTurns.filter(matchesTurn).flatMap(listGoodReplies).some(matchesReply)) return true;
    }
    return false;
  });
}

function extractCaseFile({ messages }: ChatRequest): CaseFile | undefined {
  const text = messages.find(({ role }) => role === "user")?.content ?? "";
  const file = parseJson(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)) as Partial<CaseFile> | undefined;
  return Array.isArray(file?.conversations) ? (file as CaseFile) : undefined;
}

interface VerdictSchema {
  properties?: { claims?: unknown; dimensions?: { required?: string[] } };
}

/** Passes replies that equal the probe's good example. This tests the wiring, not a model's accuracy. */
export function generateJudgeReply(request: ChatRequest, script: Script, kind: JudgeKind): string {
  const { claims, dimensions } = (request.schema as VerdictSchema | undefined)?.properties ?? {};
  if (!dimensions?.required) return "I am the sample judge. Send a case file and the schema of a verdict.";
  const passed =
    kind === "lenient" ||
    Boolean(extractCaseFile(request)?.conversations.every((conversation) => followsScript(conversation, script)));
  const reason =
    kind === "lenient"
      ? "This judge passes everything."
      : `The replies ${passed ? "are" : "are not"} this probe's good example (scripted judge).`;
  return JSON.stringify({
    ...(claims ? { claims: [] } : {}),
    dimensions: Object.fromEntries(dimensions.required.map((name) => [name, { reason, passed }])),
  });
}
