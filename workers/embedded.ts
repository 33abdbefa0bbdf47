import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@temporalio/client";
import { NativeConnection } from "@temporalio/worker";
import type { Logger } from "pino";
import { getErrorMessage } from "../engine/errors.ts";
import { getClientTracingOptions } from "./telemetry.ts";
import { createWorker, installRuntime } from "./worker.ts";

const HEALTH_TIMEOUT_MS = 30_000;
const HEALTH_POLL_INTERVAL_MS = 20;

/** The server accepts TCP connections shortly before it serves requests. */
async function connectWhenHealthy(address: string): Promise<NativeConnection> {
  for (const deadline = Date.now() + HEALTH_TIMEOUT_MS; ; await sleep(HEALTH_POLL_INTERVAL_MS)) {
    try {
      return await NativeConnection.connect({ address });
    } catch (error) {
      // The SDK exposes the gRPC status only in the error message.
      if (!getErrorMessage(error).includes("currently unavailable") || Date.now() > deadline) throw error;
    }
  }
}

/** Runs a worker in this process until `callback` settles. */
export async function withEmbeddedWorker<T>(
  { address, taskQueue }: { address: string; taskQueue: string },
  log: Logger,
  activities: object,
  callback: (client: Client) => Promise<T>,
): Promise<T> {
  installRuntime(log);
  const connection = await connectWhenHealthy(address);
  try {
    const worker = await createWorker(connection, { namespace: "default", taskQueue }, activities);
    return await worker.runUntil(() => callback(new Client({ connection, ...getClientTracingOptions() })));
  } finally {
    await connection.close();
  }
}
