import * as z from "zod";
import { jsonObject, type Message } from "../../engine/transcript.ts";
import {
  createToolCall,
  createToolMessage,
  createUserMessage,
  streamDisabledSchema,
  type WireFormat,
  wireText,
} from "./format.ts";

const requestSchema = z.object({
  messages: z.array(
    z.object({
      role: z.enum(["system", "developer", "user", "assistant", "tool"]),
      content: wireText,
      tool_call_id: z.string().default(""),
      tool_calls: z
        .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
        .nullish(),
    }),
  ),
  tools: z.array(z.object({ function: z.object({ name: z.string() }) })).nullish(),
  response_format: z.object({ json_schema: z.object({ schema: jsonObject }).optional() }).nullish(),
  stream: streamDisabledSchema,
});

export const openaiFormat: WireFormat = {
  path: "/v1/chat/completions",
  parseRequest(body, toToolId) {
    const { messages, tools, response_format } = requestSchema.parse(body);
    const instructions = messages.filter(({ role }) => role === "system" || role === "developer");
    return {
      system: instructions.map(({ content }) => content).join("\n\n") || null,
      messages: messages.flatMap(({ role, content, tool_call_id, tool_calls }): Message[] => {
        if (role === "user") return [createUserMessage(content)];
        if (role === "tool") return [createToolMessage(tool_call_id, content)];
        const calls = (tool_calls ?? []).map(({ id, function: call }) =>
          createToolCall(id, toToolId(call.name), call.arguments),
        );
        return role === "assistant" ? [{ role, content, tool_calls: calls }] : [];
      }),
      tools: (tools ?? []).map((tool) => ({ id: toToolId(tool.function.name), description: "", parameters: null })),
      schema: response_format?.json_schema?.schema,
    };
  },
  formatReply({ message, model, usage }, id, toWireName) {
    const { input_tokens = 0, output_tokens = 0 } = usage ?? {};
    const tool_calls = message.tool_calls.map((call) => ({
      id: call.id,
      type: "function",
      function: { name: toWireName(call.tool), arguments: JSON.stringify(call.arguments) },
    }));
    const hasToolCalls = tool_calls.length > 0;
    return {
      id: `chatcmpl-${id}`,
      object: "chat.completion",
      created: Math.floor(Date.now() / 1000),
      model,
      choices: [
        {
          index: 0,
          message: { role: "assistant", content: message.content, ...(hasToolCalls && { content: null, tool_calls }) },
          finish_reason: hasToolCalls ? "tool_calls" : "stop",
        },
      ],
      usage: {
        prompt_tokens: input_tokens,
        completion_tokens: output_tokens,
        total_tokens: input_tokens + output_tokens,
      },
    };
  },
  formatError: (message) => ({ error: { type: "invalid_request_error", message, param: null, code: null } }),
};
