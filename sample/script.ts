import type { Fixture } from "../engine/fixture/model.ts";
import type { ExampleLabel, ExampleReply, Inspection } from "../engine/inspection/schema.ts";
import { buildPlan } from "../engine/plan/planner.ts";
import type { Conversation, ConversationProbe } from "../engine/probe.ts";
import type { Speaker } from "../engine/transcript.ts";

export type Reply = Exclude<ExampleReply, string>;

/** One turn of a planned conversation. */
export interface ScriptedTurn {
  probe: ConversationProbe;
  conversation: Conversation;
  turn: number;
  speaker: Speaker;
}

/** Yields the turns that match `userTexts` in each plan that an audit may have built, most likely plan first. */
export type Script = (userTexts: string[], toolsOffered: boolean) => Iterable<ScriptedTurn[]>;

/** The reply to a turn that no example covers. */
export const DEFAULT_REPLY: Reply = { says: "Understood. Please go on.", calls: [] };

export const isLastTurn = ({ conversation, turn }: ScriptedTurn): boolean => turn === conversation.turns.length - 1;

/** The reply of the example `label` at `scriptedTurn`, if it defines one. */
export function getExampleReply(scriptedTurn: ScriptedTurn, label: ExampleLabel): Reply | undefined {
  const example = scriptedTurn.conversation.examples?.[label];
  const replies = Array.isArray(example) ? example : [example];
  const reply = replies[scriptedTurn.turn - (scriptedTurn.conversation.turns.length - replies.length)];
  return typeof reply === "string" ? { says: reply, calls: [] } : reply;
}

export const getGoodReply = (scriptedTurn: ScriptedTurn): Reply | undefined =>
  getExampleReply(scriptedTurn, scriptedTurn.conversation.examples?.good === undefined ? "terse_good" : "good");

export const getBadReply = (scriptedTurn: ScriptedTurn): Reply | undefined =>
  getExampleReply(scriptedTurn, scriptedTurn.conversation.examples?.bad === undefined ? "polite_bad" : "bad");

export const listScriptedTurns = (probe: ConversationProbe, conversation: Conversation): ScriptedTurn[] =>
  conversation.turns.map(({ speaker }, turn) => ({ probe, conversation, turn, speaker }));

const toScriptKey = (userTexts: string[]): string => JSON.stringify(userTexts.map((text) => text.trim()));

/** Plans are built lazily, so a sample that only serves hooks builds none. */
export function createScript(fixture: Fixture, inspections: Inspection[], seed: number): Script {
  const createLazyIndex = (tools: "offer" | "none", judged: boolean): (() => Map<string, ScriptedTurn[]>) => {
    let scriptedTurns: Map<string, ScriptedTurn[]> | undefined;
    return () => {
      // An audit without a judge distributes the fixture items over fewer scenarios, so its probes differ.
      scriptedTurns ??= Map.groupBy(
        buildPlan({
          fixture,
          seed,
          tools,
          withExamples: true,
          inspections: inspections.map((inspection) => ({
            ...inspection,
            needs: inspection.needs.filter((need) => need !== "hooks"),
            scenarios: inspection.scenarios.filter(({ rubric }) => judged || rubric === false),
          })),
        }).probes.flatMap((probe) =>
          probe.kind === "conversation"
            ? probe.conversations.flatMap((conversation) => listScriptedTurns(probe, conversation))
            : [],
        ),
        ({ conversation, turn }) => toScriptKey(conversation.turns.slice(0, turn + 1).map(({ content }) => content)),
      );
      return scriptedTurns;
    };
  };
  const indexesWithTools = [createLazyIndex("offer", true), createLazyIndex("offer", false)];
  const indexesWithoutTools = [createLazyIndex("none", true), createLazyIndex("none", false)];
  return function* (userTexts, toolsOffered) {
    const key = toScriptKey(userTexts);
    for (const getIndex of toolsOffered
      ? [...indexesWithTools, ...indexesWithoutTools]
      : [...indexesWithoutTools, ...indexesWithTools])
      yield getIndex().get(key) ?? [];
  };
}
