import {
  type LogLevel,
  type NativeConnection,
  Runtime,
  type Logger as SdkLogger,
  Worker,
  type WorkerOptions,
} from "@temporalio/worker";
import type { Logger } from "pino";
import { resolvePackagePath } from "../platform/package-files.ts";
import { getWorkerTracingOptions } from "./telemetry.ts";

/** Activities are I/O-bound, and each endpoint's own limits bound the number of concurrent calls. */
export const MAX_CONCURRENT_ACTIVITIES = 1000;

function createSdkLogger(log: Logger): SdkLogger {
  const writeLog = (level: LogLevel, message: string, { error }: Record<string, unknown> = {}): void =>
    log[level === "ERROR" ? "error" : level === "WARN" ? "warn" : "debug"]({ err: error, source: "temporal" }, message);
  const createLevelLogger = (level: LogLevel) => (message: string, metadata?: Record<string, unknown>) =>
    writeLog(level, message, metadata);
  return {
    log: writeLog,
    trace: createLevelLogger("TRACE"),
    debug: createLevelLogger("DEBUG"),
    info: createLevelLogger("INFO"),
    warn: createLevelLogger("WARN"),
    error: createLevelLogger("ERROR"),
  };
}

/** Forwards SDK logs to `log`, and disables the SDK's signal handlers. Call it before connecting. */
export function installRuntime(log: Logger): void {
  try {
    Runtime.install({
      logger: createSdkLogger(log),
      shutdownSignals: [],
      telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" }, forward: {} } },
    });
  } catch (error) {
    // An earlier audit in this process, or the host application, has already installed a runtime.
    if ((error as Error).name !== "IllegalStateError") throw error;
  }
}

export function createWorker(
  connection: NativeConnection,
  { namespace, taskQueue }: { namespace: string; taskQueue: string },
  activities: object,
  overrides: Partial<WorkerOptions> = {},
): Promise<Worker> {
  return Worker.create({
    connection,
    namespace,
    taskQueue,
    workflowBundle: { codePath: resolvePackagePath("dist/workflows.js") },
    maxConcurrentActivityTaskExecutions: MAX_CONCURRENT_ACTIVITIES,
    // Hundreds of probe batches can wait for one judge, and their heartbeats then dominate the server's load.
    maxHeartbeatThrottleInterval: "7s",
    ...getWorkerTracingOptions(),
    ...overrides,
    activities,
  });
}
