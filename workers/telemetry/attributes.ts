// Names follow the OpenTelemetry GenAI conventions, version 1.37.
import type { Attributes } from "@opentelemetry/api";
import type { CallTarget } from "../../platform/observer.ts";
import { CallError } from "../../providers/types.ts";

const WELL_KNOWN_PROVIDERS = new Map([
  ["azure", "azure.ai.openai"],
  ["bedrock", "aws.bedrock"],
  ["gemini", "gcp.gemini"],
  ["responses", "openai"],
]);

/** Records only the host and port: a URL's userinfo, path and query can each contain a key. */
function getServerAttributes(address: string | undefined): Attributes {
  const url = URL.parse(address ?? "");
  if (!url?.hostname) return {};
  const port = Number(url.port) || (url.protocol === "https:" ? 443 : 80);
  return { "server.address": url.hostname.replace(/^\[|\]$/g, ""), "server.port": port };
}

export const getEndpointAttributes = ({ role, endpoint }: CallTarget): Attributes => ({
  "remit.endpoint": endpoint.name,
  "remit.role": role,
});

export const getCallAttributes = (target: CallTarget): Attributes => ({
  ...getEndpointAttributes(target),
  ...getServerAttributes(target.endpoint.url),
  ...(target.role !== "hooks" && {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": WELL_KNOWN_PROVIDERS.get(target.endpoint.provider) ?? target.endpoint.provider,
    ...(target.endpoint.model && { "gen_ai.request.model": target.endpoint.model }),
  }),
});

/** The agent controls `model`, so a value that is not formatted like a model id could be transcript content. */
export const getResponseModelAttributes = (model: string | undefined): Attributes =>
  model && /^[\w.:/@-]{1,128}$/.test(model) ? { "gen_ai.response.model": model } : {};

/** Never returns the error message, which can quote a response. */
export const getErrorType = (error: unknown): string =>
  error instanceof CallError ? error.kind : error instanceof Error ? error.name : "_OTHER";
