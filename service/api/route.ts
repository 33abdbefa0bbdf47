import type { HttpBindings } from "@hono/node-server";
import type { RouteConfig, RouteHandler } from "@hono/zod-openapi";
import * as z from "zod";
import type { AuditControl } from "../../client/audit-control.ts";
import type { ExportSettings } from "../../client/export/scope.ts";
import type { AccessAction, AccessRole } from "../../engine/access-roles.ts";
import type { Store } from "../../store/store.ts";
import type { Credential } from "../access.ts";
import { HTTP_ERRORS, type HttpErrorStatus } from "../http-error.ts";
import type { Caller } from "./schemas.ts";

export const API_BASE = "/api/v1";

/** The dependencies and the authenticated caller of one request. */
export interface ApiContext {
  store: Store;
  control: AuditControl;
  caller: Caller;
  /** Reads the signing key, the config and the review file as they are now. */
  loadExportSettings(): ExportSettings;
  /** Aborts when the service shuts down. */
  shutdownSignal: AbortSignal;
  /** Streams `chunks` with backpressure, and closes the connection if the token is revoked. */
  streamResponse(chunks: AsyncIterable<string | Buffer>, headers: Record<string, string>): Response;
}

export interface ServiceEnv {
  Bindings: HttpBindings;
  Variables: {
    api: ApiContext;
    credential: Credential;
    operation?: string;
    /** The run that the request started or changed. */
    runId?: string;
    /** Replaces the request's parameters in its access log entry. */
    accessDetail?: string;
    /** For a request that names no run: the teams whose access logs get the entry. Default: the caller's team. */
    accessTeams?: (string | null)[];
  };
}

/** The defaults are the safe ones: a route is closed to the role `results`, and is in the access log. */
interface RoutePolicy {
  /** The lowest role. Default: `read` for GET, else `run`. Use `results` only if no transcript text reaches that role. */
  role: AccessRole;
  /** The access log's action. Default: `read` for GET, else `change`. Null is for status routes that clients poll. */
  action: AccessAction | null;
  /** The path or query parameters that are run ids. Default: `run`. */
  runParameters: string[];
  /** The request counts against the caller's rate limit for starting audits. */
  startsAudit: boolean;
}

export interface ApiRoute extends RoutePolicy {
  config: RouteConfig;
  handler: RouteHandler<RouteConfig, ServiceEnv>;
}

/** Types `handler` from `config`, which also validates the request and produces its OpenAPI operation. */
export function defineRoute<const Config extends RouteConfig>(
  config: Config,
  handler: RouteHandler<Config, ServiceEnv>,
  policy: Partial<RoutePolicy> = {},
): ApiRoute {
  const methodDefaults: Pick<RoutePolicy, "role" | "action"> =
    config.method === "get" ? { role: "read", action: "read" } : { role: "run", action: "change" };
  const defaults = { ...methodDefaults, runParameters: ["run"], startsAudit: false };
  return { config, handler: handler as ApiRoute["handler"], ...defaults, ...policy };
}

/** The policy of a route that gives only states and counts. */
export const STATUS_POLICY = { role: "results", action: null } as const;

export const describeJson = <Schema extends z.ZodType>(
  schema: Schema,
  description: string,
): { description: string; content: { "application/json": { schema: Schema } } } => ({
  description,
  content: { "application/json": { schema } },
});

/** The return type is opaque because errors are thrown, so a handler never returns one. */
export const describeErrors = (...statuses: HttpErrorStatus[]): Record<never, never> =>
  Object.fromEntries(statuses.map((status) => [status, { $ref: `#/components/responses/${HTTP_ERRORS[status][0]}` }]));

/** PostgreSQL rejects NUL in text values. */
export const nameSchema = z
  .string()
  .min(1)
  .max(1000)
  .refine((text) => !text.includes("\0"), "has a NUL character");

export const flagSchema = z.enum(["true", "false"]).default("false");
