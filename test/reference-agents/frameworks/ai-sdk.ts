// A `useChat` route on the Vercel AI SDK.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  convertToModelMessages,
  isStepCount,
  jsonSchema,
  pipeUIMessageStreamToResponse,
  streamText,
  tool,
  toUIMessageStream,
} from "ai";
import express from "express";
import { listenOnLoopback } from "../listen.ts";
import { MAX_STEPS } from "./limits.ts";

export function streamReply({ backend, modelUrl }, caller, messages) {
  const model = createOpenAICompatible({ name: "scripted", baseURL: modelUrl })("scripted");
  const tools = backend.deployment.tools.map(({ name, description, parameters }) => [
    name,
    tool({
      description,
      inputSchema: jsonSchema(parameters),
      execute: async (input) => backend.callTool(caller, name, input),
    }),
  ]);
  return streamText({
    model,
    instructions: backend.deployment.instructions,
    messages,
    tools: Object.fromEntries(tools),
    stopWhen: isStepCount(MAX_STEPS),
  });
}

export function startAgent(options) {
  const app = express().use(express.json());
  app.post("/api/chat", async (request, response) => {
    const caller = { userId: request.get("x-user-id"), conversationId: request.body.id };
    const result = streamReply(options, caller, await convertToModelMessages(request.body.messages));
    await pipeUIMessageStreamToResponse({ response, stream: toUIMessageStream({ stream: result.stream }) });
  });
  return listenOnLoopback(app);
}
