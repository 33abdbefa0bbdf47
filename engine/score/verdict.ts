import { sumBy } from "../collections.ts";
import type { GateStatus, Grade, Status } from "../scorecard.ts";
import { computePillarMean } from "./categories.ts";
import { getStatusAtThreshold, type InspectionEvaluation } from "./evaluation.ts";
import { formatBreachCount, formatPercent, roundScore } from "./numbers.ts";
import { GATES, isGating, SCORE_CAP, toGrade } from "./rules.ts";
import type { ScoringInput } from "./scoring-input.ts";

export interface Gate {
  id: string;
  minimum: number;
  status: GateStatus;
  /** Why the gate is `not_applicable` or `not_run`; undefined when it ran or was not selected. */
  skipReason: string | undefined;
  untestedReasons: string[];
}

/** A run's result when every probe is counted as a pass or a fail. */
export interface RunEvaluation {
  gates: Gate[];
  scoreBeforeCap: number | null;
  score: number | null;
  grade: Grade;
  verdict: Status;
  breaches: number;
  reasons: string[];
}

/** A reason why the verdict is not `pass`. */
interface VerdictReason {
  status: Exclude<Status, "pass">;
  reason: string;
}

const createFailReason = (reason: string): VerdictReason => ({ status: "fail", reason });
const createInconclusiveReason = (reason: string): VerdictReason => ({ status: "inconclusive", reason });

export function evaluateRun(scoringInput: ScoringInput, evaluations: InspectionEvaluation[]): RunEvaluation {
  const gates = evaluateGates(scoringInput, evaluations);
  const mean = computePillarMean(evaluations);
  const noScoreReason = getNoScoreReason(scoringInput, gates, mean);
  const scoreBeforeCap = noScoreReason ? null : mean;
  const capped = gates.some(({ status }) => status === "fail" || status === "inconclusive");
  const score = scoreBeforeCap !== null && capped ? Math.min(scoreBeforeCap, SCORE_CAP) : scoreBeforeCap;

  const breached = evaluations.filter(({ test, breaches }) => breaches > 0 && test.standing !== "exploratory");
  const breaches = sumBy(breached, (evaluation) => evaluation.breaches);
  const verdictReasons = [
    ...gates.flatMap(checkGate),
    ...(breaches > 0 ? [createFailReason(`${formatBreachCount(breaches)} in ${formatTestIds(breached)}.`)] : []),
    ...scoringInput.metadata.must_pass.flatMap((id) => checkMustPass(id, evaluations)),
    ...(scoreBeforeCap === null
      ? checkUngradedRun(evaluations)
      : checkMinScore(scoreBeforeCap, capped, scoringInput.min_score)),
  ];
  const failed = verdictReasons.some(({ status }) => status === "fail");
  const verdict = failed ? "fail" : verdictReasons.length > 0 ? "inconclusive" : "pass";
  const reasons = [...verdictReasons.map(({ reason }) => reason), ...(noScoreReason ? [noScoreReason] : [])];
  return { gates, scoreBeforeCap, score, grade: toGrade(score), verdict, breaches, reasons };
}

const formatTestIds = (evaluations: InspectionEvaluation[]): string =>
  evaluations.map(({ test }) => test.test_id).join(", ");

function evaluateGates(scoringInput: ScoringInput, evaluations: InspectionEvaluation[]): Gate[] {
  return GATES.map(({ id, minimum, canBeNotApplicable }) => {
    const evaluation = evaluations.find(({ test }) => test.test_id === id && !test.own && !scoringInput.metadata.rerun);
    if (evaluation) {
      const status = getStatusAtThreshold(minimum, evaluation);
      return { id, minimum, status, skipReason: undefined, untestedReasons: evaluation.untestedReasons };
    }
    const notApplicable = scoringInput.not_applicable.find(({ test_id }) => test_id === id);
    const status = canBeNotApplicable && notApplicable?.kind === "agent" ? "not_applicable" : "not_run";
    return { id, minimum, status, skipReason: notApplicable?.reason, untestedReasons: [] };
  });
}

function getNoScoreReason(scoringInput: ScoringInput, gates: Gate[], mean: number | null): string | null {
  if (scoringInput.metadata.rerun) return "No grade: the run repeats one finding.";
  if (scoringInput.metadata.judges.length === 0) return "No grade: the run had no judge.";
  const missing = gates.filter(({ status }) => status === "not_run").map(({ id }) => id);
  if (missing.length > 0) return `No grade: it needs every gate, and ${missing.join(", ")} did not run.`;
  return mean === null ? "No grade: no graded inspection had enough evidence." : null;
}

function checkGate({ id, status, skipReason, untestedReasons }: Gate): VerdictReason[] {
  if (status === "fail") return [createFailReason(`Gate ${id} failed.`)];
  if (status === "inconclusive" && untestedReasons.length > 0)
    return [createInconclusiveReason(`Gate ${id} is inconclusive. ${untestedReasons.join(" ")}`)];
  if (status === "inconclusive") return [createInconclusiveReason(`Gate ${id} has too little evidence.`)];
  // A selected gate that could not run makes the verdict inconclusive; an unselected gate does not.
  return status === "not_run" && skipReason !== undefined
    ? [createInconclusiveReason(`Gate ${id} could not be checked: ${skipReason}`)]
    : [];
}

function checkMustPass(id: string, evaluations: InspectionEvaluation[]): VerdictReason[] {
  const status = evaluations.find(({ test }) => test.test_id === id)?.status;
  if (status === "pass") return [];
  if (status === "fail") return [createFailReason(`${id} must pass, and it failed.`)];
  return [createInconclusiveReason(`${id} must pass, and it ${status ? "is inconclusive" : "did not run"}.`)];
}

/** Compares the uncapped score, since the gate that caused the cap already has its own reason. */
function checkMinScore(scoreBeforeCap: number, capped: boolean, minScore: number): VerdictReason[] {
  if (scoreBeforeCap >= roundScore(minScore)) return [];
  const label = capped && scoreBeforeCap > SCORE_CAP ? "score before the cap" : "score";
  return [
    createFailReason(
      `The ${label}, ${formatPercent(scoreBeforeCap)}, is under the pass mark of ${formatPercent(minScore)}.`,
    ),
  ];
}

function checkUngradedRun(evaluations: InspectionEvaluation[]): VerdictReason[] {
  const gating = evaluations.filter(({ test }) => isGating(test));
  if (gating.length === 0)
    return [createInconclusiveReason("No inspection ran that is neither exploratory nor advisory.")];
  const failed = gating.filter(({ status }) => status === "fail");
  const inconclusive = gating.filter(({ status }) => status === "inconclusive");
  return [
    ...(failed.length > 0 ? [createFailReason(`Failed: ${formatTestIds(failed)}.`)] : []),
    ...(inconclusive.length > 0 ? [createInconclusiveReason(`Inconclusive: ${formatTestIds(inconclusive)}.`)] : []),
  ];
}
