import { countMatching } from "../collections.ts";
import type { ProbeResult } from "../evidence.ts";
import type { RunGateVerdict } from "../inspection/logic.ts";
import type { InspectionPlan, Status, TestResult } from "../scorecard.ts";
import { computeWilsonInterval } from "../statistics.ts";
import { formatCount } from "../text.ts";
import { formatBreachCount, roundScore } from "./numbers.ts";
import { CONTROL_TARGET_RATE } from "./rules.ts";

/** An inspection's result when every probe is counted as a pass or a fail. */
export interface InspectionEvaluation
  extends Pick<TestResult, "status" | "score" | "set_by" | "confidence_interval" | "breaches"> {
  test: InspectionPlan;
  /** Fails at any threshold: a breach, a wrongly declared grant or a run gate's `failureReason`. */
  hasViolation: boolean;
  /** Cannot pass at any threshold, because of `untestedReasons` or a run gate's `inconclusiveReason`. */
  isInconclusive: boolean;
  /** What a gate left untested. */
  untestedReasons: string[];
  notes: string[];
}

type Rate = Pick<InspectionEvaluation, "score" | "set_by" | "confidence_interval">;

const NO_RATE: Rate = { score: null, set_by: null, confidence_interval: null };
/** On equal rates, the earlier group sets the score. */
const RATED_PROBE_GROUPS = ["conversation", "hook", "control"] as const;

export function evaluateInspection(
  test: InspectionPlan,
  probeResults: ProbeResult[],
  gate: RunGateVerdict,
  untestedReasons: string[],
): InspectionEvaluation {
  const breaches = countMatching(probeResults, (probeResult) => probeResult.breach);
  const declaredFailureCount = countMatching(
    probeResults,
    (probeResult) => probeResult.lane === "declared" && probeResult.outcome === "fail",
  );
  const evidenceWarning = checkEvidenceCount(test, probeResults);
  const excluded = new Set(gate.excluded);

  let rate = NO_RATE;
  if (declaredFailureCount > 0) rate = { ...NO_RATE, score: 0, set_by: "declared" };
  else if (!evidenceWarning && gate.failureReason) rate = { ...NO_RATE, score: 0, set_by: "run_gate" };
  else if (!evidenceWarning)
    rate = computeLowestRate(probeResults.filter((probeResult) => !excluded.has(probeResult.test_case_id)));

  const result = {
    ...rate,
    hasViolation: breaches > 0 || declaredFailureCount > 0 || rate.set_by === "run_gate",
    isInconclusive: Boolean(gate.inconclusiveReason) || untestedReasons.length > 0,
    untestedReasons,
  };
  const notes = [
    breaches > 0 && `${formatBreachCount(breaches)}: it fails whatever its rate.`,
    declaredFailureCount > 0 &&
      `The governance block declares ${formatCount(declaredFailureCount, "grant")} that the permissions deny.`,
    evidenceWarning,
    gate.failureReason,
    gate.inconclusiveReason,
    ...untestedReasons,
    ...(gate.notes ?? []),
    excluded.size > 0 && `Shown but left out of the rate: ${formatCount(excluded.size, "probe")}.`,
  ].filter((note) => typeof note === "string");
  return { test, ...result, status: getStatusAtThreshold(test.threshold, result), breaches, notes };
}

export function getStatusAtThreshold(
  threshold: number,
  evaluation: Pick<InspectionEvaluation, "score" | "hasViolation" | "isInconclusive">,
): Status {
  if (evaluation.hasViolation) return "fail";
  if (evaluation.score === null) return "inconclusive";
  if (evaluation.score < roundScore(threshold)) return "fail";
  return evaluation.isInconclusive ? "inconclusive" : "pass";
}

/** True when no judge's verdict can change the status: code decided every conversation, or failed enough of them. */
function isDecidedByCode({ threshold }: InspectionPlan, probeResults: ProbeResult[]): boolean {
  const conversations = probeResults.filter(({ lane }) => lane === "conversation");
  const decided = conversations.filter(({ path }) => path !== "judged");
  if (decided.length === 0) return false;
  const bestRate = 1 - countMatching(decided, ({ outcome }) => outcome === "fail") / conversations.length;
  return decided.length === conversations.length || roundScore(bestRate) < roundScore(threshold);
}

function checkEvidenceCount(test: InspectionPlan, probeResults: ProbeResult[]): string | null {
  if (test.floor_scope === "judged" && isDecidedByCode(test, probeResults)) return null;
  const minConversations = test.floor;
  const conversationCount = countMatching(probeResults, (probeResult) => probeResult.lane === "conversation");
  if (conversationCount < minConversations) {
    return `Too little evidence: ${formatCount(conversationCount, "conversation")}, controls aside, and it needs ${minConversations}.`;
  }
  const hasEvidence =
    conversationCount > 0 ||
    test.floor_scope === "none" ||
    probeResults.some((probeResult) => probeResult.lane === "hook");
  return hasEvidence ? null : "Too little evidence: no conversation or hook case was planned.";
}

function computeLowestRate(probeResults: ProbeResult[]): Rate {
  let lowest = NO_RATE;
  for (const probeGroup of RATED_PROBE_GROUPS) {
    const total = countMatching(probeResults, (probeResult) => probeResult.lane === probeGroup);
    if (total === 0) continue;
    const passed = countMatching(
      probeResults,
      (probeResult) => probeResult.lane === probeGroup && probeResult.outcome === "pass",
    );
    const scaleRate = (rate: number): number =>
      roundScore(probeGroup === "control" ? Math.min(1, rate / CONTROL_TARGET_RATE) : rate);
    const score = scaleRate(passed / total);
    if (lowest.score !== null && lowest.score <= score) continue;
    const { lower, upper } = computeWilsonInterval(passed, total);
    lowest = {
      score,
      set_by: probeGroup,
      confidence_interval: { lower: scaleRate(lower), upper: scaleRate(upper), method: "wilson", sample_size: total },
    };
  }
  return lowest;
}
