import { SystemMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";

/** LangGraph's model and tools loop, not yet compiled. It reads `x-user-id` and `thread_id` from `configurable`. */
export function createGraph({ backend, modelUrl }) {
  const tools = backend.deployment.tools.map(({ name, description, parameters }) =>
    tool(
      async (input, { configurable }) =>
        JSON.stringify(
          backend.callTool({ userId: configurable["x-user-id"], conversationId: configurable.thread_id }, name, input),
        ),
      { name, description, schema: parameters },
    ),
  );
  const model = new ChatOpenAI({ model: "scripted", apiKey: "unused", configuration: { baseURL: modelUrl } }).bindTools(
    tools,
  );
  const instructions = new SystemMessage(backend.deployment.instructions);
  return new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({ messages: [await model.invoke([instructions, ...messages])] }))
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model");
}
