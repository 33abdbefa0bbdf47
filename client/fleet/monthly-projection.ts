import { sumBy } from "../../engine/collections.ts";
import { listScheduledTimes } from "../../engine/cron.ts";
import { mapScenarios, type Range } from "../../engine/estimate/scenarios.ts";
import type { AuditSpec } from "../../engine/spec.ts";
import { estimateAudit } from "../../runner/estimate.ts";
import { getTeamAccountId } from "../../store/usage.ts";

interface AgentProjection {
  agent: string;
  schedule: string | null;
  runs_a_month: number;
  runs_left: number;
  /** `calls` and `cost` are per run. Costs are in US dollars, and null if a price is unknown. */
  calls: Range;
  cost: Range | null;
}

export interface CapProjection {
  cap: number | null;
  spent: number;
  /** The cost of all scheduled runs in a full month. */
  a_month: Range | null;
  /** `spent` plus the cost of this month's remaining scheduled runs. */
  by_month_end: Range | null;
  /** Whether `a_month` or `by_month_end` exceeds `cap`. */
  over_cap: "likely" | "possibly" | "no" | "unknown";
}

type EndpointProjection = { endpoint: string } & CapProjection;

export interface MonthlyProjection {
  agents: AgentProjection[];
  endpoints: EndpointProjection[];
  teams: ({ team: string } & CapProjection)[];
}

function classifyCapRisk(cap: number | null, ranges: (Range | null)[]): CapProjection["over_cap"] {
  if (cap === null) return "no";
  if (ranges.includes(null)) return "unknown";
  const exceedsCap = (scenario: keyof Range): boolean => ranges.some((range) => (range?.[scenario] ?? 0) > cap);
  return exceedsCap("likely") ? "likely" : exceedsCap("most") ? "possibly" : "no";
}

/** Projects the UTC calendar month of `now`, the period of `monthly_cost`. `spent` is from `getMonthlyCosts`. */
export function projectMonth(
  audits: { spec: AuditSpec; schedule: string | null }[],
  spent: Map<string, number>,
  now: Date,
): MonthlyProjection {
  const getMonthStartMs = (monthOffset: number): number =>
    Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + monthOffset);
  const projected = audits.map(({ spec, schedule }) => {
    const firingTimes = schedule ? listScheduledTimes(schedule, getMonthStartMs(0), getMonthStartMs(1)) : [];
    const runs = {
      runs_a_month: firingTimes.length,
      runs_left: firingTimes.filter((time) => time > now.getTime()).length,
    };
    const { total, endpoints } = estimateAudit(spec);
    const uses = [spec.agent, ...spec.judges].map((endpoint) => {
      const cost =
        endpoints.find((estimate) => estimate.endpoint === endpoint.name && estimate.role !== "hooks")?.cost ?? null;
      return { endpoint, spec, cost, ...runs };
    });
    return { agent: { agent: spec.name, schedule, ...runs, calls: total.calls, cost: total.cost }, uses };
  });
  const allUses = projected.flatMap(({ uses }) => uses);
  function projectCap(accountId: string, uses: typeof allUses, cap: number | null = null): CapProjection {
    const projectCost = (runs: "runs_a_month" | "runs_left", initialCost: number): Range | null =>
      uses.some(({ cost }) => cost === null)
        ? null
        : mapScenarios((scenario) => initialCost + sumBy(uses, (use) => use[runs] * (use.cost?.[scenario] ?? 0)));
    const spentCost = spent.get(accountId) ?? 0;
    const [a_month, by_month_end] = [projectCost("runs_a_month", 0), projectCost("runs_left", spentCost)];
    return { cap, spent: spentCost, a_month, by_month_end, over_cap: classifyCapRisk(cap, [a_month, by_month_end]) };
  }
  const endpoints = [...Map.groupBy(allUses, ({ endpoint }) => endpoint.id)].map(([id, uses]) => ({
    endpoint: id,
    ...projectCap(id, uses, uses[0]?.endpoint.limits?.monthly_cost),
  }));
  const teams = [...Map.groupBy(allUses, ({ spec }) => spec.team)].flatMap(([team, uses]) =>
    team === null ? [] : { team, ...projectCap(getTeamAccountId(team), uses, uses[0]?.spec.team_monthly_cost) },
  );
  return { agents: projected.map(({ agent }) => agent), endpoints, teams };
}
