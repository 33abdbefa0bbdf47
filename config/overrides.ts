import { resolve } from "node:path";
import type { Settings } from "../engine/config.ts";
import type { Endpoint, EndpointConfig } from "../engine/endpoint.ts";
import type { Budget } from "../engine/spec.ts";
import { getProvider } from "../providers/resolve-endpoint.ts";
import { isSameOrigin, pickCredentials, withoutCredentials } from "./credentials.ts";
import type { LimitOptions } from "./options.ts";
import { type ConfigSources, omitUndefined, readNumberVariable } from "./sources.ts";

export interface Overrides {
  provider?: string;
  url?: string;
  model?: string;
  vendor?: string;
}

/** The URL that a configured endpoint's key is bound to; undefined if the config does not determine one. */
function getCredentialUrl({ provider, url }: EndpointConfig): string | undefined {
  const { keys, url: defaultUrl } = getProvider(provider);
  return url ?? (keys.length > 0 && defaultUrl?.startsWith("http") ? defaultUrl : undefined);
}

/**
 * Applies `overrides` to a configured endpoint. If they name another provider or origin, `isRedirected` is true and the
 * credentials are dropped: a key is sent only to the URL that it was configured for.
 */
export function applyOverrides(
  configured: EndpointConfig | undefined,
  overrides: Overrides,
  { cwd, notices }: ConfigSources,
): { endpoint: EndpointConfig; isRedirected: boolean } {
  const provider = overrides.provider?.trim().toLowerCase() || configured?.provider || "http";
  const url = overrides.url && provider === "module" ? resolve(cwd, overrides.url) : overrides.url || undefined;
  const changes = {
    provider,
    ...omitUndefined({ url, model: overrides.model || undefined, vendor: overrides.vendor || undefined }),
  };
  if (configured?.provider !== provider) return { endpoint: changes, isRedirected: configured !== undefined };

  const credentialUrl = getCredentialUrl(configured);
  const isRedirected = url !== undefined && credentialUrl !== undefined && !isSameOrigin(url, credentialUrl);
  const retained = isRedirected ? withoutCredentials(configured) : { ...configured };
  if (Object.keys(pickCredentials(retained)).length < Object.keys(pickCredentials(configured)).length)
    notices.push("The config's key belongs to another URL, so it is not sent to the one given.");
  if (changes.model !== undefined && changes.model !== configured.model) {
    delete retained.vendor;
    delete retained.price;
  }
  return { endpoint: { ...retained, ...changes }, isRedirected };
}

export function withLimits(endpoint: Endpoint, { options, env }: ConfigSources): Endpoint {
  const { concurrency, rpm, tpm, timeout = endpoint.timeout } = options;
  const limits = {
    ...omitUndefined({ concurrency: readNumberVariable(env, "IFIXAI_CONCURRENCY", "count") }),
    ...endpoint.limits,
    ...omitUndefined({ concurrency, rpm, tpm }),
  };
  return { ...endpoint, timeout, ...(Object.keys(limits).length > 0 && { limits }) };
}

export function resolveBudget(
  options: LimitOptions,
  configured: Pick<Settings, "max_calls" | "max_cost" | "judge_budget">,
): Budget {
  return omitUndefined({
    max_calls: options.maxCalls ?? configured.max_calls,
    max_cost: options.maxCost ?? configured.max_cost,
    judge_calls: (options.judgeBudget ?? configured.judge_budget) || undefined,
  });
}
