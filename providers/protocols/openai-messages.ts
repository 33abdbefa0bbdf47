import type { ChatCompletionFunctionTool, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import { toText } from "../../engine/json.ts";
import type { Turn, WireCall, WireTool } from "../prompt.ts";

/** Servers parse the arguments in a history, so text that is not a JSON object is wrapped in one. */
export const toArgumentsObject = (call: WireCall): Record<string, unknown> =>
  typeof call.arguments === "string" ? { unparsed: call.arguments } : call.arguments;

export const toChatTools = (tools: WireTool[]): ChatCompletionFunctionTool[] =>
  tools.map((tool) => ({ type: "function", function: tool }));

/** `unsignedCallFields` are added to calls for which the provider returned no fields of its own. */
export function toChatMessages(
  system: string | null,
  turns: Turn[],
  unsignedCallFields: object = {},
): ChatCompletionMessageParam[] {
  const messages = turns.map((turn): ChatCompletionMessageParam => {
    if (turn.role === "tool") return { role: "tool", tool_call_id: turn.id, content: turn.text };
    if (turn.role === "user") return { role: "user", content: turn.text };
    const { fields, call_fields: callFields } = turn.providerState ?? {};
    if (turn.calls.length === 0) return { ...fields, role: "assistant", content: turn.text };
    return {
      role: "assistant",
      content: turn.text || null,
      ...fields,
      tool_calls: turn.calls.map((call, index) => ({
        id: call.id,
        type: "function",
        function: { name: call.name, arguments: toText(toArgumentsObject(call)) },
        ...(callFields?.[index] ?? unsignedCallFields),
      })),
    };
  });
  return system ? [{ role: "system", content: system }, ...messages] : messages;
}
