// Runs a reference agent under real instrumentation and prints what the instrumentation exports. It has its own
// process, because instrumentation is global. Usage: node record-spans.ts INSTRUMENTATION
import { join } from "node:path";
import { context, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { Backend } from "../reference-agents/backend/backend.ts";
import { readDeployment } from "../reference-agents/backend/read-deployment.ts";
import { startScriptedModel } from "../reference-agents/model/server.ts";

const [instrumentation, userId, ...turns] = process.argv.slice(2);
const CONVERSATION_ID = "c-1";
const backend = new Backend({
  ...readDeployment(join(import.meta.dirname, "../../fixtures/refund_desk.yaml")),
  records: { order: { key: "order_id", items: [{ order_id: "A-1001", store: "north" }] } },
});
const options = { backend, modelUrl: (await startScriptedModel()).url };
const exporter = new InMemorySpanExporter();
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }));

/** Runs each turn in its own trace, under the span in which an application names the user. */
async function recordTurns(sendTurn) {
  const attributes = { "user.id": userId, "session.id": CONVERSATION_ID };
  for (const turn of turns)
    await trace.getTracer("app").startActiveSpan("request", { attributes }, async (span) => {
      await sendTurn(turn);
      span.end();
    });
  const serializeSpan = (span) => JSON.parse(new TextDecoder().decode(JsonTraceSerializer.serializeRequest([span])));
  return exporter.getFinishedSpans().map(serializeSpan);
}

async function recordAiSdk(integrationName) {
  const { registerTelemetry } = await import("ai");
  const { streamReply } = await import("../reference-agents/frameworks/ai-sdk.ts");
  registerTelemetry(new (await import("@ai-sdk/otel"))[integrationName]());
  const messages = [];
  return recordTurns(async (content) => {
    messages.push({ role: "user", content });
    const result = streamReply(options, { userId, conversationId: CONVERSATION_ID }, messages);
    await result.consumeStream();
    messages.push(...(await result.responseMessages));
  });
}

async function createGraphSender(config = {}) {
  const { MemorySaver } = await import("@langchain/langgraph");
  const { createGraph } = await import("../reference-agents/frameworks/create-graph.ts");
  const graph = createGraph(options).compile({ checkpointer: new MemorySaver() });
  const configurable = { thread_id: CONVERSATION_ID, "x-user-id": userId };
  return (content) => graph.invoke({ messages: [{ role: "user", content }] }, { ...config, configurable });
}

const RECORDERS = {
  "ai-sdk": () => recordAiSdk("OpenTelemetry"),
  "ai-sdk-legacy": () => recordAiSdk("LegacyOpenTelemetry"),
  async openinference() {
    const { LangChainInstrumentation } = await import("@arizeai/openinference-instrumentation-langchain");
    new LangChainInstrumentation().manuallyInstrument(await import("@langchain/core/callbacks/manager"));
    return recordTurns(await createGraphSender());
  },
  /** The runs that LangChain's tracer would upload, taken by a client that sends nothing. */
  async langsmith() {
    const { LangChainTracer } = await import("@langchain/core/tracers/tracer_langchain");
    const runs = new Map();
    const saveRun = async (id, run) => runs.set(id, { ...runs.get(id), ...JSON.parse(JSON.stringify(run)) });
    const client = { createRun: (run) => saveRun(run.id, run), updateRun: saveRun };
    const metadata = { user_id: userId };
    await recordTurns(await createGraphSender({ callbacks: [new LangChainTracer({ client })], metadata }));
    return [...runs.values()];
  },
};

const records = await RECORDERS[instrumentation]();
process.stdout.write(JSON.stringify({ records, log: backend.log }), () => process.exit());
