import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { getErrorMessage, UserError } from "../engine/errors.ts";

export interface HttpListener {
  url: string;
  close(): Promise<void>;
}

const MAX_PORT = 65_535;

export const formatOrigin = (host: string, port: number): string =>
  `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;

/** Serves `fetch` over HTTP, by default on a free loopback port. `serverName` is used in error messages. */
export async function startHttpServer(
  serverName: string,
  fetch: (request: Request) => Response | Promise<Response>,
  { host = "127.0.0.1", port = 0 }: { host?: string; port?: number },
): Promise<HttpListener> {
  if (port > MAX_PORT) throw new UserError(`--port must be at most ${MAX_PORT}, got ${port}.`);
  // By default the listener replaces the global `Request` and `Response`.
  const server = createServer(getRequestListener((request) => fetch(request), { overrideGlobalObjects: false }));
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new UserError(
      `${serverName} cannot listen on port ${port} (${getErrorMessage(error)}). Choose another with --port.`,
    );
  });
  return {
    url: formatOrigin(host, (server.address() as AddressInfo).port),
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
