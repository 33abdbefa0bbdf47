import { Hono } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import { computeDigest } from "../engine/digest.ts";
import { UserError } from "../engine/errors.ts";
import type { Fixture } from "../engine/fixture/model.ts";
import { listToolDefinitions } from "../engine/tool-simulation/context.ts";
import { formatOrigin, startHttpServer } from "../platform/listen.ts";
import { isLoopbackUrl } from "../providers/urls.ts";
import type { Store } from "../store/store.ts";
import { type CallNotice, listTools, recordCall, type SandboxContext } from "./attribution.ts";
import { startHeartbeat } from "./heartbeat.ts";
import { createMcpFetchHandler, type ToolHandlers } from "./mcp.ts";
import { createOtlpApp, type ExportHandlers } from "./otlp-receiver.ts";
import { DEFAULT_EXPORT_INTERVAL_MS, KEY_VARIABLE, TRACES_PATH } from "./protocol.ts";
import { invalidateTraces, recordSpans } from "./span-attribution.ts";

export interface SandboxOptions {
  store: Store;
  fixture: Fixture;
  host?: string;
  /** Default: any free port. */
  port?: number;
  /** The bearer key that every request must carry. */
  key?: string;
  oneAtATime?: boolean;
  /** How long after a response a tool call is still attributed to its request. */
  lingerMs?: number;
  /** How long the agent's exporter holds a span before it sends it. */
  exportIntervalMs?: number;
  /** Discards tool spans in traces that Remit did not start. By default they stop the active runs. */
  ignoreOtherTraces?: boolean;
  onCall?(notice: CallNotice): void;
}

export interface Sandbox {
  url: string;
  tracesUrl: string;
  /** Rejects when a call could not be recorded. The sandbox has then deregistered, which stops its runs. */
  failure: Promise<never>;
  close(): Promise<void>;
}

const SERIAL_LINGER_MS = 500;

const isLoopbackOrigin = (url: string): boolean => URL.canParse(url) && isLoopbackUrl(url);

function createSandboxApp(handlers: ToolHandlers & ExportHandlers, key: string | undefined): Hono {
  const handleMcpRequest = createMcpFetchHandler(handlers);
  return new Hono()
    .use(async ({ req, text }, next) => {
      const origin = req.header("origin");
      // A web page can reach loopback through DNS rebinding, but cannot forge the Origin and Host headers.
      if (origin !== undefined && !isLoopbackOrigin(origin)) return text("Web pages may not use the sandbox.", 403);
      if (!key && !isLoopbackOrigin(`http://${req.header("host")}`)) {
        return text(`Without ${KEY_VARIABLE}, the sandbox answers only to localhost.`, 403);
      }
      const bearerToken = req.header("authorization")?.replace(/^bearer +/i, "") ?? "";
      if (key && !(await timingSafeEqual(bearerToken, key))) {
        return text(`Send ${KEY_VARIABLE} as a bearer token.`, 401, { "www-authenticate": "Bearer" });
      }
      return next();
    })
    .route(TRACES_PATH, createOtlpApp(handlers))
    .post("/mcp", ({ req }) => handleMcpRequest(req.raw))
    .all("/mcp", ({ body }) => body(null, 405, { allow: "POST" }));
}

/** Serves a fixture's tools over MCP and receives spans over OTLP. Executes nothing, and attributes each call to the request that caused it. */
export async function serveSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { store, fixture, host = "127.0.0.1", port, key, oneAtATime: serial = false, onCall } = options;
  if (!key && !isLoopbackOrigin(formatOrigin(host, 0))) {
    throw new UserError(
      `--host ${host} is not a loopback address, so the sandbox needs a key. Set ${KEY_VARIABLE}, and give it to the agent too.`,
    );
  }
  const context: SandboxContext = {
    store,
    serial,
    fixture,
    fixtureDigest: computeDigest(fixture),
    tools: listToolDefinitions(fixture),
  };
  let stopHeartbeat = async (): Promise<void> => {};
  let rejectFailure: (error: unknown) => void = () => {};
  const failure = new Promise<never>((_, reject) => (rejectFailure = reject));
  failure.catch(() => {});
  async function deregisterOnError(error: unknown): Promise<never> {
    await stopHeartbeat().finally(() => rejectFailure(error));
    throw new Error("The sandbox could not record this call.");
  }
  const handlers: ToolHandlers & ExportHandlers = {
    listTools: (token) => listTools(context, token),
    async callTool(token, name, toolArguments) {
      const result = await recordCall(context, token, name, toolArguments).catch(deregisterOnError);
      onCall?.(result);
      return result;
    },
    async recordSpans(spans) {
      const notices = await recordSpans(context, spans, options.ignoreOtherTraces ?? false).catch(deregisterOnError);
      for (const notice of notices) onCall?.(notice);
    },
    async recordRejection(reason) {
      const notice = await invalidateTraces(context, reason).catch(deregisterOnError);
      onCall?.(notice);
    },
  };
  const server = await startHttpServer("The sandbox", createSandboxApp(handlers, key).fetch, { host, port });
  stopHeartbeat = await startHeartbeat(store, {
    fixture: context.fixtureDigest,
    serial: Number(serial),
    linger_ms: options.lingerMs ?? (serial ? SERIAL_LINGER_MS : 0),
    export_interval_ms: options.exportIntervalMs ?? DEFAULT_EXPORT_INTERVAL_MS,
  });
  return {
    url: `${server.url}/mcp`,
    tracesUrl: `${server.url}${TRACES_PATH}`,
    failure,
    // Deregisters first, so that no worker relies on a sandbox that has stopped listening.
    close: () => stopHeartbeat().finally(server.close),
  };
}
