import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { context, type Meter, metrics, propagation, type Tracer, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { ExportResultCode, parseKeyPairsIntoRecord, W3CTraceContextPropagator } from "@opentelemetry/core";
import { type Resource, resourceFromAttributes } from "@opentelemetry/resources";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { BatchSpanProcessor, type SpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import type { Secrets } from "../../engine/endpoint.ts";
import { getRemitVersion } from "../../platform/package-files.ts";
import { createMetricExporter, createSpanExporter, type ExportCallbacks } from "./exporters.ts";
import { createSampler } from "./sampler.ts";
import type { Destination, Route, Routes, Signal } from "./settings.ts";

const FLUSH_TIMEOUT_MS = 2000;
/** With a fast endpoint, more spans end during one export than the SDK's default queue of 2,048 holds. */
const MAX_QUEUED_SPANS = 8192;
const SPAN_INTERVAL_MS = 5000;
const METRIC_INTERVAL_MS = 60_000;

export interface TelemetryProviders {
  tracer: Tracer;
  meter: Meter;
  /** Accepts spans created outside this tracer, such as workflow spans. Null unless Remit itself exports traces. */
  spanSink: { spanProcessor: SpanProcessor; resource: Resource } | null;
  /** Flushes pending telemetry, for at most `FLUSH_TIMEOUT_MS`. */
  close(): Promise<void>;
}

const getCollector = (route: Route): Destination | null => (route === "host" ? null : route);
const parsePositiveNumber = (text: string | undefined, defaultValue: number): number =>
  Number(text) >= 1 ? Number(text) : defaultValue;

const createResource = (env: Secrets): Resource =>
  resourceFromAttributes({
    "service.name": "remit",
    "service.version": getRemitVersion(),
    // Without an instance id, two workers' counters would overwrite each other.
    "service.instance.id": randomUUID(),
    ...parseKeyPairsIntoRecord(env.OTEL_RESOURCE_ATTRIBUTES),
    ...(env.OTEL_SERVICE_NAME && { "service.name": env.OTEL_SERVICE_NAME }),
  });

/** Temporal's interceptors need a global context manager and propagator. The returned function undoes the changes. */
function installGlobals(): () => void {
  const hasSetManager = context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  const hasSetPropagator = propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  return () => {
    if (hasSetManager) context.disable();
    if (hasSetPropagator) propagation.disable();
  };
}

/** The providers are never registered globally, so no instrumented library can record prompts through them. */
export async function openProviders(
  routes: Routes,
  env: Secrets,
  warn: (message: string) => void,
): Promise<TelemetryProviders> {
  const { signal: abortSignal } = new AbortController();
  setMaxListeners(0, abortSignal);
  let isClosed = false;
  const failingSignals = new Set<Signal>();
  const exportCallbacks: ExportCallbacks = {
    abortSignal,
    onResult(signal, { code, error }) {
      if (code === ExportResultCode.SUCCESS) return void failingSignals.delete(signal);
      if (failingSignals.has(signal) || isClosed) return;
      failingSignals.add(signal);
      const reason = (error as NodeJS.ErrnoException | undefined)?.code ?? error?.message;
      warn(`The OpenTelemetry collector did not accept ${signal} (${reason}). Audits continue without it.`);
    },
  };
  const resource = createResource(env);
  const [traceCollector, metricCollector] = [getCollector(routes.traces), getCollector(routes.metrics)];
  const spanProcessor =
    traceCollector &&
    new BatchSpanProcessor({
      exporter: await createSpanExporter(traceCollector, exportCallbacks),
      scheduledDelayMillis: parsePositiveNumber(env.OTEL_BSP_SCHEDULE_DELAY, SPAN_INTERVAL_MS),
      maxQueueSize: parsePositiveNumber(env.OTEL_BSP_MAX_QUEUE_SIZE, MAX_QUEUED_SPANS),
    });
  const reader =
    metricCollector &&
    new PeriodicExportingMetricReader({
      exporter: await createMetricExporter(metricCollector, exportCallbacks),
      exportIntervalMillis: parsePositiveNumber(env.OTEL_METRIC_EXPORT_INTERVAL, METRIC_INTERVAL_MS),
    });
  const tracerProvider =
    spanProcessor &&
    new TracerProvider({ resource, sampler: createSampler(env, warn), spanProcessors: [spanProcessor] });
  const meterProvider = reader && new MeterProvider({ resource, readers: [reader] });
  const uninstallGlobals = tracerProvider && installGlobals();

  return {
    tracer: (tracerProvider ?? trace).getTracer("remit", getRemitVersion()),
    meter: (meterProvider ?? metrics).getMeter("remit", getRemitVersion()),
    spanSink: spanProcessor && { spanProcessor, resource },
    async close() {
      uninstallGlobals?.();
      const hasTimedOut = await new Promise<boolean>((resolve) => {
        const timer = setTimeout(resolve, FLUSH_TIMEOUT_MS, true);
        void Promise.allSettled([tracerProvider?.shutdown(), meterProvider?.shutdown()]).then(() => {
          clearTimeout(timer);
          resolve(false);
        });
      });
      if (hasTimedOut && failingSignals.size === 0)
        warn("The OpenTelemetry collector is slow or down, so the last telemetry may be lost.");
      isClosed = true;
      // Only dispatches the event: a retry that opens a socket on an aborted signal throws an uncaught error.
      abortSignal.dispatchEvent(new Event("abort"));
    },
  };
}
