import type { Secrets } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import { DEFAULT_SEED } from "../engine/spec.ts";
import type { TraceJudging } from "../engine/traces/trace-run.ts";
import { resolveJudges } from "./calibration.ts";
import { collectSecrets, getJudgeKeyVariable, withKey } from "./credentials.ts";
import type { AuditOptions, Context } from "./options.ts";
import { resolveBudget, withLimits } from "./overrides.ts";
import { readSources } from "./sources.ts";

const DEFAULT_SAMPLE_SIZE = 100;
const MAX_SAMPLE_SIZE = 10_000;
/** Traffic, unlike a catalog, has no bound, so a run always has a budget. */
const DEFAULT_JUDGE_CALLS = 2000;
const DEFAULT_OUTAGE_TIMEOUT_SECONDS = 600;

export interface TraceJudgeOptions
  extends Pick<
    AuditOptions,
    | `judge${"Providers" | "Models" | "Endpoints" | "Vendors" | "ApiKeys" | "Budget"}`
    | ("config" | "seed" | "concurrency" | "rpm" | "tpm" | "timeout" | "patience" | "maxCalls" | "maxCost")
  > {
  /** Sends conversations to the config's judges. `judgeProviders` implies it. */
  withJudges?: boolean;
  /** The number of conversations on which the judges check the rules that have no `require`. */
  sample?: number;
}

export interface ResolvedJudging {
  judging: TraceJudging | undefined;
  secrets: Secrets;
}

/** Real traffic goes to a judge only on request, whatever judges the config or the environment has. */
export function resolveTraceJudging(options: TraceJudgeOptions, context: Context): ResolvedJudging {
  const { withJudges, judgeProviders, judgeModels, judgeEndpoints, sample, judgeBudget } = options;
  if (!withJudges && !judgeProviders && !judgeModels && !judgeEndpoints) {
    if (sample !== undefined) throw new UserError("--sample needs judges. Pass --with-judges or --judge-provider.");
    return { judging: undefined, secrets: {} };
  }
  const sampleSize = sample ?? DEFAULT_SAMPLE_SIZE;
  if (!Number.isInteger(sampleSize) || sampleSize < 0 || sampleSize > MAX_SAMPLE_SIZE)
    throw new UserError(`--sample is ${sampleSize}; expected a whole number from 0 to ${MAX_SAMPLE_SIZE}.`);
  const { judges, budget, secrets } = resolveJudges(options, context);
  const hasBudget = judgeBudget === 0 || Object.keys(budget).length > 0;
  const judging = {
    ...{ judges, sampleSize, seed: options.seed ?? DEFAULT_SEED },
    budget: hasBudget ? budget : { judge_calls: DEFAULT_JUDGE_CALLS },
    outageTimeoutSeconds: options.patience ?? DEFAULT_OUTAGE_TIMEOUT_SECONDS,
  };
  return { judging, secrets };
}

/** Resolves the keys of `stored` again, and applies any new limits and budgets. */
export function resumeTraceJudging(
  stored: TraceJudging | undefined,
  options: TraceJudgeOptions,
  context: Context,
): ResolvedJudging {
  if (!stored) return { judging: undefined, secrets: {} };
  const sources = readSources(options, context);
  const judges = stored.judges.map((judge, index) =>
    withKey(withLimits(judge, sources), options.judgeApiKeys?.[index], getJudgeKeyVariable(index), sources),
  );
  const budget = resolveBudget(options, { ...stored.budget, judge_budget: stored.budget.judge_calls });
  const outageTimeoutSeconds = options.patience ?? stored.outageTimeoutSeconds;
  return { judging: { ...stored, judges, budget, outageTimeoutSeconds }, secrets: collectSecrets({ judges }, sources) };
}
