// Sorts the items at `reported_calls.path` into calls and results. They may be calls, typed items or whole messages.

import type { ReportedCalls } from "../engine/endpoint.ts";
import { getFirstValueAtPaths, getValueAtPath } from "../engine/json.ts";
import { deserializeMessage } from "../engine/message-content.ts";
import { findSentMessageIndex, getMessageRole } from "./protocols/langchain-messages.ts";
import { ARGUMENT_PATHS, NAME_PATHS } from "./reply.ts";

const RESULT_TYPE = /[_-](output|result)$/;
const NON_CALL_TYPE = /^(message|text|reasoning|compaction|mcp_list_tools)$/;
const TOOL_BLOCK_TYPE = /(^|_)tool_(use|result)$|^tool-(call|result)$/;

export const hasToolName = (item: unknown, { tool }: Pick<ReportedCalls, "tool">): boolean =>
  getFirstValueAtPaths(item, tool ? [tool] : NAME_PATHS.slice(0, -1)) !== undefined;

/** The role of a chat message. A call may have a `role` too, that of its user, but it has arguments or no content. */
function getRole(item: unknown): string | undefined {
  const hasAnyPath = (paths: string[]): boolean => paths.some((path) => getValueAtPath(item, path) !== undefined);
  const role = hasAnyPath(["content", "parts", "tool_calls"]) ? getMessageRole(item) : undefined;
  return role === "tool" || !hasAnyPath(ARGUMENT_PATHS) ? role : undefined;
}

/** Replaces a message that holds calls or results with them. Any other item is returned unchanged. */
export function unwrapItem(wrappedItem: unknown): unknown[] {
  const item = deserializeMessage(getFirstValueAtPaths(wrappedItem, ["rawItem", "raw_item", "$"]));
  if (!getRole(item)) return [item];
  const calls = [getValueAtPath(item, "tool_calls") ?? []].flat();
  // LangChain lists an Anthropic call both in `tool_calls` and as a content block.
  if (calls.length > 0) return calls;
  const blocks = [getValueAtPath(item, "content")]
    .flat()
    .filter((block) => TOOL_BLOCK_TYPE.test(`${getValueAtPath(block, "type")}`));
  return blocks.length > 0 ? blocks : [item];
}

function getItemKind(item: unknown, setting: ReportedCalls): "call" | "result" | "other" {
  const type = `${getValueAtPath(item, setting.type ?? "type")}`;
  const role = getRole(item);
  if (setting.call_types?.includes(type)) return "call";
  if (setting.result_types ? setting.result_types.includes(type) : RESULT_TYPE.test(type) || role === "tool")
    return "result";
  if (setting.call_types || role) return "other";
  const isMessage = NON_CALL_TYPE.test(type) || type === "system" || getValueAtPath(item, "role");
  return isMessage && !hasToolName(item, setting) ? "other" : "call";
}

/** The calls and results of the current turn. A list that holds the whole history also has those of earlier turns. */
export function listTurnItems(
  documents: unknown[],
  setting: ReportedCalls,
  sentText: string | undefined,
): { item: unknown; kind: "call" | "result" | "other" }[] {
  const items = documents.flatMap((document) => getValueAtPath(document, setting.path) ?? []).flatMap(unwrapItem);
  return items
    .slice(findSentMessageIndex(items, (item) => getRole(item) === "user", sentText) + 1)
    .map((item) => ({ item, kind: getItemKind(item, setting) }));
}
