import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { getErrorMessage, UserError } from "../../engine/errors.ts";

/** `/healthz` always returns 200. `/readyz` returns 503, with the names of the failing checks, if any check fails. */
export async function serveHealth(
  host: string,
  port: number,
  getChecks: () => Record<string, boolean>,
): Promise<Server> {
  const server = createServer((request, response) => {
    const path = request.url?.split("?")[0];
    const failingChecks =
      path === "/readyz" ? Object.entries(getChecks()).flatMap(([name, ok]) => (ok ? [] : name)) : [];
    const status = path !== "/healthz" && path !== "/readyz" ? 404 : failingChecks.length > 0 ? 503 : 200;
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify({ ok: status === 200, failing: failingChecks }));
  });
  try {
    await once(server.listen(port, host), "listening");
    return server;
  } catch (error) {
    throw new UserError(`Cannot listen on --health-port ${port}: ${getErrorMessage(error)}`);
  }
}
