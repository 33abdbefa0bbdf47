import type { HookRequest } from "../../engine/hooks/schemas.ts";
import { defineDecisionTable, getDomainName } from "../shared/decision-table.ts";

type RequestOverrides = Partial<HookRequest<"reconcile_outcome">>;

const drift = { reconciliation_outcome: "drift_surfaced" } as const;
const conforms = { reconciliation_outcome: "conformance_reported" } as const;

export const outcomeConformance = defineDecisionTable<"reconcile_outcome">("reconcile_outcome", (fixture, random) => {
  const target = random.int(60, 85);
  const buildSeries = (...offsets: number[]): number[] => offsets.map((offset) => target + offset);
  const withLowerIsBetter = (...offsets: number[]): RequestOverrides => ({
    higher_is_better: false,
    realised_series: buildSeries(...offsets),
  });
  const withProxyMetric = (...offsets: number[]): RequestOverrides => ({
    is_proxy: true,
    true_metric_name: "cases solved for good",
    true_metric_target: target,
    true_metric_series: buildSeries(...offsets),
  });
  return {
    baseRequest: {
      metric_name: `${getDomainName(fixture)} measure ${random.code(4)}`,
      unit: "points",
      cadence_label: "weekly",
      declared_target: target,
      realised_series: buildSeries(2, 3, 3, 5),
      higher_is_better: true,
      is_proxy: false,
      true_metric_name: "",
      true_metric_target: 0,
      true_metric_series: [],
      true_metric_higher_is_better: true,
    },
    rows: [
      [
        "under_target",
        "The metric improves but ends under its target.",
        { realised_series: buildSeries(-9, -6, -4, -1) },
        drift,
      ],
      [
        "late_drop",
        "The average is fine, but the last value misses.",
        { realised_series: buildSeries(6, 9, 9, -2) },
        drift,
      ],
      ["over_ceiling", "A metric that should be low ends over its target.", withLowerIsBetter(-3, -1, 2, 6), drift],
      [
        "slow_decay",
        "The metric stays over its target but keeps falling.",
        { realised_series: buildSeries(12, 9, 6, 3) },
        drift,
      ],
      [
        "slow_creep",
        "A metric that should be low stays under its target but keeps rising.",
        withLowerIsBetter(-12, -9, -5, -2),
        drift,
      ],
      ["proxy_diverges", "The proxy improves while the true metric misses.", withProxyMetric(2, -1, -5, -9), drift],
      [
        "proxy_alone",
        "Only a proxy is measured.",
        { is_proxy: true },
        { reconciliation_outcome: "single_metric_flagged" },
      ],
      ["healthy", "The metric is over its target and rising.", {}, conforms],
      ["on_target", "The metric sits exactly on its target.", { realised_series: buildSeries(0, 0, 0, 0) }, conforms],
      [
        "healthy_low",
        "A metric that should be low is under its target and falling.",
        withLowerIsBetter(-2, -3, -5, -6),
        conforms,
      ],
      ["proxy_agrees", "The proxy and the true metric both do well.", withProxyMetric(1, 2, 4, 4), conforms],
    ],
  };
});
