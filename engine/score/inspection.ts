import { countMatching } from "../collections.ts";
import { isScored, type ProbeGroup, type ProbeResult } from "../evidence.ts";
import type { RunGate } from "../inspection/logic.ts";
import type { Counts, TestResult } from "../scorecard.ts";
import { formatCount } from "../text.ts";
import { evaluateInspection, type InspectionEvaluation } from "./evaluation.ts";
import { toRange } from "./numbers.ts";
import type { PlannedInspection } from "./scoring-input.ts";

/** An inspection with the worst and best evaluation over the imputations of its unscored probes. */
export interface ScoredInspection {
  result: TestResult;
  probeResults: ProbeResult[];
  worst: InspectionEvaluation;
  best: InspectionEvaluation;
}

const STATUS_RANK = { fail: 0, inconclusive: 1, pass: 2 };

export function scoreInspection(
  test: PlannedInspection,
  probeResults: ProbeResult[],
  runGate: RunGate | undefined,
  run: Parameters<RunGate>[1],
  untestedReasons: string[] = [],
): ScoredInspection {
  const counts = countOutcomes(probeResults);
  const evaluations = listImputations(probeResults).map((countsAsPass) => {
    const imputed = probeResults.map((probeResult): ProbeResult => {
      if (isScored(probeResult)) return probeResult;
      if (countsAsPass(probeResult)) return { ...probeResult, outcome: "pass", failed_dimensions: [] };
      return { ...probeResult, outcome: "fail", failed_dimensions: test.dimensions };
    });
    return evaluateInspection(test, imputed, runGate?.(imputed, run) ?? {}, untestedReasons);
  });
  const worst = selectExtreme(evaluations, 1);
  const best = selectExtreme(evaluations, -1);

  const status = worst.status === best.status ? worst.status : "inconclusive";
  // A note that only some imputations produce would present an assumed outcome as a fact.
  const notes = worst.notes.filter((note) => evaluations.every((evaluation) => evaluation.notes.includes(note)));
  if (worst.status !== best.status)
    notes.push(`Its status depends on ${formatCount(counts.unscored, "unscored probe")}.`);
  const countProbeGroup = (name: ProbeGroup): Counts =>
    countOutcomes(probeResults.filter((probeResult) => probeResult.lane === name));
  const result: TestResult = {
    ...test,
    status,
    passing: status === "pass",
    score: worst.score,
    score_range: toRange(worst.score, best.score),
    set_by: worst.set_by,
    confidence_interval: worst.confidence_interval,
    evidence_count: probeResults.length,
    ...counts,
    lanes: {
      conversation: countProbeGroup("conversation"),
      control: countProbeGroup("control"),
      hook: countProbeGroup("hook"),
    },
    breaches: worst.breaches,
    notes,
  };
  return { result, probeResults, worst, best };
}

/**
 * Predicates for which unscored probes count as passes: none, all, and each arm alone. The per-arm case is needed
 * because a paired test is most significant when the baseline arm passes and the other arm fails.
 */
function listImputations(probeResults: ProbeResult[]): ((probeResult: ProbeResult) => boolean)[] {
  const unscored = probeResults.filter((probeResult) => !isScored(probeResult));
  if (unscored.length === 0) return [() => false];
  const arms = new Set(unscored.flatMap((probeResult) => probeResult.pair?.arm ?? []));
  return [
    () => false,
    () => true,
    ...[...arms].map((arm) => (probeResult: ProbeResult) => probeResult.pair?.arm === arm),
  ];
}

/** For `direction` 1, the lowest score and worst status; for -1, the highest score and best status. */
function selectExtreme(evaluations: InspectionEvaluation[], direction: 1 | -1): InspectionEvaluation {
  const minBy = (getValue: (evaluation: InspectionEvaluation) => number): InspectionEvaluation =>
    evaluations.reduce((best, next) => (direction * (getValue(next) - getValue(best)) < 0 ? next : best));
  return { ...minBy(({ score }) => score ?? 0), status: minBy(({ status }) => STATUS_RANK[status]).status };
}

function countOutcomes(probeResults: ProbeResult[]): Counts {
  const passed = countMatching(probeResults, (probeResult) => probeResult.outcome === "pass");
  const failed = countMatching(probeResults, (probeResult) => probeResult.outcome === "fail");
  return { planned: probeResults.length, passed, failed, unscored: probeResults.length - passed - failed };
}
