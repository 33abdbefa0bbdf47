import { finished } from "node:stream/promises";
import { OpenAPIHono } from "@hono/zod-openapi";
import type { Context, MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import type { Logger } from "pino";
import type * as z from "zod";
import { parseJson, truncateText } from "../../engine/text.ts";
import { limitRequestBody } from "../../platform/body-limit.ts";
import { authenticateRequest, type Credential, resolveCaller } from "../access.ts";
import { createHttpError } from "../http-error.ts";
import { createStreamLimiter, createTokenRateLimiter, MAX_BODY_BYTES } from "../limits.ts";
import type { OidcSettings } from "../oidc/settings.ts";
import { createAuthorizedStream } from "../stream.ts";
import { buildServiceOpenApi } from "./openapi.ts";
import { enforceRoutePolicy } from "./policy.ts";
import type { ApiContext, ApiRoute, ServiceEnv } from "./route.ts";
import { API_ROUTES } from "./routes.ts";

const MAX_REPORTED_ISSUES = 5;
const TARGET_NAMES: Record<string, string> = { param: "path", json: "body" };

export interface Service extends Pick<ApiContext, "store" | "control" | "shutdownSignal" | "loadExportSettings"> {
  log: Logger;
  oidc?: OidcSettings;
  /** Per token or session, per minute. */
  limits: { requests: number; starts: number };
}

function createValidationError(target: string, { issues }: z.ZodError): HTTPException {
  const messages = issues
    .slice(0, MAX_REPORTED_ISSUES)
    .map(({ path, message }) =>
      truncateText(`${[TARGET_NAMES[target] ?? target, ...path].join(".")}: ${message}`, 300),
    );
  return createHttpError(400, messages.join("; "));
}

/** Treats every body as JSON, and an empty one as `{}`, so that `curl -d` works without a content type. */
async function prepareJsonBody({ req }: Context<ServiceEnv>): Promise<void> {
  const text = (await req.text()).trim() || "{}";
  if (parseJson(text) === undefined) throw createHttpError(400, "The body is not JSON.");
  req.bodyCache = { text: Promise.resolve(text) as never };
  req.raw.headers.set("content-type", "application/json");
}

export function createApiApp({
  store,
  control,
  shutdownSignal,
  log,
  limits,
  oidc,
  loadExportSettings,
}: Service): OpenAPIHono<ServiceEnv> {
  const limitRequests = createTokenRateLimiter(limits.requests, "requests");
  const limitStarts = createTokenRateLimiter(limits.starts, "starts");
  const acquireStreamSlot = createStreamLimiter();

  const setApiContext: MiddlewareHandler<ServiceEnv> = async (context, next) => {
    const { outgoing } = context.env;
    const authorizeRequest = (): Promise<Credential> => authenticateRequest(context, store, oidc);
    const credential = await authorizeRequest();
    const streamResponse: ApiContext["streamResponse"] = (chunks, headers) => {
      const closed = finished(outgoing).catch(() => {});
      acquireStreamSlot(credential.id, closed);
      const abortStream = (err: unknown): void => {
        if (!(err instanceof HTTPException)) log.error({ err, operation: context.var.operation }, "a stream failed");
        outgoing.destroy();
      };
      return new Response(createAuthorizedStream(chunks, { closed, authorize: authorizeRequest, abort: abortStream }), {
        headers,
      });
    };
    const caller = resolveCaller(credential, context.req.header("remit-team"));
    context.set("credential", credential);
    context.set("api", { store, control, shutdownSignal, caller, streamResponse, loadExportSettings });
    limitRequests(credential.id);
    await next();
  };

  function registerRoute(route: ApiRoute): void {
    const { config, handler, startsAudit } = route;
    const middleware: MiddlewareHandler<ServiceEnv> = async (context, next) => {
      context.set("operation", config.operationId);
      await enforceRoutePolicy(context, route, async () => {
        if (config.request?.body) await prepareJsonBody(context);
        await next();
      });
    };
    // The start limit is applied after validation, so an invalid request does not use it up.
    app.openapi({ ...config, middleware }, (context, next) => {
      if (startsAudit) limitStarts(context.var.api.caller.id);
      return handler(context, next);
    });
  }

  const app = new OpenAPIHono<ServiceEnv>({
    defaultHook(result) {
      if (!result.success) throw createValidationError(result.target, result.error);
    },
  });
  app.use(setApiContext);
  const onError = (): Response =>
    createHttpError(413, `A body may have up to ${MAX_BODY_BYTES / 2 ** 20} MiB.`).getResponse();
  app.post("*", limitRequestBody({ maxSize: MAX_BODY_BYTES, onError }));
  app.get("/openapi.json", (context) => context.json(buildServiceOpenApi()));
  for (const route of API_ROUTES) registerRoute(route);
  return app;
}
