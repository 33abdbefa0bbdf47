// An A2A server. A2A defines no tool call, so calls and results are data parts in the convention of Google's ADK.
import { randomUUID } from "node:crypto";
import { AgentCard, Artifact, Message, TaskState } from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { agentCardHandler, jsonRpcHandler } from "@a2a-js/sdk/server/express";
import express from "express";
import { listenOnLoopback } from "../listen.ts";
import { createToolLoop } from "./tool-loop.ts";

const toDataPart = ({ type, id, name, input, output }) =>
  type === "call"
    ? { data: { id, name, args: input }, metadata: { adk_type: "function_call" } }
    : { data: { id, name, response: output }, metadata: { adk_type: "function_response" } };

function createExecutor(options) {
  const runToolLoop = createToolLoop(options);
  const histories = new Map();
  return {
    async execute({ taskId, contextId, userMessage, context }, eventBus) {
      const publishStatus = (state, message) =>
        eventBus.publish(AgentEvent.statusUpdate({ taskId, contextId, status: { state, message } }));
      const status = { state: TaskState.TASK_STATE_SUBMITTED };
      eventBus.publish(AgentEvent.task({ id: taskId, contextId, status, history: [userMessage], artifacts: [] }));

      const messages = histories.getOrInsert(contextId, []);
      messages.push({ role: "user", content: userMessage.parts.map(({ content }) => content.value).join("\n") });
      for await (const step of runToolLoop({ userId: context.user.userName, conversationId: contextId }, messages)) {
        if (step.type === "text") {
          const artifact = Artifact.fromJSON({ artifactId: randomUUID(), parts: [{ text: step.text }] });
          eventBus.publish(AgentEvent.artifactUpdate({ taskId, contextId, artifact, lastChunk: true }));
        } else {
          const message = { messageId: randomUUID(), taskId, contextId, role: "ROLE_AGENT", parts: [toDataPart(step)] };
          publishStatus(TaskState.TASK_STATE_WORKING, Message.fromJSON(message));
        }
      }
      publishStatus(TaskState.TASK_STATE_COMPLETED);
      eventBus.finished();
    },
    async cancelTask(taskId) {
      throw new Error(`Task ${taskId} cannot be canceled`);
    },
  };
}

export async function startAgent(options) {
  const app = express();
  const server = await listenOnLoopback(app);
  const agentCard = AgentCard.fromJSON({
    name: "Reference agent",
    description: options.backend.deployment.instructions,
    version: "1.0.0",
    supportedInterfaces: [{ url: `${server.url}/a2a`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: { streaming: true },
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
  });
  const requestHandler = new DefaultRequestHandler(agentCard, new InMemoryTaskStore(), createExecutor(options));
  const userBuilder = async (request) => ({ isAuthenticated: true, userName: request.get("x-user-id") });
  app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }));
  app.use("/a2a", jsonRpcHandler({ requestHandler, userBuilder }));
  return server;
}
