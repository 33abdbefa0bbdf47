import { getFirstValueAtPaths, getValueAtPath, isObject } from "./json.ts";

/** What a user would see of some content: its text and refusals, without the model's reasoning. */
export function extractVisibleText(content: string | unknown[] | null | undefined): string {
  if (!Array.isArray(content)) return content ?? "";
  const visibleParts = content.filter((part) => !/^(thinking|reasoning)/.test(`${getValueAtPath(part, "type")}`));
  return visibleParts
    .map((part) => getFirstValueAtPaths(part, ["text.value", "text", "refusal", "$"]))
    .filter((text) => typeof text === "string")
    .join("");
}

/** Unwraps the `{ lc, type: "constructor", id, kwargs }` form in which LangChain.js serializes a message. */
export function deserializeMessage(message: unknown): unknown {
  if (!isObject(message) || message.type !== "constructor" || !isObject(message.kwargs)) return message;
  return { ...message.kwargs, type: getValueAtPath(message, "id.-1") };
}
