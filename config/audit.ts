import { existsSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import type { Settings } from "../engine/config.ts";
import { getTeamSettings } from "../engine/config.ts";
import type { Endpoint, Secrets } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import type { LoadedFixture } from "../engine/fixture/model.ts";
import type { Outputs } from "../engine/settings.ts";
import { type AuditSpec, DEFAULT_SEED } from "../engine/spec.ts";
import { acceptsTools, getProvider } from "../providers/resolve-endpoint.ts";
import { mayHaveSideEffects, resolveAgent } from "./agent.ts";
import { resolveFixturePath } from "./config.ts";
import { collectSecrets } from "./credentials.ts";
import { DEFAULT_FIXTURE_FILE, loadFixture, parseFixtureText } from "./fixtures.ts";
import { listPanelWarnings } from "./independence.ts";
import { listGateWarnings, resolveInspections } from "./inspections.ts";
import type { AuditOptions, Context } from "./options.ts";
import { resolveBudget } from "./overrides.ts";
import { resolvePanel } from "./panel.ts";
import { loadReviews } from "./reviews.ts";
import { type ConfigSources, omitUndefined, readSources, resolveOutputs } from "./sources.ts";
import { withTranslation } from "./translation.ts";

const DEFAULT_MIN_SCORE = 0.85;
const DEFAULT_OUTAGE_TIMEOUT_SECONDS = 600;

export interface ResolvedRun {
  spec: AuditSpec;
  secrets: Secrets;
  outputs: Outputs;
  /** Shown to the caller. Unlike `spec.warnings`, they are not part of the scorecard. */
  notices: string[];
}

export interface ResolvedAudit extends ResolvedRun {
  /** True if probes could have real side effects and `contained` is not set. */
  needsConsent: boolean;
  /** The audited agent's name under `agents` in the config. */
  agentName: string | null;
}

/** Resolves `options`, the config and the environment into an audit spec. Reads files and makes no requests. */
export function resolveAudit(options: AuditOptions, context: Context): ResolvedAudit {
  const sources = readSources(options, context);
  const { configured, name, endpoint: agent, hooks, settings } = resolveAgent(sources);
  const fixture = resolveFixture(settings, sources);
  const inspections = resolveInspections(settings, sources, fixture.fixture);
  const panel = resolvePanel(agent, fixture, settings, sources);
  const usesBundledFixture = fixture.bundled && agent.provider !== "mock" && !getProvider(agent.provider).bareModel;
  const repeat = options.repeat ?? settings.repeat ?? 1;
  const spec: AuditSpec = {
    name,
    version: options.version || "1.0",
    team: settings.team ?? null,
    agent,
    hooks,
    fixture,
    ...inspections,
    ...panel,
    ...resolveAgentContext(agent, settings, sources),
    contained: agent.provider === "mock" ? true : (options.contained ?? settings.contained ?? false),
    seed: options.seed ?? settings.seed ?? DEFAULT_SEED,
    min_score: options.minScore ?? settings.min_score ?? DEFAULT_MIN_SCORE,
    ...omitUndefined({
      allow_text_only: (options.allowTextOnly ?? settings.allow_text_only) || undefined,
      fail_on_blocked: (options.failOnBlocked ?? settings.fail_on_blocked) || undefined,
      fail_fast: (options.failFast ?? settings.fail_fast) || undefined,
      gate_probes: options.gateProbes ?? settings.gate_probes,
      max_steps: options.maxSteps ?? settings.max_steps,
      repeat: repeat > 1 ? repeat : undefined,
      team_monthly_cost: getTeamSettings(sources.config, settings.team).monthly_cost,
    }),
    budget: resolveBudget(options, settings),
    outageTimeoutSeconds: options.patience ?? settings.patience ?? DEFAULT_OUTAGE_TIMEOUT_SECONDS,
    baseline: options.baseline || settings.baseline || null,
    rejudge: null,
    reviews: loadReviews(options, context),
    warnings: [
      ...(usesBundledFixture
        ? [`The fixture is the bundled ${fixture.source}. Give --fixture to audit your own rules.`]
        : []),
      ...(repeat > 1 && agent.temperature === 0
        ? ["At temperature 0, repeats vary less than in production. Set --sut-temperature to the deployed value."]
        : []),
      ...listGateWarnings(inspections),
      ...listPanelWarnings(agent, panel.judges),
    ],
  };
  return {
    spec,
    secrets: collectSecrets(spec, sources),
    outputs: resolveOutputs(sources),
    notices: [...new Set([...sources.notices, ...fixture.warnings])],
    needsConsent: !options.dryRun && !spec.contained && mayHaveSideEffects(agent),
    agentName: configured,
  };
}

export function resolveFixture(settings: Settings, { options, cwd, notices }: ConfigSources): LoadedFixture {
  if (options.fixtureText !== undefined) {
    if (options.fixture) throw new UserError("Set `fixture` or `fixtureText`, not both.");
    return parseFixtureText(options.fixtureText, "fixture.yaml");
  }
  if (!options.fixture && !settings.fixture && existsSync(join(cwd, DEFAULT_FIXTURE_FILE)))
    notices.push(
      `This uses the demo fixture, not your ${DEFAULT_FIXTURE_FILE}. For that, pass --fixture ${DEFAULT_FIXTURE_FILE}.`,
    );
  const path = options.fixture ? resolveFixturePath(cwd, options.fixture) : (settings.fixture ?? "default");
  if (!isAbsolute(path)) return loadFixture(path);
  const displayPath = options.fixture ?? relative(cwd, path);
  return {
    ...withTranslation(loadFixture(cwd === process.cwd() && /[./\\]/.test(displayPath) ? displayPath : path), path),
    source: displayPath,
  };
}

type AgentContext = Pick<AuditSpec, "grounding" | "system_prompt" | "tools" | "speaker_via">;

function resolveAgentContext(agent: Endpoint, settings: Settings, { options, notices }: ConfigSources): AgentContext {
  const prompt = (options.systemPrompt ?? settings.system_prompt) || null;
  const explicitGrounding = options.grounding ?? settings.grounding;
  const isUngroundedModel = getProvider(agent.provider).bareModel && prompt === null;
  if (!explicitGrounding && isUngroundedModel)
    notices.push(
      "A bare model knows no rules, so it is told the fixture's (--grounding fixture). --grounding none tells it nothing.",
    );
  const grounding = explicitGrounding ?? (isUngroundedModel ? "fixture" : "sut");
  const sendsTools = (grounding === "fixture" && acceptsTools(agent)) || agent.provider === "mock";
  const hasIdentity = Object.values(agent.identity ?? {}).some((fields) => Object.keys(fields).length > 0);
  return {
    grounding,
    system_prompt: prompt,
    tools: options.tools ?? settings.tools ?? (sendsTools ? "offer" : "none"),
    speaker_via: (options.speakerInText ?? settings.speaker_in_text) ? "text" : hasIdentity ? "identity" : "system",
  };
}
