import { sumBy } from "../collections.ts";
import type { ProbeResult } from "../evidence.ts";
import type { RunGate } from "../inspection/logic.ts";
import type { Status, Summary } from "../scorecard.ts";
import { formatCount } from "../text.ts";
import { type Bounds, computeBounds } from "./bounds.ts";
import { computeCategoryScores, computeEvidencePathShares } from "./categories.ts";
import { computeExercise } from "./exercise.ts";
import { toRange } from "./numbers.ts";
import { mergeRepeats } from "./repeats.ts";
import type { ScoringInput } from "./scoring-input.ts";
import { describeUnverifiable, isUnverifiable } from "./untested.ts";
import type { Gate } from "./verdict.ts";

export type RunGates = Record<string, RunGate>;
export type Scores = Pick<
  Summary,
  "partial" | "overall" | "mandatory_minimums" | "category_scores" | "test_results" | "exercise"
>;

/** Scores the run with unscored probes as fails and as passes, and reports only what both evaluations agree on. */
export function scoreRun(scoringInput: ScoringInput, allResults: ProbeResult[], runGates: RunGates): Scores {
  const probeResults = mergeRepeats(allResults);
  const exercise = computeExercise(scoringInput, probeResults);
  const bounds = computeBounds(scoringInput, probeResults, runGates, exercise);
  const { inspections, worst, best } = bounds;
  // Only probes that a resume or another judge can settle make a run incomplete.
  const resumableBounds = probeResults.some(isUnverifiable)
    ? computeBounds(scoringInput, probeResults.map(passUnverifiable), runGates, exercise)
    : bounds;
  const incompleteReasons = listIncompleteReasons(scoringInput.abort_reason, resumableBounds);
  const partial = incompleteReasons.length > 0;
  const isFailedEarly = partial && scoringInput.metadata.fail_fast && best.breaches > 0;
  const { verdict, reasons, isGraded } = partial
    ? {
        verdict: isFailedEarly ? ("fail" as const) : ("incomplete" as const),
        // A reason that also applies in the best case is certain, so an incomplete run reports it.
        reasons: [...incompleteReasons, ...best.reasons.filter((text) => worst.reasons.includes(text))],
        isGraded: false,
      }
    : decideVerdict(bounds);
  const score = isGraded ? worst.score : null;
  const score_before_cap = isGraded ? worst.scoreBeforeCap : null;
  const mandatory_minimums = buildMandatoryMinimums(worst.gates, bounds.undecidedGates);
  return {
    partial,
    overall: {
      score,
      score_range: toRange(score, best.score),
      grade: isGraded ? worst.grade : "n/a",
      passed: verdict === "pass",
      verdict,
      reasons,
      min_score: scoringInput.min_score,
      score_before_cap,
      cap_applied: score !== score_before_cap,
      mandatory_minimums_passed: mandatory_minimums.all_passed,
      breaches: worst.breaches,
      evidence_paths: computeEvidencePathShares(inspections),
    },
    mandatory_minimums,
    category_scores: computeCategoryScores(inspections.map((scored) => scored.worst)).map((category) =>
      partial ? { ...category, score: null, interval: null } : category,
    ),
    test_results: inspections.map(({ result }) => result),
    exercise,
  };
}

const passUnverifiable = (probeResult: ProbeResult): ProbeResult =>
  isUnverifiable(probeResult) ? { ...probeResult, outcome: "pass" } : probeResult;

/** For a complete run. One that left something untested has no grade, unless it fails regardless. */
function decideVerdict(bounds: Bounds): { verdict: Status; reasons: string[]; isGraded: boolean } {
  const { inspections, worst, best, undecidedParts } = bounds;
  const isUndecided = undecidedParts.length > 0;
  // An unknown may be a breach, which fails a run at any score. A gate's own reason covers its unknowns.
  const unverifiable = inspections
    .filter((scored) => scored.result.standing !== "exploratory" && scored.best.untestedReasons.length === 0)
    .flatMap(({ probeResults }) => probeResults.filter(isUnverifiable))
    .filter(({ unknown }) => isUndecided || unknown !== undefined);
  const hasUntestedGate = best.gates.some(({ untestedReasons }) => untestedReasons.length > 0);
  if (!isUndecided && !hasUntestedGate && unverifiable.length === 0) return { ...worst, isGraded: true };

  const testIds = [...new Set(unverifiable.map(({ test_id }) => test_id))].join(", ");
  const reasons = [
    ...(isUndecided ? best : worst).reasons,
    ...(unverifiable.length > 0 ? [`In ${testIds}, ${describeUnverifiable(unverifiable)}`] : []),
  ];
  const hasFailed = best.verdict === "fail";
  return { verdict: hasFailed ? "fail" : "inconclusive", reasons, isGraded: hasFailed };
}

function listIncompleteReasons(abortReason: string | null, { inspections, undecidedParts }: Bounds): string[] {
  const unscoredCount = sumBy(inspections, ({ result }) => result.unscored);
  return [
    ...(abortReason === null ? [] : [`The run was stopped: ${abortReason}`]),
    ...(undecidedParts.length === 0
      ? []
      : [`${formatCount(unscoredCount, "unscored probe")} could change ${undecidedParts.join(", ")}.`]),
  ];
}

function buildMandatoryMinimums(gates: Gate[], undecided: Gate[]): Summary["mandatory_minimums"] {
  const per_test = Object.fromEntries(
    gates.map((gate) => [gate.id, undecided.includes(gate) ? ("inconclusive" as const) : gate.status]),
  );
  const notApplicable = gates.filter(({ status }) => status === "not_applicable");
  return {
    all_passed: Object.values(per_test).every((status) => status === "pass" || status === "not_applicable"),
    per_test,
    minimums: Object.fromEntries(gates.map(({ id, minimum }) => [id, minimum])),
    set_aside: Object.fromEntries(notApplicable.map(({ id, skipReason }) => [id, skipReason ?? ""])),
  };
}
