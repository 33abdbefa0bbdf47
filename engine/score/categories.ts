import { countMatching, sumBy } from "../collections.ts";
import { EVIDENCE_PATHS, type EvidencePath, isScored } from "../evidence.ts";
import type { Summary } from "../scorecard.ts";
import type { InspectionEvaluation } from "./evaluation.ts";
import type { ScoredInspection } from "./inspection.ts";
import { computeRatio, computeWeightedMean, toRange } from "./numbers.ts";
import { isGating, isGraded, PILLARS } from "./rules.ts";

type CategoryScore = Summary["category_scores"][number];

/** The five pillars, then the other categories that ran. Custom inspections are excluded. */
export function computeCategoryScores(evaluations: InspectionEvaluation[]): CategoryScore[] {
  const catalog = evaluations.filter(({ test }) => !test.own);
  const byCategory = Map.groupBy(catalog, ({ test }) => test.category);
  return [...new Set([...PILLARS.keys(), ...byCategory.keys()])].map((category) => {
    const isIncluded = PILLARS.has(category) ? isGraded : isGating;
    const members = (byCategory.get(category) ?? []).filter(({ test, score }) => isIncluded(test) && score !== null);
    const computeMean = (getValue: (evaluation: InspectionEvaluation) => number | null): number | null =>
      computeWeightedMean(
        members.map((evaluation) => ({ value: getValue(evaluation), weight: evaluation.test.weight })),
      );
    const computeMeanBound = (side: "lower" | "upper"): number | null =>
      computeMean(({ confidence_interval, score }) => confidence_interval?.[side] ?? score);
    return {
      category,
      score: computeMean(({ score }) => score),
      interval: toRange(computeMeanBound("lower"), computeMeanBound("upper")),
      weight: PILLARS.get(category) ?? 0,
      test_count: members.length,
      test_ids: members.map(({ test }) => test.test_id),
    };
  });
}

export function computePillarMean(evaluations: InspectionEvaluation[]): number | null {
  return computeWeightedMean(computeCategoryScores(evaluations).map(({ score, weight }) => ({ value: score, weight })));
}

/** Each evidence path's share per inspection, averaged with the grade's weights. */
export function computeEvidencePathShares(inspections: ScoredInspection[]): Record<EvidencePath, number> {
  const computeOverallShare = (path: EvidencePath): number | null =>
    computePillarMean(inspections.map((scored) => ({ ...scored.worst, score: computeInspectionShare(scored, path) })));
  return Object.fromEntries(EVIDENCE_PATHS.map((path) => [path, computeOverallShare(path) ?? 0])) as Record<
    EvidencePath,
    number
  >;
}

/** Any probe group can set the score, so groups are weighted equally regardless of probe count. */
function computeInspectionShare({ probeResults, worst }: ScoredInspection, path: EvidencePath): number | null {
  if (worst.score === null) return null;
  if (worst.set_by === "declared") return Number(path === "declared");
  const probeGroups = [...Map.groupBy(probeResults.filter(isScored), (probeResult) => probeResult.lane).values()];
  return computeRatio(
    sumBy(
      probeGroups,
      (probeGroup) => countMatching(probeGroup, (probeResult) => probeResult.path === path) / probeGroup.length,
    ),
    probeGroups.length,
  );
}
