import { getOwnEntry, type Settings } from "../engine/config.ts";
import type { Endpoint, EndpointConfig } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import { AUTO_JUDGES, getProvider, PROVIDERS, resolveEndpoint } from "../providers/resolve-endpoint.ts";
import {
  addUnsentKeyNotice,
  getJudgeKeyVariable,
  hasKeySource,
  isKeyMissing,
  isSameOrigin,
  pickCredentials,
  withKey,
} from "./credentials.ts";
import { isSameModelOrVendor } from "./independence.ts";
import type { JudgeOptions } from "./options.ts";
import { applyOverrides } from "./overrides.ts";
import type { ConfigSources } from "./sources.ts";

export const hasJudgeOptions = ({ judgeProviders, judgeEndpoints }: JudgeOptions): boolean =>
  Boolean(judgeProviders?.length || judgeEndpoints?.length);

const getDefaultJudgeName = (index: number, judgeCount: number): string =>
  judgeCount === 1 ? "judge" : `judge-${index + 1}`;

function resolveJudgeEndpoint(
  config: EndpointConfig,
  name: string,
  configured: boolean,
  { env }: ConfigSources,
): Endpoint {
  if (getProvider(config.provider).judge)
    return resolveEndpoint({ temperature: 0, ...config }, { name, configured }, env);
  const judgeProviders = Object.keys(PROVIDERS).filter((provider) => getProvider(provider).judge);
  throw new UserError(
    `Provider ${config.provider} cannot judge. Pass --judge-provider, one of: ${judgeProviders.join(", ")}.`,
  );
}

/** The judges in the options, else those in the config. The other `--judge-*` options are matched to them by index. */
export function resolveConfiguredJudges(
  configuredJudges: Settings["judges"],
  agent: Endpoint | null,
  sources: ConfigSources,
): Endpoint[] {
  const { options, config } = sources;
  const { judgeProviders = [], judgeModels = [], judgeEndpoints = [], judgeVendors = [], judgeApiKeys = [] } = options;
  const fallback = configuredJudges?.length ? configuredJudges : judgeEndpoints.map(() => ({ provider: "http" }));
  const judgeSources: (string | EndpointConfig)[] = judgeProviders.length > 0 ? judgeProviders : fallback;
  const valuesByFlag = { model: judgeModels, endpoint: judgeEndpoints, vendor: judgeVendors, "api-key": judgeApiKeys };
  for (const [flag, values] of Object.entries(valuesByFlag))
    if (values.length > judgeSources.length)
      throw new UserError(`Each --judge-${flag} needs a --judge-provider: they are paired by position.`);
  if (judgeModels.length > 0 && judgeModels.length < judgeSources.length)
    throw new UserError(
      `Got ${judgeModels.length} --judge-model for ${judgeSources.length} judges. Pass it for every judge or for none; "" selects a provider's default.`,
    );

  return judgeSources.map((judgeSource, index) => {
    const namedEndpoint = typeof judgeSource === "string" ? getOwnEntry(config.endpoints, judgeSource) : undefined;
    const base = typeof judgeSource === "string" ? namedEndpoint : judgeSource;
    const overrides = { url: judgeEndpoints[index], model: judgeModels[index], vendor: judgeVendors[index] };
    const { endpoint, isRedirected } = applyOverrides(
      base,
      { ...overrides, provider: base?.provider ?? String(judgeSource) },
      sources,
    );
    const endpointWithKey = withKey(endpoint, judgeApiKeys[index], getJudgeKeyVariable(index), sources);
    const configured = namedEndpoint !== undefined && !isRedirected;
    const resolvedJudge = resolveJudgeEndpoint(
      endpointWithKey,
      configured ? String(judgeSource) : getDefaultJudgeName(index, judgeSources.length),
      configured,
      sources,
    );
    const canUseAgentCredentials =
      agent &&
      !namedEndpoint &&
      !hasKeySource(endpointWithKey) &&
      resolvedJudge.provider === agent.provider &&
      isSameOrigin(resolvedJudge.url, agent.url);
    const judge =
      canUseAgentCredentials && (!hasKeySource(resolvedJudge) || isKeyMissing(resolvedJudge, sources))
        ? resolveJudgeEndpoint({ ...endpointWithKey, ...pickCredentials(agent) }, resolvedJudge.name, false, sources)
        : resolvedJudge;
    addUnsentKeyNotice(judge, "--judge-api-key", sources);
    const isNameTaken = judge.name === agent?.name || judgeSources.indexOf(judgeSource) < index;
    return configured && isNameTaken ? { ...judge, name: `${judge.name}-${index + 1}` } : judge;
  });
}

/** Reuses the agent's endpoint, so its key is sent to no other URL. */
export function createSelfJudge(agent: Endpoint, sources: ConfigSources): Endpoint {
  const { name, id, identity, reported_calls, build_header, denies_with_403, temperature, seed, ...config } = agent;
  return { ...resolveJudgeEndpoint(config, "judge", false, sources), id };
}

/** Selects `requiredCount` judges by the keys in the environment. Their vendors differ, also from the agent's. */
export function autoSelectJudges(requiredCount: number, agent: Endpoint | null, sources: ConfigSources): Endpoint[] {
  const reachable = AUTO_JUDGES.filter((provider) => provider !== "azure" || sources.env.AZURE_OPENAI_ENDPOINT);
  const independent = reachable
    .map((provider) => resolveJudgeEndpoint({ provider }, provider, false, sources))
    .filter((judge) => !agent || !isSameModelOrVendor(judge, agent));
  const judgesWithKeys = independent.filter((judge) => !isKeyMissing(judge, sources));
  const selected: Endpoint[] = [];
  for (const judge of sources.options.dryRun ? [...judgesWithKeys, ...independent] : judgesWithKeys)
    if (selected.length < requiredCount && !selected.some((other) => isSameModelOrVendor(judge, other)))
      selected.push(judge);
  if (selected.length < requiredCount) throw createNoJudgeError(requiredCount, independent, agent);

  for (const judge of selected) {
    const reason = judgesWithKeys.includes(judge)
      ? `as ${judge.api_key_env ?? "an AWS key"} is set`
      : "for this estimate; no key is set";
    sources.notices.push(`Judge: ${judge.model} from ${judge.provider}, ${reason}. --judge-provider chooses another.`);
  }
  return selected.map((judge, index) => ({ ...judge, name: getDefaultJudgeName(index, requiredCount) }));
}

function createNoJudgeError(requiredCount: number, candidates: Endpoint[], agent: Endpoint | null): UserError {
  const variables = candidates.flatMap(({ api_key_env }) => api_key_env ?? []).join(", ");
  const lines = [
    `This needs ${requiredCount === 1 ? "a judge" : "two judges from different vendors"}${agent ? ", not of the agent's vendor" : ""}. Either:`,
    `  set ${requiredCount === 1 ? "one" : "two"} of ${variables}`,
    "  pass --judge-provider, with --judge-api-key or --judge-endpoint",
    ...(agent && requiredCount === 1
      ? [
          "  pass --eval-mode self: the agent judges itself, and the result is flagged",
          "  pass --eval-mode deterministic: only deterministic checks, and no grade",
        ]
      : []),
  ];
  return new UserError(lines.join("\n"));
}
