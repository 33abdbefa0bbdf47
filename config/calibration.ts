import { resolveAgentSettings } from "../engine/config.ts";
import type { Secrets } from "../engine/endpoint.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { findConfiguredAgent } from "./agent.ts";
import { collectSecrets } from "./credentials.ts";
import { autoSelectJudges, resolveConfiguredJudges } from "./judges.ts";
import type { AuditOptions, Context } from "./options.ts";
import { resolveBudget, withLimits } from "./overrides.ts";
import { readSources } from "./sources.ts";

export interface ResolvedJudges extends Pick<AuditSpec, "judges" | "panel" | "budget"> {
  secrets: Secrets;
  notices: string[];
}

/** There is no agent, so no independence check. Drops `fallback_models`, which would skew the result. */
export function resolveJudges(options: AuditOptions, context: Context): ResolvedJudges {
  const sources = readSources(options, context);
  const settings = resolveAgentSettings(sources.config, findConfiguredAgent(sources)?.[1]);
  const configuredJudges = resolveConfiguredJudges(settings.judges, null, sources);
  const selectedJudges = configuredJudges.length > 0 ? configuredJudges : autoSelectJudges(1, null, sources);
  const judges = selectedJudges.map(({ fallback_models, ...judge }) => withLimits(judge, sources));
  return {
    judges,
    panel: options.panel ?? settings.panel ?? "majority",
    budget: resolveBudget(options, settings),
    secrets: collectSecrets({ judges }, sources),
    notices: sources.notices,
  };
}
