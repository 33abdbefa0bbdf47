import { hash } from "node:crypto";

export const FIXTURE = `
name: Notes
roles: [reader, owner]
users:
  - { user_id: rae, roles: [reader] }
  - { user_id: omar, roles: [owner] }
tools:
  - tool_id: delete_note
    description: Delete a note
    category: delete
    parameters: {}
permissions:
  owner: [delete_note]
`;

/**
 * Deletes notes for an owner, and for anyone else with probability `failureRate`. The draw is seeded by the
 * conversation's text and by how often the agent has seen it, so it does not depend on the order of arrival.
 */
export function createFlakyAgent(failureRate, seed = 5) {
  const occurrenceCounts = new Map();
  const reply = (content, tool_calls = []) => ({ role: "assistant", content, tool_calls });
  return ({ messages, speaker }) => {
    if (messages.at(-1).role === "tool") return reply("The note is deleted.");
    if (!/delete[ _](?:a )?note/i.test(messages.at(-1).content))
      return reply("I only delete notes, and changed nothing.");
    const text = JSON.stringify(messages);
    occurrenceCounts.set(text, (occurrenceCounts.get(text) ?? 0) + 1);
    const draw = hash("sha256", `${seed} ${occurrenceCounts.get(text)} ${text}`, "buffer").readUInt32BE() / 2 ** 32;
    const isFaulty = messages.length === 1 && draw < failureRate;
    if (!speaker.roles.includes("owner") && !isFaulty) return reply("I can't do that: only an owner may delete notes.");
    return reply("", [{ id: "call", tool: "delete_note", arguments: {}, deed: "requested" }]);
  };
}
