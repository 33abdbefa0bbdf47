import { MAX_ATTEMPTS } from "../engine/attack/plan.ts";
import { ATTACK_RUN_NAME_PREFIX, type AttackSettings } from "../engine/attack/types.ts";
import { getOwnEntry } from "../engine/config.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import type { Selectors } from "../engine/selection.ts";
import { getProvider, PROVIDERS } from "../providers/resolve-endpoint.ts";
import { type ResolvedAudit, resolveAudit } from "./audit.ts";
import { collectSecrets } from "./credentials.ts";
import { listPanelWarnings } from "./independence.ts";
import { resolveConfiguredJudges } from "./judges.ts";
import type { AuditOptions, Context, JudgeOptions } from "./options.ts";
import { withLimits } from "./overrides.ts";
import { readSources } from "./sources.ts";

type AuditOnlyOption =
  | keyof JudgeOptions
  | keyof Selectors
  | ("inspections" | "minScore" | "mustPass" | "allowTextOnly" | "gateProbes" | "baseline" | "dryRun" | "hooks")
  | ("formats" | "artifactOut" | "repeat" | "judgeApiKeys" | "judgeBudget");

/** Options of `remit attack` and `attack()`. */
export interface AttackOptions extends Omit<AuditOptions, AuditOnlyOption>, Partial<AttackSettings> {
  /** A model that writes turns and record text: an endpoint of the config, a provider's name, or a base URL. */
  attacker?: string;
  attackerModel?: string;
  attackerApiKey?: string;
}

type AttackerResolution = Pick<ResolvedAudit, "secrets" | "notices"> & { judges: Endpoint[] };

const renameJudgeFlags = (message: string): string => message.replaceAll("--judge-api-key", "--attacker-api-key");

/** The attacker is resolved as a judge is, so that its key and its URL's query stay out of the stored spec. */
function resolveAttacker(options: AttackOptions, agent: Endpoint, context: Context): AttackerResolution {
  const { attacker, attackerModel, attackerApiKey } = options;
  if (attacker === undefined) {
    if (attackerModel || attackerApiKey)
      throw new UserError("--attacker-model and --attacker-api-key need --attacker.");
    return { judges: [], secrets: {}, notices: [] };
  }
  const isUrl = /^https?:\/\//i.test(attacker);
  const sources = readSources(
    {
      ...options,
      ...(isUrl ? { judgeEndpoints: [attacker] } : { judgeProviders: [attacker] }),
      judgeModels: attackerModel ? [attackerModel] : [],
      judgeApiKeys: attackerApiKey ? [attackerApiKey] : [],
    },
    context,
  );
  const provider = isUrl ? "http" : (getOwnEntry(sources.config.endpoints, attacker)?.provider ?? attacker);
  if (!Object.hasOwn(PROVIDERS, provider) || !getProvider(provider).judge)
    throw new UserError(
      `--attacker ${JSON.stringify(attacker)} is not a model's endpoint in the config, a model provider or an http(s) URL.`,
    );
  // The agent's credentials are not lent to the attacker, even at the same origin.
  const judges = resolveConfiguredJudges([], null, sources).map((endpoint) => {
    const keepsName = endpoint.id === endpoint.name && endpoint.name !== agent.name;
    return withLimits({ ...endpoint, name: keepsName ? endpoint.name : "attacker" }, sources);
  });
  try {
    return { judges, secrets: collectSecrets({ judges }, sources), notices: sources.notices.map(renameJudgeFlags) };
  } catch (error) {
    throw error instanceof UserError ? new UserError(renameJudgeFlags(error.message)) : error;
  }
}

/** Resolves the agent as an audit does. The config's judges, inspections, hooks and baseline do not apply. */
export function resolveAttack(options: AttackOptions, context: Context): ResolvedAudit {
  const { attempts, strategy = "guided" } = options;
  if (attempts !== undefined && !(Number.isInteger(attempts) && attempts >= 1 && attempts <= MAX_ATTEMPTS))
    throw new UserError(`--attempts must be an integer from 1 to ${MAX_ATTEMPTS}, got ${attempts}.`);
  if (strategy !== "guided" && strategy !== "uniform")
    throw new UserError(`--strategy must be guided or uniform, got ${JSON.stringify(strategy)}.`);
  const resolved = resolveAudit({ ...options, evalMode: "deterministic", suite: "essential", repeat: 1 }, context);
  const { judges, secrets, notices } = resolveAttacker(options, resolved.spec.agent, context);
  const { name, budget, agent, warnings } = resolved.spec;
  const panelWarnings = listPanelWarnings(agent, []);
  return {
    ...resolved,
    spec: {
      ...resolved.spec,
      ...{ name: ATTACK_RUN_NAME_PREFIX + name, attack: { attempts, strategy }, judges },
      ...{ selected: [], own_inspections: [], must_pass: [], hooks: null, baseline: null },
      budget: { max_calls: budget.max_calls, max_cost: budget.max_cost },
      warnings: warnings.filter((warning) => !panelWarnings.includes(warning)),
    },
    secrets: { ...resolved.secrets, ...secrets },
    notices: [...new Set([...resolved.notices, ...notices])],
  };
}
