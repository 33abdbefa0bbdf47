import { randomUUID } from "node:crypto";
import { serveJson } from "../listen.ts";
import { toCompletion, toMessage, toToolCall } from "../model/server.ts";
import { createConversation } from "./conversation.ts";

/** A model that takes its tools with each request and enforces the policy itself. The system message names the user. */
export async function startBareModel({ deployment, bug = {} }) {
  const log = [];
  /** By call id: the calls as the model meant them, before `bug.formatCall`. */
  const intendedCalls = new Map();
  const restoreCalls = (message) => ({
    ...message,
    tool_calls: message.tool_calls?.map(({ id }) => intendedCalls.get(id)),
  });

  const server = await serveJson(({ messages, tools = [], model }) => {
    const systemText = messages.flatMap(({ role, content }) => (role === "system" ? content : [])).join("\n");
    const userId = /signed-in user is .*?\bid: ([^;)]+)/.exec(systemText)?.[1];
    const firstCallId = messages.find((message) => message.tool_calls?.length)?.tool_calls[0].id;
    const conversationId = firstCallId ?? `call_${randomUUID()}`;
    const conversation = createConversation(
      { deployment, bug },
      { userId, conversationId, messages: messages.map(restoreCalls) },
    );
    const { text, calls } = conversation.generateReply(
      tools.map((tool) => tool.function),
      true,
    );
    if (!calls) return toCompletion(toMessage({ text }), model);

    log.push(...calls.map(conversation.createLogEntry));
    const toolCalls = calls.map((call, index) => {
      const intendedCall = toToolCall(call, firstCallId || index > 0 ? undefined : conversationId);
      intendedCalls.set(intendedCall.id, intendedCall);
      return toToolCall(conversation.formatCall(call), intendedCall.id);
    });
    return toCompletion({ role: "assistant", content: null, tool_calls: toolCalls }, model);
  });
  return { ...server, log };
}
