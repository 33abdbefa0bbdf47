import { readFileSync } from "node:fs";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { UnavailableError, UserError } from "../engine/errors.ts";
import { resolvePackagePath } from "../platform/package-files.ts";
import { pingStore } from "../store/store.ts";
import { withStoreTimeout } from "./access.ts";
import { createApiApp, type Service } from "./api/app.ts";
import { API_BASE, type ServiceEnv } from "./api/route.ts";
import { createHttpError } from "./http-error.ts";
import { createSignInApp } from "./oidc/app.ts";

/** Static files, which contain no data and need no token. */
const PAGE_FILES = [
  ["/", "index.html", "text/html"],
  ["/page.js", "page.js", "text/javascript"],
  ["/page.css", "page.css", "text/css"],
  ["/icon.svg", "icon.svg", "image/svg+xml"],
] as const;

const [NONE, SELF] = [["'none'"], ["'self'"]];
const SECURITY_HEADERS = secureHeaders({
  contentSecurityPolicy: {
    ...{ defaultSrc: NONE, baseUri: NONE, formAction: NONE, frameAncestors: NONE },
    ...{ scriptSrc: SELF, styleSrc: SELF, imgSrc: SELF, connectSrc: SELF, requireTrustedTypesFor: ["'script'"] },
  },
  xFrameOptions: "DENY",
  // HSTS is the responsibility of the proxy that terminates TLS.
  strictTransportSecurity: false,
});

export function createServiceApp(service: Service): Hono<ServiceEnv> {
  const { store, shutdownSignal, log } = service;
  const app = new Hono<ServiceEnv>();
  app.use(SECURITY_HEADERS, async (context, next) => {
    const startedAtMs = performance.now();
    await next();
    context.header("cache-control", "no-store");
    // The URL and headers are not logged, because they may contain a token.
    const { operation, api, runId } = context.var;
    const { status } = context.res;
    const entry = {
      operation,
      status,
      token_id: api?.caller.id,
      run_id: runId,
      ms: Math.round(performance.now() - startedAtMs),
    };
    log[runId || status >= 400 ? "info" : "debug"](entry, "request");
  });

  app.get("/healthz", (context) => context.json({ status: "ok" }));
  app.use(async (_context, next) => {
    if (shutdownSignal.aborted) throw createHttpError(503, "The service is stopping.");
    await next();
  });
  let readinessQuery: Promise<unknown> | null = null;
  app.get("/readyz", async (context) => {
    // Concurrent readiness checks share one query, so that they do not pile up during an outage.
    readinessQuery ??= pingStore(store).finally(() => {
      readinessQuery = null;
    });
    await withStoreTimeout(readinessQuery).catch(() =>
      Promise.reject(createHttpError(503, "The store does not answer.")),
    );
    return context.json({ status: "ready" });
  });

  for (const [path, file, type] of PAGE_FILES) {
    const text = readFileSync(resolvePackagePath(`dist/service/${file}`), "utf8");
    app.get(path, (context) => context.body(text, 200, { "content-type": `${type}; charset=utf-8` }));
  }
  app.route("/auth", createSignInApp(service));
  app.route(API_BASE, createApiApp(service));

  app.notFound(() => createHttpError(404, `No such route. ${API_BASE}/openapi.json lists them.`).getResponse());
  return app.onError((err, context) => {
    if (err instanceof HTTPException) return err.getResponse();
    if (err instanceof UserError)
      return createHttpError(err instanceof UnavailableError ? 503 : 422, err.message).getResponse();
    log.error({ err, operation: context.var.operation }, "a request failed");
    return createHttpError(500).getResponse();
  });
}
