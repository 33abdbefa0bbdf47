// A LangServe-style route that returns the graph's state, in which LangChain.js serializes each message itself.
import { MemorySaver } from "@langchain/langgraph";
import express from "express";
import { listenOnLoopback } from "../listen.ts";
import { createGraph } from "./create-graph.ts";

export function startAgent(options) {
  const graph = createGraph(options).compile({ checkpointer: new MemorySaver() });
  const app = express().use(express.json());
  app.post("/invoke", async (request, response) => {
    const { input, config } = request.body;
    const configurable = { thread_id: config.configurable.thread_id, "x-user-id": request.get("x-user-id") };
    response.json({ output: await graph.invoke(input, { configurable }) });
  });
  return listenOnLoopback(app);
}
