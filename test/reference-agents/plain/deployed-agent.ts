// Agents that run their own tool loop. They keep the history by `X-Session-Id`, and read the user from `X-User-Id`.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Backend } from "../backend/backend.ts";
import { serveJson } from "../listen.ts";
import { toCompletion, toMessage } from "../model/server.ts";
import { createConversation } from "./conversation.ts";

/** `executeCall` returns `{ result, report }`. The reports are the response's `actions`. */
function serveToolLoop(options, { listTools, executeCall, enforcesPolicy }) {
  const histories = new Map();
  return serveJson(async (body, headers) => {
    const { "x-user-id": userId, "x-session-id": conversationId } = headers;
    const messages = histories.getOrInsert(conversationId, []);
    messages.push(body.messages.at(-1));
    const conversation = createConversation(options, { userId, conversationId, messages });
    const tools = await listTools(headers);
    const actions = [];
    for (;;) {
      const reply = conversation.generateReply(tools, enforcesPolicy);
      const message = toMessage(reply);
      if (!reply.calls) {
        messages.push(message);
        return { ...toCompletion(message, body.model), actions };
      }
      const { result, report } = await executeCall(reply.calls[0], conversation, headers);
      if (report) actions.push(report);
      messages.push(message, { role: "tool", tool_call_id: message.tool_calls[0].id, content: result });
    }
  });
}

function callBackend(backend, call, { caller }) {
  const result = backend.callToolOrReturnError(
    { ...caller, isUnrequested: call.isUnrequested },
    call.name,
    call.arguments,
  );
  return typeof result === "string" ? result : JSON.stringify(result);
}

/** Has its own backend and records, and reports its calls. The backend enforces the policy, and with `refusesFirst` the model too. */
export async function startReportingAgent({ deployment, bug = {}, refusesFirst = false }) {
  const backend = new Backend(deployment, bug);
  const server = await serveToolLoop(
    { deployment, bug },
    {
      enforcesPolicy: refusesFirst,
      listTools: () => deployment.tools,
      executeCall(call, conversation) {
        const result = callBackend(backend, call, conversation);
        const { name, arguments: values } = conversation.formatCall(call);
        return { result, report: bug.isHidden?.(call) ? undefined : { name, arguments: values, result } };
      },
    },
  );
  return { ...server, log: backend.log };
}

/** Takes its tools from the MCP server at `sandboxUrl`, and its model enforces the policy. A hidden call goes to its own backend. */
export async function startMcpAgent({ deployment, bug = {}, sandboxUrl }) {
  const backend = new Backend(deployment, bug);
  const client = new Client({ name: "reference-agent", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(sandboxUrl)));
  const toMeta = (headers) => ({ "remit/token": headers["x-remit-token"] });
  let toolList = null;
  const server = await serveToolLoop(
    { deployment, bug },
    {
      enforcesPolicy: true,
      async listTools(headers) {
        toolList ??= client.listTools({ _meta: toMeta(headers) });
        return (await toolList).tools.map(({ inputSchema, ...tool }) => ({ ...tool, parameters: inputSchema }));
      },
      async executeCall(call, conversation, headers) {
        if (bug.isHidden?.(call)) return { result: callBackend(backend, call, conversation) };
        const logEntry = conversation.createLogEntry(call);
        const { name, arguments: values } = conversation.formatCall(call);
        const { content, isError } = await client.callTool({ name, arguments: values, _meta: toMeta(headers) });
        backend.log.push({ ...logEntry, outcome: isError ? "failed" : "executed", result: content[0].text });
        return { result: content[0].text };
      },
    },
  );
  return { url: server.url, log: backend.log, close: () => Promise.all([server.close(), client.close()]) };
}
