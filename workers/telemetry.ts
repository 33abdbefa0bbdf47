import type { ClientOptions } from "@temporalio/client";
import type { WorkerOptions } from "@temporalio/worker";
import type { Secrets } from "../engine/endpoint.ts";
import type { Store } from "../store/store.ts";
import { resolveRoutes } from "./telemetry/settings.ts";
import type { Telemetry } from "./telemetry-sdk.ts";

export interface TelemetryOptions {
  env: Secrets;
  /** Called for an invalid setting or an unreachable collector. */
  warn(message: string): void;
  /** If set, the backlog gauges report this store's active runs. */
  store?: Store;
}

/** Reference-counted per process, since audits share the global context. The first caller's settings apply to all. */
let sharedTelemetry: { starting: Promise<Telemetry>; referenceCount: number } | null = null;
let activeTelemetry: Telemetry | null = null;

/** Enables telemetry if `env` or the host application configures it. The returned function releases and flushes it. */
export async function startTelemetry({ env, warn, store }: TelemetryOptions): Promise<() => Promise<void>> {
  const routes = resolveRoutes(env, warn);
  if (!routes) return async () => {};
  sharedTelemetry ??= {
    starting: import("./telemetry-sdk.ts").then((sdk) => sdk.startTelemetrySdk(routes, env, warn)),
    referenceCount: 0,
  };
  const acquired = sharedTelemetry;
  acquired.referenceCount++;
  const telemetry = await acquired.starting;
  activeTelemetry = telemetry;
  const unregisterGauges = store && telemetry.registerBacklogGauges(store);
  return async () => {
    if (--acquired.referenceCount === 0) {
      sharedTelemetry = activeTelemetry = null;
      await telemetry.close();
    }
    unregisterGauges?.();
  };
}

export async function withTelemetry<T>(options: TelemetryOptions, callback: () => Promise<T>): Promise<T> {
  const releaseTelemetry = await startTelemetry(options);
  try {
    return await callback();
  } finally {
    await releaseTelemetry();
  }
}

/** Options for each Temporal client and worker. Empty when telemetry is disabled. */
export const getClientTracingOptions = (): Pick<ClientOptions, "interceptors"> => activeTelemetry?.client ?? {};
export const getWorkerTracingOptions = (): Partial<WorkerOptions> => activeTelemetry?.worker ?? {};
