import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";

/**
 * Hono's `bodyLimit` copies a request that has no Content-Length with `new Request(request)`, which throws for the
 * lightweight requests of @hono/node-server unless it replaces the global `Request`. This passes it a native one.
 */
export function limitRequestBody(options: Parameters<typeof bodyLimit>[0]): MiddlewareHandler {
  const enforceLimit = bodyLimit(options);
  return (context, next) => {
    const { url, method, headers, body, signal } = context.req.raw;
    if (body && !headers.has("content-length"))
      context.req.raw = new Request(url, { method, headers, body, signal, duplex: "half" });
    return enforceLimit(context, next);
  };
}
