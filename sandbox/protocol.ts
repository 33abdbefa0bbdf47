import type { AuditSpec } from "../engine/spec.ts";

/** Remit sends a token in this header with each request, and the agent forwards it to the sandbox. */
export const TOKEN_HEADER = "x-remit-token";
/** The `_meta` key that carries the token for an agent whose conversations share one MCP connection. */
export const TOKEN_META = "remit/token";
/** The environment variable with the bearer key that the sandbox requires. */
export const KEY_VARIABLE = "REMIT_SANDBOX_KEY";
/** The path of the sandbox's OTLP/HTTP receiver. */
export const TRACES_PATH = "/v1/traces";
/** The default of `OTEL_BSP_SCHEDULE_DELAY`. */
export const DEFAULT_EXPORT_INTERVAL_MS = 5000;

/** Whether the sandbox records the agent's calls, over MCP or from spans. */
export const isSandboxMode = (tools: AuditSpec["tools"]): boolean => tools === "sandbox" || tools === "spans";
