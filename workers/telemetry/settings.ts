import type { Secrets } from "../../engine/endpoint.ts";

export type Signal = "traces" | "metrics";

export interface Destination {
  url: string;
  json: boolean;
  /** Comma-separated `name=value` lists; later lists take precedence. */
  headers: (string | undefined)[];
  timeoutMs: number;
}

/** A signal's destination: a collector, the host application's registered provider, or null if disabled. */
export type Route = Destination | "host" | null;
export type Routes = Record<Signal, Route>;

/** Below the OTLP default of 10 s, since the exporter retries for this long and keeps the process alive. */
const DEFAULT_EXPORT_TIMEOUT_MS = 3000;

/** Reads the global registry of `@opentelemetry/api` directly, to avoid loading the package. */
function hasHostProvider(signal: Signal): boolean {
  const registered = Reflect.get(globalThis, Symbol.for("opentelemetry.js.api.1"));
  return Boolean(registered?.[signal === "traces" ? "trace" : "metrics"]);
}

function resolveRoute(signal: Signal, env: Secrets, warn: (message: string) => void): Route {
  if (hasHostProvider(signal)) return "host";
  const signalName = signal.toUpperCase();
  const readOtlpVariable = (name: string): string | undefined => env[`OTEL_EXPORTER_OTLP_${name}`]?.trim() || undefined;
  const readSignalVariable = (name: string): string | undefined => readOtlpVariable(`${signalName}_${name}`);
  const disableSignal = (reason: string): null => {
    warn(`No ${signal} are exported: ${reason}`);
    return null;
  };

  const baseUrl = readOtlpVariable("ENDPOINT");
  const url = readSignalVariable("ENDPOINT") ?? (baseUrl && `${baseUrl.replace(/\/$/, "")}/v1/${signal}`);
  const exporters = (env[`OTEL_${signalName}_EXPORTER`]?.trim() || "otlp").toLowerCase().split(/\s*,\s*/);
  if (!url || exporters.includes("none")) return null;
  if (!exporters.includes("otlp")) return disableSignal(`OTEL_${signalName}_EXPORTER must be otlp or none.`);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    return disableSignal("the OTLP endpoint must be an http(s):// URL.");
  const protocol = (readSignalVariable("PROTOCOL") ?? readOtlpVariable("PROTOCOL") ?? "http/protobuf").toLowerCase();
  if (protocol !== "http/protobuf" && protocol !== "http/json") {
    return disableSignal("the OTLP protocol must be http/protobuf or http/json. A collector takes both on port 4318.");
  }
  const timeoutMs = Number(readSignalVariable("TIMEOUT") ?? readOtlpVariable("TIMEOUT"));
  return {
    url,
    json: protocol === "http/json",
    headers: [readOtlpVariable("HEADERS"), readSignalVariable("HEADERS")],
    timeoutMs: Number.isFinite(timeoutMs) && timeoutMs > 0 ? timeoutMs : DEFAULT_EXPORT_TIMEOUT_MS,
  };
}

/** Returns null if telemetry is disabled. An invalid setting disables its signal with a warning, and never throws. */
export function resolveRoutes(env: Secrets, warn: (message: string) => void): Routes | null {
  if (env.OTEL_SDK_DISABLED?.trim().toLowerCase() === "true") return null;
  const routes = { traces: resolveRoute("traces", env, warn), metrics: resolveRoute("metrics", env, warn) };
  return routes.traces || routes.metrics ? routes : null;
}
