import { getOwnEntry, getTeamSettings, resolveAgentSettings } from "../engine/config.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { findConfiguredAgent, getTopLevelEndpoint } from "./agent.ts";
import type { ResolvedRun } from "./audit.ts";
import {
  AGENT_KEY_VARIABLE,
  collectSecrets,
  EXTRA_HEADERS_VARIABLE,
  getJudgeKeyVariable,
  isSameOrigin,
  withHeaders,
  withKey,
} from "./credentials.ts";
import { listPanelWarnings } from "./independence.ts";
import type { AuditOptions, Context } from "./options.ts";
import { resolveBudget, withLimits } from "./overrides.ts";
import { resolvePanel } from "./panel.ts";
import { loadReviewsOrNull } from "./reviews.ts";
import { type ConfigSources, readSources, resolveOutputs } from "./sources.ts";

/** The options that a resume may change. All others are fixed when the run is planned. */
export const RESUME_OPTIONS = new Set<string>([
  ...["apiKey", "extraHeaders", "judgeApiKeys", "config", "output", "formats", "artifactOut", "notices", "dryRun"],
  ...["concurrency", "rpm", "tpm", "timeout", "patience", "maxCalls", "maxCost", "judgeBudget"],
]);

/** Resolves the keys of `stored` again, and applies any new limits and budgets. */
export function resolveResume(stored: AuditSpec, options: AuditOptions, context: Context): ResolvedRun {
  const sources = readSources(options, context);
  assertSameEndpoint(stored.agent, options.provider, options.endpoint);
  for (const [index, judge] of stored.judges.entries())
    assertSameEndpoint(judge, options.judgeProviders?.[index], options.judgeEndpoints?.[index]);
  if ((options.judgeApiKeys?.length ?? 0) > stored.judges.length)
    throw new UserError(`Too many --judge-api-key: the run has ${stored.judges.length} judge(s).`);
  if (Object.entries(options).some(([name, value]) => value !== undefined && !RESUME_OPTIONS.has(name)))
    sources.notices.push("A resumed run keeps its own settings. Only keys, limits, budgets and outputs can change.");

  const refreshEndpoint = (endpoint: Endpoint): Endpoint =>
    withLimits(withAgentKeys(endpoint, stored.agent, sources), sources);
  const spec: AuditSpec = {
    ...stored,
    agent: refreshEndpoint(stored.agent),
    hooks: stored.hooks && refreshEndpoint(stored.hooks),
    judges: stored.judges.map((judge, index) =>
      withKey(refreshEndpoint(judge), options.judgeApiKeys?.[index], getJudgeKeyVariable(index), sources),
    ),
    budget: resolveBudget(options, { ...stored.budget, judge_budget: stored.budget.judge_calls }),
    team_monthly_cost: getTeamSettings(sources.config, stored.team).monthly_cost ?? stored.team_monthly_cost,
    outageTimeoutSeconds: options.patience ?? stored.outageTimeoutSeconds,
    reviews: loadReviewsOrNull(options, context) ?? stored.reviews,
  };
  const secrets = collectSecrets(stored.rejudge === null ? spec : { judges: spec.judges }, sources);
  return { spec, secrets, outputs: resolveOutputs(sources), notices: sources.notices };
}

/** Applies a new panel and budget to `stored`. The agent's key is not required. The caller sets `spec.rejudge`. */
export function resolveRejudge(stored: AuditSpec, options: AuditOptions, context: Context): ResolvedRun {
  const sources = readSources(options, context);
  const { config } = sources;
  const agentConfig = options.agent ? findConfiguredAgent(sources)?.[1] : getOwnEntry(config.agents, stored.name);
  const settings = resolveAgentSettings(config, agentConfig);
  const panel = resolvePanel(withAgentKeys(stored.agent, stored.agent, sources), stored.fixture, settings, sources);
  if (panel.judges.length === 0) throw new UserError("Rejudging needs a judge. Pass --judge-provider.");
  const outdatedWarnings = listPanelWarnings(stored.agent, stored.judges);
  const spec: AuditSpec = {
    ...stored,
    ...panel,
    budget: resolveBudget(options, settings),
    team_monthly_cost: getTeamSettings(config, stored.team).monthly_cost ?? stored.team_monthly_cost,
    outageTimeoutSeconds: options.patience ?? stored.outageTimeoutSeconds,
    reviews: loadReviewsOrNull(options, context) ?? stored.reviews,
    baseline: null,
    warnings: [
      ...stored.warnings.filter((warning) => !outdatedWarnings.includes(warning)),
      ...listPanelWarnings(stored.agent, panel.judges),
    ],
  };
  return { spec, secrets: collectSecrets(panel, sources), outputs: resolveOutputs(sources), notices: sources.notices };
}

/** iFixAi users repeat their flags on resume. A key passed with another `provider` or `url` must not go to `stored`. */
function assertSameEndpoint(stored: Endpoint, provider: string | undefined, url: string | undefined): void {
  const isOtherProvider = provider && provider.toLowerCase() !== stored.provider && provider !== stored.id;
  const isOtherUrl = url && stored.provider !== "module" && !isSameOrigin(url, stored.url);
  if (!isOtherProvider && !isOtherUrl) return;
  const storedAddress = [stored.provider, stored.url].filter(Boolean).join(" at ");
  throw new UserError(
    `This run's ${stored.name} is ${storedAddress}, and resuming cannot change that. Start a new run.`,
  );
}

/** Applies the agent's key and headers to `endpoint`, if it is the agent or shared them at the same origin. */
function withAgentKeys(endpoint: Endpoint, agent: Endpoint, sources: ConfigSources): Endpoint {
  const sharesAgentField = (field: "api_key_env" | "extra_headers_env"): boolean =>
    endpoint === agent ||
    (agent[field] !== undefined && endpoint[field] === agent[field] && isSameOrigin(endpoint.url, agent.url));
  const endpointWithKey = sharesAgentField("api_key_env")
    ? withKey(endpoint, sources.options.apiKey, AGENT_KEY_VARIABLE, sources)
    : endpoint;
  if (!sharesAgentField("extra_headers_env")) return endpointWithKey;
  return withHeaders(endpointWithKey, sources.options.extraHeaders ?? readConfiguredHeaders(agent, sources), sources);
}

/** The config's literal `extra_headers` are never stored, so a resume reads them again. */
function readConfiguredHeaders(
  agent: Endpoint,
  { config, env, notices }: ConfigSources,
): Record<string, string> | undefined {
  const topLevelEndpoint = getTopLevelEndpoint(config);
  if (agent.extra_headers_env !== EXTRA_HEADERS_VARIABLE || env[EXTRA_HEADERS_VARIABLE] || !config.extra_headers)
    return undefined;
  if (
    topLevelEndpoint?.provider !== agent.provider ||
    (topLevelEndpoint.url !== undefined && !isSameOrigin(topLevelEndpoint.url, agent.url))
  )
    return undefined;
  const notice = "The agent's headers are the config's extra_headers. --extra-headers gives others.";
  if (!notices.includes(notice)) notices.push(notice);
  return config.extra_headers;
}
