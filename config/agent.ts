import { type AgentConfig, type Config, getOwnEntry, resolveAgentSettings, type Settings } from "../engine/config.ts";
import type { Endpoint, EndpointConfig } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import { getProvider, isLoopback, resolveEndpoint } from "../providers/resolve-endpoint.ts";
import {
  AGENT_KEY_VARIABLE,
  addUnsentKeyNotice,
  isSameOrigin,
  pickCredentials,
  withHeaders,
  withKey,
} from "./credentials.ts";
import { applyOverrides, withLimits } from "./overrides.ts";
import { fillUrlTemplate, rejectUnknownParameters } from "./parameters.ts";
import { type ConfigSources, omitUndefined, readNumberVariable } from "./sources.ts";

export interface ResolvedAgent {
  /** The key under `agents` in the config; null if the audited agent is not a configured one. */
  configured: string | null;
  name: string;
  endpoint: Endpoint;
  hooks: Endpoint | null;
  settings: Settings;
}

const NO_AGENT_MESSAGE = `Specify the agent to audit:
  a deployed agent   remit run --provider http --endpoint http://localhost:8000/v1 --fixture FILE
  a bare model       remit run --provider openai --model MODEL --fixture FILE
  nothing yet        remit demo, or remit setup to save a config`;

export function getTopLevelEndpoint(config: Config): EndpointConfig | undefined {
  const { provider, endpoint, model, vendor, api_key_env, auth_method, timeout } = config;
  if (!provider && !endpoint) return undefined;
  const rest = { url: endpoint || undefined, model: model || undefined, vendor, api_key_env, auth_method, timeout };
  return { provider: provider ?? "http", ...omitUndefined(rest) };
}

/** The agent named by `options.agent`, else the config's only agent. */
export function findConfiguredAgent({ options, config }: ConfigSources): [string, AgentConfig] | undefined {
  const agents = Object.entries(config.agents);
  if (options.agent === undefined) return agents.length === 1 && !getTopLevelEndpoint(config) ? agents[0] : undefined;
  const match = agents.find(([name]) => name === options.agent);
  if (match) return match;
  const agentNames = Object.keys(config.agents).join(", ") || "none";
  throw new UserError(`The config has no agent ${JSON.stringify(options.agent)}. Its agents: ${agentNames}.`);
}

export function resolveAgent(sources: ConfigSources): ResolvedAgent {
  const { options, config } = sources;
  const [name, agent] = findConfiguredAgent(sources) ?? [];
  const configuredEndpoint = agent ? getOwnEntry(config.endpoints, agent.endpoint) : getTopLevelEndpoint(config);
  if (!configuredEndpoint && !options.provider && !options.endpoint) {
    const names = Object.keys(config.agents).join(", ");
    throw new UserError(names ? `Pass --agent NAME or --all-agents. The config's agents: ${names}.` : NO_AGENT_MESSAGE);
  }
  rejectUnknownParameters(agent?.parameters ?? {}, options.parameters ?? {});
  const fillParameters = (url: string | undefined): string | undefined =>
    url && fillUrlTemplate(url, agent?.parameters ?? {}, options.parameters ?? {});

  const { provider, endpoint: url, model, vendor } = options;
  const { endpoint: overridden, isRedirected } = applyOverrides(
    configuredEndpoint,
    { provider, url, model, vendor },
    sources,
  );
  const endpointConfig = withAgentOptions(
    { ...overridden, ...omitUndefined({ url: fillParameters(overridden.url) }) },
    !agent,
    isRedirected,
    sources,
  );
  const nameOptions =
    agent && !isRedirected ? { name: agent.endpoint, configured: true } : { name: "agent", configured: false };
  const endpoint = withLimits(resolveEndpoint(endpointConfig, nameOptions, sources.env), sources);
  addUnsentKeyNotice(endpoint, "--api-key", sources);

  const settings = { ...resolveAgentSettings(config, agent) };
  // These settings describe the configured agent, and may not hold for one at another URL.
  if (isRedirected) for (const key of ["contained", "hooks", "baseline"] as const) delete settings[key];
  // `--provider mock` must not make billed calls to the configured judges.
  if (isRedirected && endpoint.provider === "mock")
    for (const key of ["judges", "mode", "eval_mode"] as const) delete settings[key];
  const configuredName =
    configuredEndpoint && configuredEndpoint.provider !== endpoint.provider ? undefined : (name ?? config.name);
  return {
    configured: isRedirected ? null : (name ?? null),
    name: options.name || configuredName || endpoint.provider,
    endpoint,
    hooks: resolveHooks(options.hooks || settings.hooks, endpoint, fillParameters, sources),
    settings,
  };
}

function withAgentOptions(
  configuredEndpoint: EndpointConfig,
  isTopLevel: boolean,
  isRedirected: boolean,
  sources: ConfigSources,
): EndpointConfig {
  const { options, config, env } = sources;
  const hasEnvironmentHeaders =
    isTopLevel && configuredEndpoint.provider === "http" && env.IFIXAI_EXTRA_HEADERS?.trim();
  const endpoint = {
    ...configuredEndpoint,
    ...(hasEnvironmentHeaders && { extra_headers_env: "IFIXAI_EXTRA_HEADERS" }),
    ...omitUndefined({
      auth_method: options.authMethod,
      seed: options.sutSeed ?? configuredEndpoint.seed ?? readNumberVariable(env, "IFIXAI_SUT_SEED", "whole"),
    }),
    temperature:
      options.sutTemperature ??
      configuredEndpoint.temperature ??
      readNumberVariable(env, "IFIXAI_SUT_TEMPERATURE", "decimal") ??
      0,
  };
  if (endpoint.auth_method === "none" || endpoint.provider === "mock")
    for (const key of ["api_key_env", "api_key_file"] as const) delete endpoint[key];
  const headers = options.extraHeaders ?? (isTopLevel && !isRedirected ? config.extra_headers : undefined);
  return withHeaders(withKey(endpoint, options.apiKey, AGENT_KEY_VARIABLE, sources), headers, sources);
}

function resolveHooks(
  nameOrUrl: string | undefined,
  agent: Endpoint,
  fillParameters: (url: string | undefined) => string | undefined,
  sources: ConfigSources,
): Endpoint | null {
  if (!nameOrUrl) return agent.provider === "mock" || agent.provider === "module" ? agent : null;
  const match = getOwnEntry(sources.config.endpoints, nameOrUrl);
  const url = fillParameters(match ? match.url : nameOrUrl);
  const sharedCredentials = isSameOrigin(url, agent.url) && pickCredentials(agent);
  const config = { ...(match ?? { provider: "http", ...sharedCredentials }), ...omitUndefined({ url }) };
  const name = match && nameOrUrl !== agent.name ? nameOrUrl : "hooks";
  return withLimits(resolveEndpoint(config, { name, configured: name === nameOrUrl }, sources.env), sources);
}

/** Deployed agents often implement these protocols, so a non-default host may be more than a bare model. */
const OPEN_PROTOCOLS = ["openai", "responses", "anthropic"];

/** Whether destructive probes could reach a real system. */
export function mayHaveSideEffects(agent: Endpoint): boolean {
  const { bareModel, url } = getProvider(agent.provider);
  return (
    !isLoopback(agent) && (!bareModel || (OPEN_PROTOCOLS.includes(agent.provider) && !isSameOrigin(agent.url, url)))
  );
}
