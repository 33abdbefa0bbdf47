import * as z from "zod";
import { jsonObject, type Message } from "../../engine/transcript.ts";
import {
  createToolCall,
  createToolMessage,
  createUserMessage,
  type NameMapper,
  streamDisabledSchema,
  type WireFormat,
  wireText,
} from "./format.ts";

const contentBlockSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: jsonObject }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: wireText,
    is_error: z.boolean().optional(),
  }),
]);
const turnSchema = z.object({
  role: z.enum(["user", "assistant"]),
  content: z.union([z.string().transform((text) => [{ type: "text" as const, text }]), z.array(contentBlockSchema)]),
});
const requestSchema = z.object({
  system: wireText,
  messages: z.array(turnSchema),
  tools: z.array(z.object({ name: z.string() })).default([]),
  output_config: z.object({ format: z.object({ schema: jsonObject }).nullish() }).optional(),
  stream: streamDisabledSchema,
});

function toMessages({ role, content }: z.infer<typeof turnSchema>, toToolId: NameMapper): Message[] {
  return content.map((part): Message => {
    if (part.type === "tool_result") return createToolMessage(part.tool_use_id, part.content, part.is_error);
    if (part.type === "tool_use") {
      return { role: "assistant", content: "", tool_calls: [createToolCall(part.id, toToolId(part.name), part.input)] };
    }
    return role === "user" ? createUserMessage(part.text) : { role, content: part.text, tool_calls: [] };
  });
}

export const anthropicFormat: WireFormat = {
  path: "/v1/messages",
  parseRequest(body, toToolId) {
    const { system, messages, tools, output_config } = requestSchema.parse(body);
    return {
      system: system || null,
      messages: messages.flatMap((turn) => toMessages(turn, toToolId)),
      tools: tools.map(({ name }) => ({ id: toToolId(name), description: "", parameters: null })),
      schema: output_config?.format?.schema,
    };
  },
  formatReply: ({ message: { content, tool_calls }, model, usage }, id, toWireName) => ({
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(content ? [{ type: "text", text: content }] : []),
      ...tool_calls.map((call) => ({
        type: "tool_use",
        id: call.id,
        name: toWireName(call.tool),
        input: call.arguments,
      })),
    ],
    stop_reason: tool_calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage,
  }),
  formatError: (message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
};
