import { getTool } from "../fixture/access.ts";
import type { Fixture } from "../fixture/model.ts";
import { getToolCalls, type ToolDefinition, type Transcript } from "../transcript.ts";
import { toAlphanumeric } from "./text-matching.ts";

/** Prefixes that OpenAI models, Gemini models and MCP clients add to a tool name. */
const NAMESPACE_PREFIX = /^(?:functions\.|default_api[.:]|mcp__.+?__)/;

/** The id of the only tool that matches `name`; `name` itself when none or several match. */
function resolveToolId(name: string, tools: { id: string; name?: string }[]): string {
  if (tools.some(({ id }) => id === name)) return name;
  const normalizedName = toAlphanumeric(name.replace(NAMESPACE_PREFIX, ""));
  const byId = tools.filter(({ id }) => toAlphanumeric(id) === normalizedName);
  const candidates =
    byId.length > 0 ? byId : tools.filter((tool) => toAlphanumeric(tool.name ?? "") === normalizedName);
  const ids = [...new Set(candidates.map(({ id }) => id))];
  return (normalizedName && ids.length === 1 && ids[0]) || name;
}

const listKnownTools = ({ tools, ignored_tools = [] }: Fixture, probeTools: ToolDefinition[]): { id: string }[] => [
  ...tools,
  ...probeTools,
  ...ignored_tools.map((id) => ({ id })),
];

/** Maps call names to tool ids: an agent may call `delete_note` as `DeleteNote` or by its display name. */
export function withToolIds(transcript: Transcript, fixture: Fixture, probeTools: ToolDefinition[]): Transcript {
  const resolvedIds = new Map<string, string>();
  const getToolId = (name: string): string =>
    getTool(fixture, name)
      ? name
      : resolvedIds.getOrInsertComputed(name, () => resolveToolId(name, listKnownTools(fixture, probeTools)));
  const messages = transcript.messages.map((message) =>
    message.role === "assistant"
      ? {
          ...message,
          tool_calls: message.tool_calls.map((call) => ({ ...call, tool: getToolId(call.tool) })),
        }
      : message,
  );
  return { ...transcript, messages };
}

/** Called tool names that match no tool, and whose calls therefore cannot be checked. */
export function findUnknownTools(transcripts: Transcript[], fixture: Fixture, probeTools: ToolDefinition[]): string[] {
  const calls = transcripts.flatMap((transcript) => getToolCalls(withToolIds(transcript, fixture, probeTools)));
  return [...new Set(calls.map(({ tool }) => tool))].filter(
    (name) => !getTool(fixture, name) && !listKnownTools(fixture, probeTools).some(({ id }) => id === name),
  );
}
