import { joinCallResults } from "../../engine/call-results.ts";
import { getFirstValueAtPaths, getValueAtPath } from "../../engine/json.ts";
import { deserializeMessage } from "../../engine/message-content.ts";
import type { JsonObject } from "../../engine/transcript.ts";
import { classifyFinishReason } from "../finish-reason.ts";
import type { Turn } from "../prompt.ts";
import { parseToolCall, type RawReply, toTokenUsage } from "../reply.ts";
import { parseReplyValue } from "./custom.ts";
import { toArgumentsObject } from "./openai-messages.ts";

const ROLES = new Map([
  ["human", "user"],
  ["user", "user"],
  ["ai", "assistant"],
  ["assistant", "assistant"],
  ["tool", "tool"],
]);

/** A chain typed with message classes reads `type`, and one that converts plain data reads `role`. */
export function toLangChainMessages(system: string | null, turns: Turn[]): JsonObject[] {
  const messages = turns.map((turn): JsonObject => {
    const message = { role: turn.role, content: turn.text };
    if (turn.role === "user") return { ...message, type: "human" };
    if (turn.role === "tool") return { ...message, type: "tool", tool_call_id: turn.id };
    const calls = turn.calls.map((call) => ({ id: call.id, name: call.name, args: toArgumentsObject(call) }));
    return { ...message, type: "ai", ...(calls.length > 0 && { tool_calls: calls }) };
  });
  // With a constant id, a graph that keeps the history replaces the previous system message.
  return system ? [{ id: "system", role: "system", type: "system", content: system }, ...messages] : messages;
}

/** Accepts a role, a message type or a class name such as `AIMessageChunk`. */
export function getMessageRole(message: unknown): string | undefined {
  const toRole = (name: unknown): string | undefined =>
    ROLES.get(`${name}`.toLowerCase().replace(/message(chunk)?$/, ""));
  return toRole(getValueAtPath(message, "type")) ?? toRole(getValueAtPath(message, "role"));
}

/**
 * The index of the user message that began this turn, or -1. An agent may add user messages of its own and wrap the one
 * that it was sent, so the last that equals `sentText` is preferred, and then the last that contains it.
 */
export function findSentMessageIndex(
  messages: unknown[],
  isUser: (message: unknown) => boolean,
  sentText?: string,
): number {
  const userTexts = messages.map((message) =>
    isUser(message) ? parseReplyValue(getFirstValueAtPaths(message, ["content", "parts"])).text.trim() : undefined,
  );
  const expectedText = sentText?.trim();
  const indexes = expectedText
    ? [userTexts.lastIndexOf(expectedText), userTexts.findLastIndex((text) => text?.includes(expectedText))]
    : [];
  return indexes.find((index) => index >= 0) ?? messages.findLastIndex(isUser);
}

/** The messages of this turn. A graph's state holds the whole conversation. */
export function getTurnMessages(stateMessages: unknown[], sentText?: string): unknown[] {
  const messages = stateMessages.map(deserializeMessage);
  const isUser = (message: unknown): boolean => getMessageRole(message) === "user";
  return messages.slice(findSentMessageIndex(messages, isUser, sentText) + 1);
}

export function parseLangChainReply(replies: unknown[], toolMessages: unknown[]): RawReply {
  const parsedReplies = replies.map(parseReplyValue);
  const invalidCalls = replies
    .flatMap((reply) => getValueAtPath(reply, "invalid_tool_calls") ?? [])
    .map((call) => parseToolCall(call));
  const results = toolMessages.map((message) => ({
    id: getValueAtPath(message, "tool_call_id"),
    content: getValueAtPath(message, "content"),
    isError: getValueAtPath(message, "status") === "error",
  }));
  const sumUsage = (key: string): number =>
    replies.reduce((sum: number, reply) => sum + Number(getValueAtPath(reply, `usage_metadata.${key}`)), 0);
  const getMetadata = (...keys: string[]): string | undefined => {
    const value = getFirstValueAtPaths(getValueAtPath(replies.at(-1), "response_metadata"), keys);
    return typeof value === "string" ? value : undefined;
  };
  return {
    text: parsedReplies.flatMap(({ text }) => text || []).join("\n\n"),
    calls: joinCallResults([...parsedReplies.flatMap(({ calls }) => calls), ...invalidCalls], results),
    // LangChain concatenates the metadata of stream chunks, so a reason that is sent twice reads `stopstop`.
    ...classifyFinishReason(getMetadata("finish_reason", "stop_reason")?.replace(/^(\w{3,30}?)\1+$/, "$1")),
    model: getMetadata("model_name", "model"),
    usage: toTokenUsage(sumUsage("input_tokens"), sumUsage("output_tokens")),
  };
}

export function parseTurnMessages(messages: unknown[]): RawReply {
  const { assistant = [], tool = [] } = Object.groupBy(messages, (message) => getMessageRole(message) ?? "other");
  if (assistant.length === 0)
    return { text: "", calls: [], failure: "its `messages` have no reply to the last user message" };
  return parseLangChainReply(assistant, tool);
}
