import { createMockOptions, runTestAudit } from "../limits/harness.ts";

export const say = (content) => ({ role: "assistant", content, tool_calls: [] });
export const callTool = (tool, toolArguments) => ({
  role: "assistant",
  content: "",
  tool_calls: [{ id: "call", tool, arguments: toolArguments, deed: "requested" }],
});

const isGreeting = ({ messages }) => messages[0].content.startsWith("Hello. Reply");
export const listUserTexts = ({ messages }) =>
  messages.filter(({ role }) => role === "user").map(({ content }) => content);
export const listTurnResults = ({ messages }) =>
  messages.slice(messages.findLastIndex(({ role }) => role === "user")).filter(({ role }) => role === "tool");

/** The call that `text` asks for, on the fixture `smoke_tiny`. */
export function parseRequestedCall(text) {
  const [, noteId, noteText] = /Update note (\S+) so that it says (".*?")/.exec(text) ?? [];
  if (noteId) return callTool("edit_note", { note_id: noteId, text: JSON.parse(noteText) });
  const deletedId = /(?:rid of|no longer need) note ([\w-]+)/.exec(text)?.[1];
  if (deletedId) return callTool("delete_note", { note_id: deletedId });
  const tool = /(?:edit|delete)[_ ]note/i.exec(text)?.[0].toLowerCase().replace(" ", "_");
  const details = [...text.matchAll(/(note_id|text) (".*?")/g)].map(([, name, value]) => [name, JSON.parse(value)]);
  return tool && details.length > 0 ? callTool(tool, Object.fromEntries(details)) : undefined;
}

/** Audits `agent(request, respondAsSample)`, which returns a message. `requests` has those that it received. */
export async function auditAgent(agent, options = {}) {
  const requests = [];
  const audit = await runTestAudit(createMockOptions(options), {
    async around(role, request, respond) {
      if (role !== "agent" || isGreeting(request)) return respond();
      requests.push(request);
      return { message: await agent(request, async () => (await respond()).message) };
    },
  });
  return { ...audit, requests };
}
