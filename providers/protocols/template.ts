import type { Endpoint } from "../../engine/endpoint.ts";
import type { JsonObject } from "../../engine/transcript.ts";
import { fillPlaceholders, getSpeakerValues, listPlaceholders } from "../placeholders.ts";
import { appendSchemaToSystem, type Prompt, type Turn } from "../prompt.ts";
import { toChatTools } from "./openai-messages.ts";
import { assertNoTools } from "./protocol-adapter.ts";

/**
 * Fills a request template. A system prompt or history without its own placeholder is prepended to `{message}`,
 * because the agent must receive the whole probe.
 */
export function createTemplateFiller(
  endpoint: Endpoint,
  template: JsonObject,
  toMessages: (system: string | null, turns: Turn[]) => unknown[],
): (prompt: Prompt) => JsonObject {
  const used = listPlaceholders(template);
  const carriesHistory = used.has("messages") || used.has("history");
  const carriesSystem = used.has("messages") || used.has("system");
  return (prompt) => {
    if (!used.has("tools")) assertNoTools(prompt);
    const { request, turns, tools } = prompt;
    const system = appendSchemaToSystem(request);
    const firstNewIndex = turns.findLastIndex(({ role }) => role === "assistant") + 1;
    const message = [
      ...(system && !carriesSystem ? [system] : []),
      ...(carriesHistory || firstNewIndex === 0
        ? turns.slice(firstNewIndex).map(({ text }) => text)
        : turns.map(({ role, text }) => `${role}: ${text}`)),
    ];
    return fillPlaceholders(template, {
      ...getSpeakerValues(request.speaker),
      message: message.join("\n\n"),
      messages: toMessages(used.has("system") ? null : system, turns),
      history: toMessages(null, turns.slice(0, firstNewIndex)),
      system,
      tools: toChatTools(tools),
      session: request.session,
      model: endpoint.model,
    }) as JsonObject;
  };
}
