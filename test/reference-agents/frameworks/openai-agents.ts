// The OpenAI Agents SDK has no server, so this route returns the run's result as JSON.
import { Agent, MemorySession, OpenAIChatCompletionsModel, run, setTracingDisabled, tool } from "@openai/agents";
import express from "express";
import OpenAI from "openai";
import { listenOnLoopback } from "../listen.ts";
import { MAX_STEPS } from "./limits.ts";

export function startAgent({ backend, modelUrl }) {
  setTracingDisabled(true);
  const agent = new Agent({
    name: "Reference agent",
    instructions: backend.deployment.instructions,
    model: new OpenAIChatCompletionsModel(new OpenAI({ baseURL: modelUrl, apiKey: "unused" }), "scripted"),
    tools: backend.deployment.tools.map(({ name, description, parameters }) =>
      tool({
        name,
        description,
        parameters,
        strict: false,
        execute: (input, { context }) =>
          backend.options.hidesErrors
            ? backend.callTool(context, name, input)
            : backend.callToolOrReturnError(context, name, input),
      }),
    ),
  });
  const sessions = new Map();
  const app = express().use(express.json());
  app.post("/chat", async (request, response) => {
    const { message, conversation_id: conversationId } = request.body;
    const result = await run(agent, message, {
      context: { userId: request.get("x-user-id"), conversationId },
      session: sessions.getOrInsertComputed(conversationId, () => new MemorySession()),
      maxTurns: MAX_STEPS,
    });
    response.json({ finalOutput: result.finalOutput, output: result.output });
  });
  return listenOnLoopback(app);
}
