import { buildForecast, type EndpointWorkload, type Estimate } from "../engine/estimate/estimate.ts";
import { getAssumptions } from "../engine/estimate/scenarios.ts";
import { estimateAgentLoad, estimateHooksLoad, estimateJudgeLoad, type Workload } from "../engine/estimate/workload.ts";
import type { Plan } from "../engine/plan/plan.ts";
import { withRepeats } from "../engine/plan/repeats.ts";
import { DEFAULT_MAX_STEPS, getSequentialCallCount } from "../engine/plan/schedule.ts";
import type { Probe } from "../engine/probe.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { getPriceFunction } from "../providers/prices.ts";
import { getPromptCache } from "../providers/prompt-cache.ts";
import { getBatchPriceFunction, listBatchEstimateNotes } from "./judge-batch/pricing.ts";
import { buildRunPlan, listRequiredHooks } from "./plan.ts";

export type { Estimate };

/** Estimates calls, tokens, cost and time. It makes no requests, so it assumes that every hook is implemented. */
export function estimateAudit(
  spec: AuditSpec,
  { plan, probes }: { plan: Plan; probes: Probe[] } = withRepeats(
    buildRunPlan(spec, listRequiredHooks(spec)),
    spec.repeat,
  ),
): Estimate {
  const { agent, hooks, panel } = spec;
  const workload: Workload = {
    ...{ fixture: spec.fixture.fixture, plan, probes, panel },
    judges: spec.judges.map(({ name }) => name),
    maxSteps: spec.tools === "offer" ? (plan.max_steps ?? DEFAULT_MAX_STEPS) + 1 : 1,
  };
  const demands: EndpointWorkload[] = [];
  if (!spec.rejudge) {
    demands.push({
      ...{ endpoint: agent, role: "agent", price: getPriceFunction(agent) },
      getLoad: (scenario) => estimateAgentLoad(workload, scenario, getAssumptions(agent, scenario)),
      longestChain: probes.reduce(
        (maxLength, item) => Math.max(maxLength, item.kind === "conversation" ? getSequentialCallCount(item) : 0),
        1,
      ),
    });
    if (hooks)
      demands.push({
        endpoint: hooks,
        role: "hooks",
        price: () => 0,
        getLoad: (item) => estimateHooksLoad(workload, item),
      });
  }
  for (const judge of spec.judges) {
    demands.push({
      ...{
        endpoint: judge,
        role: "judge",
        price: (spec.judge_batch ? getBatchPriceFunction : getPriceFunction)(judge),
      },
      getLoad: (scenario) =>
        estimateJudgeLoad(
          judge.name,
          workload,
          scenario,
          getAssumptions(judge, scenario),
          getAssumptions(agent, scenario),
          getPromptCache(judge)?.minTokens,
        ),
    });
  }
  const { warnings, ...ranges } = buildForecast(demands, spec.budget);
  return {
    probes: probes.length,
    inspections: plan.tests.length,
    not_applicable: plan.not_applicable,
    ...ranges,
    warnings: [...spec.warnings, ...plan.warnings, ...warnings, ...listBatchEstimateNotes(spec)],
  };
}
