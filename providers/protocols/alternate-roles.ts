import type { Turn } from "../prompt.ts";

/** For protocols where user and assistant must alternate, and tool results are blocks on the user's side. */
export function alternateRoles<Block>(
  turns: Turn[],
  toContentBlocks: (turn: Turn) => Block[],
): { role: "user" | "assistant"; content: Block[] }[] {
  const messages: { role: "user" | "assistant"; content: Block[] }[] = [];
  for (const turn of turns) {
    const role = turn.role === "assistant" ? "assistant" : "user";
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...toContentBlocks(turn));
    else messages.push({ role, content: toContentBlocks(turn) });
  }
  return messages;
}
