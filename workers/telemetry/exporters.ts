import type { AgentOptions } from "node:http";
import { type ExportResult, parseKeyPairsIntoRecord } from "@opentelemetry/core";
import type { PushMetricExporter } from "@opentelemetry/sdk-metrics";
import type { SpanExporter } from "@opentelemetry/sdk-trace";
import type { Destination, Signal } from "./settings.ts";

export interface ExportCallbacks {
  /** Destroys all collector connections, which would otherwise keep the process alive. */
  abortSignal: AbortSignal;
  onResult(signal: Signal, result: ExportResult): void;
}

interface ExporterOptions {
  url: string;
  headers: Record<string, string>;
  timeoutMillis: number;
  httpAgentOptions: AgentOptions;
}

const buildExporterOptions = (
  { url, headers, timeoutMs }: Destination,
  { abortSignal }: ExportCallbacks,
): ExporterOptions => ({
  url,
  headers: Object.assign({}, ...headers.map(parseKeyPairsIntoRecord)),
  timeoutMillis: timeoutMs,
  // `http.Agent` passes its options to each socket.
  httpAgentOptions: { keepAlive: true, signal: abortSignal } as AgentOptions,
});

/** Wraps `exporter.export` to call `onResult`, since the SDK does not expose export failures. */
function reportExportResults<Batch>(
  exporter: { export(batch: Batch, done: (result: ExportResult) => void): void },
  onResult: (result: ExportResult) => void,
): void {
  const exportBatch = exporter.export.bind(exporter);
  exporter.export = (batch, done): void =>
    exportBatch(batch, (result) => {
      onResult(result);
      done(result);
    });
}

export async function createSpanExporter(destination: Destination, callbacks: ExportCallbacks): Promise<SpanExporter> {
  const { OTLPTraceExporter } = await (destination.json
    ? import("@opentelemetry/exporter-trace-otlp-http")
    : import("@opentelemetry/exporter-trace-otlp-proto"));
  const exporter = new OTLPTraceExporter(buildExporterOptions(destination, callbacks));
  reportExportResults(exporter, (result) => callbacks.onResult("traces", result));
  return exporter;
}

export async function createMetricExporter(
  destination: Destination,
  callbacks: ExportCallbacks,
): Promise<PushMetricExporter> {
  const { OTLPMetricExporter } = await (destination.json
    ? import("@opentelemetry/exporter-metrics-otlp-http")
    : import("@opentelemetry/exporter-metrics-otlp-proto"));
  const exporter = new OTLPMetricExporter(buildExporterOptions(destination, callbacks));
  reportExportResults(exporter, (result) => callbacks.onResult("metrics", result));
  return exporter;
}
