// Loaded only when telemetry is enabled.
import { createTraceState, type Tracer } from "@opentelemetry/api";
import type { ClientOptions } from "@temporalio/client";
import {
  OpenTelemetryActivityInboundInterceptor,
  OpenTelemetryWorkflowClientInterceptor,
} from "@temporalio/interceptors-opentelemetry";
import type { SerializableSpan } from "@temporalio/interceptors-opentelemetry/lib/workflow/definitions.js";
import type { WorkerOptions } from "@temporalio/worker";
import type { WorkflowInfo } from "@temporalio/workflow";
import type { Secrets } from "../engine/endpoint.ts";
import { setObserver } from "../platform/observer.ts";
import { resolvePackagePath } from "../platform/package-files.ts";
import type { Store } from "../store/store.ts";
import { registerBacklogGauges } from "./telemetry/backlog.ts";
import { openProviders, type TelemetryProviders } from "./telemetry/providers.ts";
import { createRecorder } from "./telemetry/recorder.ts";
import type { Routes } from "./telemetry/settings.ts";

export interface Telemetry {
  client: Pick<ClientOptions, "interceptors">;
  worker: Partial<WorkerOptions>;
  registerBacklogGauges(store: Store): () => void;
  close(): Promise<void>;
}

/** Workflow spans are created in the workflow sandbox, and cannot be passed to a host application's provider. */
function createWorkflowSpanOptions(spanSink: TelemetryProviders["spanSink"]): Partial<WorkerOptions> {
  if (!spanSink) return {};
  const exportSpans = ({ workflowId, runId, taskQueue }: WorkflowInfo, spans: SerializableSpan[]): void => {
    // Temporal's exporter targets an older OpenTelemetry SDK, and would copy the workflow memo to each span.
    for (const { spanContext, parentSpanId, instrumentationLibrary, attributes, ...span } of spans) {
      const context = { ...spanContext, traceState: createTraceState(spanContext.traceState) };
      spanSink.spanProcessor.onEnd({
        ...span,
        spanContext: () => context,
        parentSpanContext: parentSpanId ? { ...context, spanId: parentSpanId } : undefined,
        attributes: { ...attributes, temporalWorkflowId: workflowId, run_id: runId, taskQueue },
        instrumentationScope: instrumentationLibrary,
        resource: spanSink.resource,
      });
    }
  };
  return {
    workflowBundle: { codePath: resolvePackagePath("dist/workflows-traced.js") },
    sinks: { exporter: { export: { fn: exportSpans } } },
  };
}

function createTemporalTracing(
  tracer: Tracer,
  spanSink: TelemetryProviders["spanSink"],
): Pick<Telemetry, "client" | "worker"> {
  const interceptor = new OpenTelemetryWorkflowClientInterceptor({ tracer });
  return {
    // Traces only workflow starts: each periodic `describe` call for an active run would add a trace.
    client: { interceptors: { workflow: [{ startWithDetails: interceptor.startWithDetails.bind(interceptor) }] } },
    worker: {
      ...createWorkflowSpanOptions(spanSink),
      interceptors: {
        activity: [(activity) => ({ inbound: new OpenTelemetryActivityInboundInterceptor(activity, { tracer }) })],
      },
    },
  };
}

export async function startTelemetrySdk(
  routes: Routes,
  env: Secrets,
  warn: (message: string) => void,
): Promise<Telemetry> {
  const { tracer, meter, spanSink, close } = await openProviders(routes, env, warn);
  setObserver(createRecorder(tracer, meter));
  return {
    ...(routes.traces ? createTemporalTracing(tracer, spanSink) : { client: {}, worker: {} }),
    registerBacklogGauges: (store) => registerBacklogGauges(meter, store),
    close() {
      setObserver(null);
      return close();
    },
  };
}
