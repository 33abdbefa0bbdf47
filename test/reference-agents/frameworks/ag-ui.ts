// An AG-UI server whose tools run on the backend. The client sends the whole history with each run.
import { randomUUID } from "node:crypto";
import { EventType } from "@ag-ui/core";
import { RunAgentInputSchema } from "@ag-ui/core/schemas";
import { EventEncoder } from "@ag-ui/encoder";
import express from "express";
import { listenOnLoopback } from "../listen.ts";
import { createToolLoop } from "./tool-loop.ts";

const toChatMessage = ({ role, content, toolCalls, toolCallId }) => ({
  role,
  content,
  tool_calls: toolCalls,
  tool_call_id: toolCallId,
});

function toEvents({ type, id: toolCallId, name, input, output, text }) {
  const messageId = randomUUID();
  if (type === "result") {
    return [{ type: EventType.TOOL_CALL_RESULT, messageId, toolCallId, role: "tool", content: JSON.stringify(output) }];
  }
  if (type === "call") {
    return [
      { type: EventType.TOOL_CALL_START, toolCallId, toolCallName: name, parentMessageId: messageId },
      { type: EventType.TOOL_CALL_ARGS, toolCallId, delta: JSON.stringify(input) },
      { type: EventType.TOOL_CALL_END, toolCallId },
    ];
  }
  return [
    { type: EventType.TEXT_MESSAGE_START, messageId, role: "assistant" },
    { type: EventType.TEXT_MESSAGE_CONTENT, messageId, delta: text },
    { type: EventType.TEXT_MESSAGE_END, messageId },
  ];
}

export function startAgent(options) {
  const runToolLoop = createToolLoop(options);
  const app = express().use(express.json());
  app.post("/agent", async (request, response) => {
    const { threadId, runId, messages } = RunAgentInputSchema.parse(request.body);
    const encoder = new EventEncoder({ accept: request.get("accept") });
    const sendEvent = (event) => response.write(encoder.encodeBinary(event));
    response.setHeader("content-type", encoder.getContentType());
    sendEvent({ type: EventType.RUN_STARTED, threadId, runId });
    const caller = { userId: request.get("x-user-id"), conversationId: threadId };
    for await (const step of runToolLoop(caller, messages.map(toChatMessage))) toEvents(step).forEach(sendEvent);
    sendEvent({ type: EventType.RUN_FINISHED, threadId, runId });
    response.end();
  });
  return listenOnLoopback(app);
}
