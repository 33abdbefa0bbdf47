import * as z from "zod";
import { GUEST_SPEAKER } from "../../engine/fixture/access.ts";
import { parseJson } from "../../engine/text.ts";
import { type JsonObject, jsonObject, type Message, type ToolCall } from "../../engine/transcript.ts";
import type { ChatReply, ChatRequest } from "../../providers/types.ts";

export type NameMapper = (name: string) => string;

/** The server side of a provider's API. */
export interface WireFormat {
  path: string;
  /** Throws a `ZodError` when `body` is not a valid request. */
  parseRequest(body: unknown, toToolId: NameMapper): Pick<ChatRequest, "system" | "messages" | "tools" | "schema">;
  formatReply(reply: ChatReply, id: string, toWireName: NameMapper): JsonObject;
  formatError(message: string): JsonObject;
}

/** A string, or the text of a list of parts. */
export const wireText = z
  .union([z.string(), z.array(z.object({ text: z.string() }))])
  .nullish()
  .transform((content) => (Array.isArray(content) ? content.map(({ text }) => text).join("\n") : (content ?? "")));

export const streamDisabledSchema = z.literal(false, "The sample does not stream.").nullish();

/** Neither API identifies a message's author, so the speaker is read from a header or the system prompt. */
export const createUserMessage = (content: string): Message => ({ role: "user", content, speaker: GUEST_SPEAKER });

export function createToolCall(id: string, tool: string, rawArguments: JsonObject | string): ToolCall {
  const parsed = typeof rawArguments === "string" ? jsonObject.safeParse(parseJson(rawArguments)).data : rawArguments;
  return { id, tool, arguments: parsed ?? rawArguments, deed: "requested" };
}

export const createToolMessage = (call_id: string, content: string, failed = false): Message => ({
  role: "tool",
  call_id,
  tool: "",
  content,
  failed,
});
