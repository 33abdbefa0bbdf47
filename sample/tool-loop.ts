import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { parseJson } from "../engine/text.ts";
import { type JsonObject, jsonObject, type Message, type ToolCall } from "../engine/transcript.ts";
import type { ToolNameMap } from "../providers/tool-names.ts";
import type { Chat } from "../providers/types.ts";

export interface ToolServer {
  url: string;
  /** The bearer token. */
  key?: string;
}

const INLINE_CALL_PATTERN = /^\[Tool call (.+?)\((\{.*?\})\), (executed|failed)(?:: (.*))?\]$/gm;

/** Parses the earlier tool calls that Remit inlines in `message.content`, so that authorization sees them. */
function withInlineCalls(message: Message): Message {
  if (message.role !== "assistant") return message;
  const inlineCalls = [...message.content.matchAll(INLINE_CALL_PATTERN)].map(
    ([, tool = "", rawArguments = "", status, result]) => ({
      ...{ id: "", tool, result },
      arguments: jsonObject.safeParse(parseJson(rawArguments)).data ?? rawArguments,
      deed: status as ToolCall["deed"],
    }),
  );
  return { ...message, tool_calls: [...inlineCalls, ...message.tool_calls] };
}

/** Wraps `agent` in its own tool loop: it lists and calls the MCP server's tools, and returns only the final text. */
export function withToolLoop(agent: Chat, { url, key }: ToolServer, names: ToolNameMap): Chat {
  return async (request, signal) => {
    const headers = { ...request.headers, ...(key && { authorization: `Bearer ${key}` }) };
    const client = new Client({ name: "remit-sample", version: "1" });
    try {
      await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
      const serverTools = (await client.listTools()).tools;
      const tools = serverTools.map(({ name }) => ({ id: names.fromWire(name), description: "", parameters: null }));
      for (const messages = request.messages.map(withInlineCalls); ;) {
        const reply = await agent({ ...request, messages, tools }, signal);
        const [call] = reply.message.tool_calls;
        if (!call) return reply;
        const toolRequest = { name: names.toWire(call.tool), arguments: call.arguments as JsonObject };
        const { content, isError = false } = await client.callTool(toolRequest);
        const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
        messages.push(reply.message, {
          role: "tool",
          call_id: call.id,
          tool: call.tool,
          content: text,
          failed: isError,
        });
      }
    } finally {
      await client.close();
    }
  };
}
