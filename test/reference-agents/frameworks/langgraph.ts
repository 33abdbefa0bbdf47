// The server behind `langgraphjs dev`. It copies a request's `x-` headers into `configurable`.
import { startServer } from "@langchain/langgraph-api/server";
import { createGraph } from "./create-graph.ts";

/** The server imports the graph from this module by name. */
export let graph: ReturnType<typeof createGraph>;

export async function startAgent(options) {
  graph = createGraph(options);
  const { host } = await startServer({
    host: "127.0.0.1",
    port: 0,
    // An idle worker polls the queue about twice a second, so many workers keep the latency low.
    nWorkers: 50,
    cwd: process.cwd(),
    graphs: { agent: `${import.meta.filename}:graph` },
  });
  return { url: `http://${host}` };
}
