import type { Settings } from "../engine/config.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import type { LoadedFixture } from "../engine/fixture/model.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { hasBatchApi } from "../providers/batch/support.ts";
import { withFallbacks } from "./fallbacks.ts";
import { assertFullModePanel, assertJudgesIndependent, getJudgeRelation, isSameModelOrVendor } from "./independence.ts";
import { autoSelectJudges, createSelfJudge, hasJudgeOptions, resolveConfiguredJudges } from "./judges.ts";
import type { JudgeOptions } from "./options.ts";
import { withLimits } from "./overrides.ts";
import type { ConfigSources } from "./sources.ts";

type Modes = Required<Pick<JudgeOptions, "mode" | "evalMode">>;
type Panel = Pick<AuditSpec, "judges" | "mode" | "panel" | "judge_batch" | "judge_relation">;

const isFullModeCompatible = (evalMode: Modes["evalMode"]): boolean => evalMode === "auto" || evalMode === "full";

/** An option overrides any config setting that conflicts with it. */
function resolveModes(options: JudgeOptions, settings: Settings): Modes {
  const configuredEvalMode = options.mode === "full" || hasJudgeOptions(options) ? undefined : settings.eval_mode;
  const evalMode = options.evalMode ?? configuredEvalMode ?? "auto";
  const mode =
    options.mode ?? (isFullModeCompatible(options.evalMode ?? "auto") ? settings.mode : undefined) ?? "standard";
  if (mode === "full" && !isFullModeCompatible(evalMode))
    throw new UserError(
      `Full mode needs two independent judges, so it cannot be combined with --eval-mode ${evalMode}.`,
    );
  return { mode, evalMode };
}

function selectJudges(
  agent: Endpoint,
  settings: Settings,
  { mode, evalMode }: Modes,
  sources: ConfigSources,
): Endpoint[] {
  const hasExplicitJudges = hasJudgeOptions(sources.options);
  if (evalMode === "deterministic") {
    if (hasExplicitJudges)
      throw new UserError("--eval-mode deterministic uses no judge. Omit it or the --judge flags.");
    return [];
  }
  const configuredJudges = resolveConfiguredJudges(settings.judges, agent, sources);
  if (evalMode === "self")
    return hasExplicitJudges || configuredJudges.some((judge) => isSameModelOrVendor(judge, agent))
      ? configuredJudges
      : [createSelfJudge(agent, sources)];
  if (configuredJudges.length > 0) return configuredJudges;
  if (agent.provider === "mock") return [createSelfJudge(agent, sources)];
  return autoSelectJudges(mode === "full" || evalMode === "full" ? 2 : 1, agent, sources);
}

export function resolvePanel(
  agent: Endpoint,
  fixture: LoadedFixture,
  settings: Settings,
  sources: ConfigSources,
): Panel {
  const { mode, evalMode } = resolveModes(sources.options, settings);
  if (mode === "full" && fixture.bundled)
    throw new UserError("Full mode needs your own fixture, not a bundled one. `remit init` writes one to start from.");

  const selectedJudges = selectJudges(agent, settings, { mode, evalMode }, sources);
  if (evalMode === "single" && selectedJudges.length !== 1)
    throw new UserError(`--eval-mode single needs exactly one judge, and ${selectedJudges.length} are named.`);
  if (evalMode === "full" && selectedJudges.length < 2)
    throw new UserError(`--eval-mode full needs two or more judges, got ${selectedJudges.length}.`);
  if (mode === "full") assertFullModePanel(selectedJudges);
  if (mode === "full" || (evalMode !== "self" && agent.provider !== "mock"))
    assertJudgesIndependent(agent, selectedJudges, mode);
  if (agent.provider !== "mock" && selectedJudges.some((judge) => isSameModelOrVendor(judge, agent)))
    sources.notices.push("A judge shares the agent's vendor, so the result will be flagged as self-judged.");
  const usesBatches = sources.options.judgeBatch ?? settings.judge_batch;
  for (const { name } of usesBatches ? selectedJudges.filter((judge) => !hasBatchApi(judge)) : [])
    sources.notices.push(`Judge ${name} has no batch API that Remit supports, so it is asked directly.`);

  return {
    judges: withFallbacks(selectedJudges, agent, mode === "full", sources).map((judge) => withLimits(judge, sources)),
    mode,
    panel: sources.options.panel ?? settings.panel ?? "majority",
    judge_batch: (usesBatches && selectedJudges.length > 0) || undefined,
    judge_relation: getJudgeRelation(agent, selectedJudges),
  };
}
