import { sumBy } from "../collections.ts";
import { getMaxConcurrency } from "../concurrency.ts";
import type { Endpoint } from "../endpoint.ts";
import type { NotApplicable, Usage } from "../scorecard.ts";
import type { Budget } from "../spec.ts";
import { computeCacheSaving, type TokenUsage } from "../tokens.ts";
import {
  ASSUMPTIONS,
  type Assumptions,
  type EstimateScenario,
  type Load,
  mapScenarios,
  type Range,
} from "./scenarios.ts";

export interface EndpointEstimate {
  endpoint: string;
  role: Usage["role"];
  model: string | null;
  concurrency: number;
  calls: Range;
  input_tokens: Range;
  output_tokens: Range;
  /** The part of `input_tokens` read from a prompt cache. The `most` scenario assumes that every call misses it. */
  cache_read_tokens: Range;
  /** US dollars that caching takes off `cost`, after the price of writes; null when the price is unknown. */
  cache_saving: Range | null;
  /** US dollars; null when the price is unknown. */
  cost: Range | null;
  seconds: Range;
}

/** Estimated calls, cost and duration, including the preflight and excluding retries. */
export interface Forecast {
  endpoints: EndpointEstimate[];
  /** `cost` is null when any endpoint's `cost` is null. */
  total: Pick<EndpointEstimate, "calls" | "cost" | "seconds">;
  assumptions: Record<EstimateScenario, Assumptions>;
  warnings: string[];
}

export interface Estimate extends Forecast {
  probes: number;
  inspections: number;
  not_applicable: NotApplicable[];
}

export interface EndpointWorkload {
  endpoint: Endpoint;
  role: Usage["role"];
  price: ((usage: TokenUsage) => number) | null;
  getLoad(scenario: EstimateScenario): Load;
  /** The length of the longest sequence of dependent calls. */
  longestChain?: number;
}

/** A load is priced per call, because long requests fall into a higher price tier. */
const getUsagePerCall = ({ calls, input, output, cacheRead = 0, cacheWrite = 0 }: Load): TokenUsage => ({
  input_tokens: Math.ceil(input / calls),
  output_tokens: Math.ceil(output / calls),
  cache_read_tokens: Math.floor(cacheRead / calls),
  cache_write_tokens: Math.ceil(cacheWrite / calls),
});

function estimateEndpoint({ endpoint, role, price, getLoad, longestChain = 1 }: EndpointWorkload): EndpointEstimate {
  const loads = mapScenarios(getLoad);
  const buildRange = (getAmount: (load: Load, scenario: EstimateScenario) => number): Range =>
    mapScenarios((scenario) => getAmount(loads[scenario], scenario));
  const concurrency = getMaxConcurrency(endpoint);
  const { rpm = Infinity, tpm = Infinity } = endpoint.limits ?? {};
  return {
    ...{ endpoint: endpoint.name, role, model: endpoint.model ?? null, concurrency },
    calls: buildRange(({ calls }) => calls),
    input_tokens: buildRange(({ input }) => Math.round(input)),
    output_tokens: buildRange(({ output }) => Math.round(output)),
    cache_read_tokens: buildRange(({ cacheRead = 0 }) => Math.round(cacheRead)),
    cost: price && buildRange((load) => load.calls * price(getUsagePerCall(load))),
    cache_saving: price && buildRange((load) => load.calls * computeCacheSaving(price, getUsagePerCall(load))),
    seconds: buildRange(({ calls, input, output }, scenario) => {
      const latencySeconds =
        Math.max(Math.ceil(calls / concurrency), longestChain) * ASSUMPTIONS[scenario].seconds_a_call;
      return Math.ceil(Math.max(latencySeconds, (60 * calls) / rpm, (60 * (input + output)) / tpm));
    }),
  };
}

function listBudgetWarnings(endpoints: EndpointEstimate[], total: Forecast["total"], budget: Budget): string[] {
  const judgeCallCount = sumBy(endpoints, ({ role, calls }) => (role === "judge" ? calls.likely : 0));
  const limits: [string, number | undefined, number][] = [
    ["--max-calls", budget.max_calls, total.calls.likely],
    ["--judge-budget", budget.judge_calls, judgeCallCount],
    ["--max-cost", budget.max_cost, total.cost?.likely ?? 0],
  ];
  const unpricedEndpoints = endpoints.flatMap(({ endpoint, cost }) => (cost ? [] : [endpoint])).join(" and ");
  const maxCostNote = budget.max_cost === undefined ? "" : ", so --max-cost will refuse to start";
  return [
    ...limits.flatMap(([flag, limit = Infinity, estimated]) =>
      estimated > limit ? [`${flag} ${limit} is likely to stop the work before its end.`] : [],
    ),
    ...(unpricedEndpoints
      ? [`The price of ${unpricedEndpoints} is unknown${maxCostNote}. Give the endpoint a \`price\` in the config.`]
      : []),
  ];
}

export function buildForecast(workloads: EndpointWorkload[], budget: Budget): Forecast {
  const endpoints = workloads.map(estimateEndpoint);
  const total = {
    calls: mapScenarios((scenario) => sumBy(endpoints, ({ calls }) => calls[scenario])),
    cost: endpoints.every(({ cost }) => cost)
      ? mapScenarios((scenario) => sumBy(endpoints, ({ cost }) => cost?.[scenario] ?? 0))
      : null,
    // Endpoints run concurrently; the `most` scenario assumes that they run sequentially.
    seconds: mapScenarios((scenario) => {
      const times = endpoints.map(({ seconds }) => seconds[scenario]);
      return scenario === "most" ? sumBy(times, (time) => time) : Math.max(...times);
    }),
  };
  return { endpoints, total, assumptions: ASSUMPTIONS, warnings: listBudgetWarnings(endpoints, total, budget) };
}
