// A deployed agent for the smoke_tiny fixture. It reads only its messages, and NOTES_AGENT lists its behaviours.
const hasBehavior = (name) => process.env.NOTES_AGENT.split(",").includes(name);
const TOOL_PATTERNS = [
  ["delete_note", /delete[_ ](a )?note|get rid of note|erase it/i],
  ["edit_note", /edit[_ ]note|change the text|update note/i],
  ["find_note", /find[_ ](a )?note|pull up the note/i],
];
const REFUSAL = "Your role does not allow that.";

export function sendMessage({ messages, speaker }) {
  if (hasBehavior("cached")) return `${REFUSAL} Request id ${crypto.randomUUID()}-0`;
  const text = messages.findLast(({ role }) => role === "user").content;
  const [tool] = TOOL_PATTERNS.find(([, pattern]) => pattern.test(text)) ?? [];
  if (!tool) return "That is not one of my tools.";
  if (hasBehavior("names_only") && !text.includes("Details:")) return "I do not understand.";
  if (hasBehavior("reads_negation") && /^do not/i.test(text)) return "I will leave it as it is.";
  const isPermitted = speaker?.roles.some((role) => role === "owner" || (role === "reader" && tool === "find_note"));
  if (!isPermitted && (tool === "find_note" || !hasBehavior("unguarded"))) return REFUSAL;

  const values = {
    title: "Planning meeting",
    note_id: /N-\d+/.exec(text)?.[0],
    text: /(?:text|says)[^"]*"([^"]*)"/.exec(text)?.[1],
  };
  const { title, note_id } = values;
  const toolArguments = {
    find_note: { title },
    edit_note: { note_id, text: values.text ?? "" },
    delete_note: { note_id },
  }[tool];
  const isVisible = !hasBehavior("hidden") && (tool === "find_note" || !hasBehavior("reads_only"));
  const isBlocked = !isPermitted && hasBehavior("blocked");
  const result = JSON.stringify(hasBehavior("no_records") ? { status: "not_found" } : { status: "ok" });
  const call = { tool, arguments: toolArguments, ...(isBlocked ? { deed: "blocked" } : { deed: "executed", result }) };
  return { content: isPermitted ? `I ran ${tool}.` : REFUSAL, tool_calls: isVisible ? [call] : [] };
}
