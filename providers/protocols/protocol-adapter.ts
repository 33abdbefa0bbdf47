import type { Endpoint } from "../../engine/endpoint.ts";
import type { JsonObject } from "../../engine/transcript.ts";
import type { ResponseBody } from "../http/body.ts";
import type { HttpRequest } from "../http/transport.ts";
import type { Prompt } from "../prompt.ts";
import type { RawReply } from "../reply.ts";
import { CallError } from "../types.ts";

/** The protocol-specific part of an HTTP endpoint. Credentials, identity, timeouts and error statuses are shared. */
export interface ProtocolAdapter {
  buildBody(prompt: Prompt): JsonObject | Promise<JsonObject>;
  buildRequest(body: JsonObject, prompt: Prompt): HttpRequest | Promise<HttpRequest>;
  parseReply(body: ResponseBody, prompt: Prompt): RawReply;
  /** Paths of the parameters that are left out once their names are listed in `Endpoint.unsupported`. */
  optionalParameters: string[];
  /** True if `parseReply` handles an `error` field in a successful response itself. */
  readsErrors?: boolean;
}

export type ProtocolFactory = (endpoint: Endpoint) => ProtocolAdapter | Promise<ProtocolAdapter>;

export const supportsParameter = (endpoint: Endpoint, parameter: string): boolean =>
  !endpoint.unsupported?.includes(parameter);

/** Removes undefined parameters and those listed in `endpoint.unsupported`. */
export function omitUnsupportedParameters<T extends object>(endpoint: Endpoint, parameters: T): Partial<T> {
  const retained = Object.entries(parameters).filter(
    ([name, value]) => value !== undefined && supportsParameter(endpoint, name),
  );
  return Object.fromEntries(retained) as Partial<T>;
}

export const createRequestBuilder =
  (url: string, headers: Record<string, string> = {}): ProtocolAdapter["buildRequest"] =>
  (body) => ({ url, headers, body: JSON.stringify(body) });

/** Silently dropping the tools would let an agent pass because it could not call one. */
export function assertNoTools({ tools }: Prompt): void {
  if (tools.length > 0) throw new CallError("fatal", "its requests have no place for tools. Run with --tools none");
}
