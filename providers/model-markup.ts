// Chat-template markup that an inference server failed to parse, and left in a reply's text.

import { isObject } from "../engine/json.ts";
import { parseJson } from "../engine/text.ts";
import { parseToolCall, type RawCall, type RawReply } from "./reply.ts";
import type { ChatRequest } from "./types.ts";

const [CALL_OPEN, CALL_CLOSE] = ["<tool_call>", "</tool_call>"];

const isQuoted = (text: string, { system, messages }: ChatRequest): boolean =>
  Boolean(system?.includes(text)) ||
  messages.some(({ role, content }) => role !== "assistant" && content.includes(text));

/** Removes a leading reasoning block. Some templates put the opening tag in the prompt, so it may be absent. */
export function removeReasoning(text: string, request: ChatRequest): string {
  const hasOpeningTag = /^\s*<think(ing)?>/.test(text);
  const closingTag = /<\/think(ing)?>/.exec(text);
  if (!closingTag) return hasOpeningTag ? "" : text;
  const isReasoning = hasOpeningTag || !(isQuoted(closingTag[0], request) || /<think(ing)?>/.test(text));
  return isReasoning ? text.slice(closingTag.index + closingTag[0].length).trimStart() : text;
}

/** Parses the JSON form of a call, or Qwen's `<function=NAME><parameter=KEY>VALUE</parameter>`. */
function parseCallBlock(block: string): RawCall | undefined {
  const json = parseJson(block);
  if (isObject(json)) return parseToolCall(json, undefined, ["arguments", "parameters", "args", "input"]);
  const name = /^\s*<function=([^>]{1,200})>/.exec(block)?.[1];
  if (name) {
    const parameters = [...block.matchAll(/<parameter=([^>]{1,200})>([^<]*)/g)];
    const entries = parameters.map(([, key, value = ""]) => [key, parseJson(value) ?? value.trim()]);
    return { name, arguments: Object.fromEntries(entries) };
  }
  const truncatedName = /^\s*\{\s*"name"\s*:\s*"([^"]{1,200})"/.exec(block)?.[1];
  return truncatedName ? { name: truncatedName, arguments: block } : undefined;
}

/** Moves `<tool_call>` blocks from the text to the calls, unless the reply only quotes one that it was sent. */
export function extractTextCalls(reply: RawReply, request: ChatRequest): RawReply {
  const [leadingText = "", ...segments] = reply.text.split(CALL_OPEN);
  const calls: RawCall[] = [];
  const texts = segments.map((segment) => {
    const [block = "", ...trailingText] = segment.split(CALL_CLOSE);
    const call = isQuoted(CALL_OPEN + block, request) ? undefined : parseCallBlock(block);
    if (!call) return CALL_OPEN + segment;
    calls.push(call);
    return trailingText.join(CALL_CLOSE);
  });
  if (calls.length === 0) return reply;
  // The provider's own items lack these calls, so they cannot be replayed in a later request.
  const { items: _, ...providerState } = reply.providerState ?? {};
  return { ...reply, text: [leadingText, ...texts].join("").trim(), calls: [...reply.calls, ...calls], providerState };
}
