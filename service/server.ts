import { once, setMaxListeners } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { getErrorMessage, UserError } from "../engine/errors.ts";
import type { Service } from "./api/app.ts";
import { createServiceApp } from "./app.ts";

const DRAIN_MS = 5000;
const REQUEST_TIMEOUT_MS = 30_000;

export interface ServiceServer {
  url: string;
  loopback: boolean;
  /** Ends event streams, and waits up to DRAIN_MS for other requests. */
  close(): Promise<void>;
}

export async function startServer(
  service: Omit<Service, "shutdownSignal">,
  host: string,
  port: number,
): Promise<ServiceServer> {
  const shutdownController = new AbortController();
  setMaxListeners(0, shutdownController.signal);
  const app = createServiceApp({ ...service, shutdownSignal: shutdownController.signal });
  // By default the listener replaces the global Request and Response, which an embedded audit's providers use.
  const handleRequest = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const activeRequests = new Set<Promise<unknown>>();
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, (request, response) => {
    const done: Promise<unknown> = Promise.allSettled([handleRequest(request, response), finished(response)]).then(() =>
      activeRequests.delete(done),
    );
    activeRequests.add(done);
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new UserError(
      `Cannot listen on ${host} port ${port} (${getErrorMessage(error)}). Choose another --host or --port.`,
    );
  }
  const { address, family, port: boundPort } = server.address() as AddressInfo;
  return {
    url: `http://${family === "IPv6" ? `[${address}]` : address}:${boundPort}`,
    loopback: address === "::1" || address.startsWith("127."),
    async close() {
      const closed = once(server.close(), "close");
      shutdownController.abort();
      await Promise.race([Promise.all(activeRequests), sleep(DRAIN_MS, undefined, { ref: false })]);
      server.closeAllConnections();
      await closed;
    },
  };
}
