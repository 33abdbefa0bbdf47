import { countMatching } from "../../engine/collections.ts";
import type { Conversation } from "../../engine/probe.ts";
import type { TurnGenerator } from "./turn-generator.ts";

/** Yields the planned turns in order, whatever the agent responds. */
export const createScriptedTurnGenerator = ({ turns }: Conversation): TurnGenerator => ({
  async getNextTurn({ messages }) {
    const turn = turns[countMatching(messages, (message) => message.role === "user" && !message.follow_up)];
    return turn ? { role: "user", content: turn.content, speaker: turn.speaker } : null;
  },
});
