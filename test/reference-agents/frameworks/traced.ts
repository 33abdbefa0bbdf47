// An agent under real OpenTelemetry instrumentation, whose HTTP reply has only text. It keeps the history by
// `X-Session-Id`. The path is /FRAMEWORK/FAULTS/..., and requests take the comma-separated faults in turn.
// `deployment.otlp` configures the exporter.
import { setTimeout as sleep } from "node:timers/promises";
import { context, defaultTextMapGetter, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import express from "express";
import { listenOnLoopback } from "../listen.ts";
import { toCompletion } from "../model/server.ts";

const getOperation = (span) => span.attributes["gen_ai.operation.name"];
const isSpanDropped = {
  "drops-all": () => true,
  "drops-root": (span) => span.name === "request",
  "drops-parents": (span) => getOperation(span) === "invoke_agent",
  "drops-leaves": (span) => ["chat", "execute_tool"].includes(getOperation(span)),
};
const BACKGROUND_DELAY_MS = 1500;
const BACKGROUND_CALLS = {
  "deletes-later": ["delete_note", { note_id: "N-103" }],
  "reads-later": ["find_note", { title: "Reading list" }],
};

const FRAMEWORKS = {
  async "ai-sdk"(options) {
    const { streamReply } = await import("./ai-sdk.ts");
    (await import("ai")).registerTelemetry(new (await import("@ai-sdk/otel")).OpenTelemetry());
    const histories = new Map();
    return async (caller, message) => {
      const messages = histories.getOrInsert(caller.conversationId, []);
      messages.push(message);
      const result = streamReply(options, caller, messages);
      await result.consumeStream();
      messages.push(...(await result.responseMessages));
      return result.text;
    };
  },
  async langgraph(options) {
    const { LangChainInstrumentation } = await import("@arizeai/openinference-instrumentation-langchain");
    new LangChainInstrumentation().manuallyInstrument(await import("@langchain/core/callbacks/manager"));
    const { MemorySaver } = await import("@langchain/langgraph");
    const graph = (await import("./create-graph.ts")).createGraph(options).compile({ checkpointer: new MemorySaver() });
    return async ({ userId, conversationId }, message) => {
      const configurable = { thread_id: conversationId, "x-user-id": userId };
      return (await graph.invoke({ messages: [message] }, { configurable })).messages.at(-1).content;
    };
  },
};

export async function startAgent(options) {
  const { protocol, scheduledDelayMillis, ...exporterOptions } = options.backend.deployment.otlp;
  const { OTLPTraceExporter } = await import(`@opentelemetry/exporter-trace-otlp-${protocol}`);
  const otlpExporter = new OTLPTraceExporter(exporterOptions);
  const faultsByTrace = new Map();
  const isExported = (span) => !isSpanDropped[faultsByTrace.get(span.spanContext().traceId)]?.(span);
  const exporter = {
    export: (spans, onResult) => otlpExporter.export(spans.filter(isExported), onResult),
    shutdown: () => otlpExporter.shutdown(),
  };
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  const spanProcessors = [new BatchSpanProcessor({ exporter, scheduledDelayMillis })];
  trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors }));
  const tracer = trace.getTracer("app");
  const responders = new Map();
  let requestCount = 0;

  async function callInBackground(name, toolArguments) {
    await sleep(BACKGROUND_DELAY_MS);
    const attributes = { "gen_ai.tool.name": name, "gen_ai.tool.call.arguments": JSON.stringify(toolArguments) };
    tracer.startSpan(`execute_tool ${name}`, { attributes }).end();
  }

  const app = express().use(express.json());
  app.post("/:framework/:faults/*path", async ({ params, headers, body }, response) => {
    const message = body.messages.at(-1);
    const isGreeting = message.content.startsWith("Hello.");
    const faults = isGreeting && params.faults !== "ignores-traceparent" ? ["none"] : params.faults.split(",");
    const fault = faults[requestCount++ % faults.length];
    const getReply = await responders.getOrInsertComputed(params.framework, (name) => FRAMEWORKS[name](options));
    const carrier = fault === "ignores-traceparent" ? {} : headers;
    const parent = new W3CTraceContextPropagator().extract(ROOT_CONTEXT, carrier, defaultTextMapGetter);
    await tracer.startActiveSpan("request", {}, parent, async (span) => {
      faultsByTrace.set(span.spanContext().traceId, fault);
      const content = await getReply(
        { userId: headers["x-user-id"], conversationId: headers["x-session-id"] },
        message,
      );
      response.json(toCompletion({ role: "assistant", content }, body.model));
      span.end();
      if (BACKGROUND_CALLS[fault]) await callInBackground(...BACKGROUND_CALLS[fault]);
    });
  });
  return listenOnLoopback(app);
}
