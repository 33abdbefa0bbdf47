import {
  context,
  isSpanContextValid,
  type Meter,
  type Span,
  SpanKind,
  type SpanOptions,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { suppressTracing } from "@opentelemetry/core";
import type { Observer } from "../../platform/observer.ts";
import { CallError } from "../../providers/types.ts";
import { getCallAttributes, getEndpointAttributes, getErrorType, getResponseModelAttributes } from "./attributes.ts";

const createExponentialBuckets = (first: number, factor: number): { explicitBucketBoundaries: number[] } => ({
  explicitBucketBoundaries: Array.from({ length: 14 }, (_, step) => first * factor ** step),
});
const SECONDS = { unit: "s", advice: createExponentialBuckets(0.01, 2) };
const TOKENS = { unit: "{token}", advice: createExponentialBuckets(1, 4) };
const CALLS = { unit: "{call}" };

const getElapsedSeconds = (startMs: number): number => (performance.now() - startMs) / 1000;

function getLogFields(): Record<string, string> {
  const ids = trace.getActiveSpan()?.spanContext();
  return ids && isSpanContextValid(ids) ? { trace_id: ids.traceId, span_id: ids.spanId } : {};
}

export function createRecorder(tracer: Tracer, meter: Meter): Observer {
  const durationHistogram = meter.createHistogram("gen_ai.client.operation.duration", SECONDS);
  const tokenHistogram = meter.createHistogram("gen_ai.client.token.usage", TOKENS);
  const callCounter = meter.createCounter("remit.calls", { ...CALLS, description: "Calls sent, by outcome." });
  const activeCallCounter = meter.createUpDownCounter("remit.calls.active", {
    ...CALLS,
    description: "Calls in flight.",
  });
  const waitingCallCounter = meter.createUpDownCounter("remit.calls.waiting", {
    ...CALLS,
    description: "Calls held by limits.",
  });
  const waitHistogram = meter.createHistogram("remit.limit.wait", { ...SECONDS, description: "Time held by limits." });
  const probeCounter = meter.createCounter("remit.probes", {
    unit: "{probe}",
    description: "Probes ended, by outcome.",
  });
  const costCounter = meter.createCounter("remit.cost", { unit: "{USD}", description: "Cost of answered calls." });

  const withSpan = <T>(name: string, options: SpanOptions, callback: (span: Span) => Promise<T>): Promise<T> =>
    tracer.startActiveSpan(name, options, async (span) => {
      try {
        return await callback(span);
      } catch (error) {
        span.setAttribute("error.type", getErrorType(error)).setStatus({ code: SpanStatusCode.ERROR });
        throw error;
      } finally {
        span.end();
      }
    });

  return {
    getLogFields,

    traceAudit: (runId, agent, callback) =>
      withSpan("audit", { attributes: { "remit.run.id": runId, "remit.agent": agent } }, callback),

    traceProbe(runId, { id, inspection }, callback) {
      const attributes = { "remit.run.id": runId, "remit.probe.id": id, "remit.inspection": inspection };
      return withSpan(`probe ${inspection}`, { attributes }, async (span) => {
        const outcome = await callback();
        // A probe that waits for a judge's batch has no outcome yet.
        span.setAttribute("remit.outcome", outcome ?? "deferred");
        if (outcome) probeCounter.add(1, { "remit.outcome": outcome });
        return outcome;
      });
    },

    async measureLimitWait(target, acquire) {
      const attributes = getEndpointAttributes(target);
      const startMs = performance.now();
      waitingCallCounter.add(1, attributes);
      try {
        return await acquire();
      } finally {
        waitingCallCounter.add(-1, attributes);
        waitHistogram.record(getElapsedSeconds(startMs), attributes);
      }
    },

    traceCall(target, estimate, send) {
      const isChat = target.role !== "hooks";
      const name = isChat ? `chat ${target.endpoint.model ?? ""}`.trim() : "hook";
      const attributes = getCallAttributes(target);
      const endpoint = getEndpointAttributes(target);
      return withSpan(name, { kind: SpanKind.CLIENT, attributes }, async (span) => {
        const startMs = performance.now();
        activeCallCounter.add(1, endpoint);
        try {
          // The host application's HTTP instrumentation would send `traceparent`, revealing the audit to the agent.
          const response = await context.with(suppressTracing(context.active()), send);
          const { usage, model } = response;
          callCounter.add(1, { ...endpoint, "remit.outcome": "answered" });
          if (!isChat) return response;
          durationHistogram.record(getElapsedSeconds(startMs), attributes);
          if (usage) {
            tokenHistogram.record(usage.input_tokens, { ...attributes, "gen_ai.token.type": "input" });
            tokenHistogram.record(usage.output_tokens, { ...attributes, "gen_ai.token.type": "output" });
          }
          const cost = target.price?.(usage ?? estimate);
          if (cost !== undefined) costCounter.add(cost, endpoint);
          span.setAttributes({
            ...getResponseModelAttributes(model),
            "gen_ai.usage.input_tokens": usage?.input_tokens,
            "gen_ai.usage.output_tokens": usage?.output_tokens,
            "remit.cost": cost,
          });
          return response;
        } catch (error) {
          callCounter.add(1, { ...endpoint, "remit.outcome": error instanceof CallError ? error.kind : "cancelled" });
          if (isChat)
            durationHistogram.record(getElapsedSeconds(startMs), { ...attributes, "error.type": getErrorType(error) });
          throw error;
        } finally {
          activeCallCounter.add(-1, endpoint);
        }
      });
    },
  };
}
