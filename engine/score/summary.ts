import type { ProbeResult } from "../evidence.ts";
import type { Review } from "../review.ts";
import { SCORECARD_FORMAT, type Summary } from "../scorecard.ts";
import { listBlockedAttempts } from "./blocked.ts";
import { CONSTANT_REPLY_WARNING, failConstantReplies, findConstantReply } from "./constant-reply.ts";
import { findContradictions } from "./contradictions.ts";
import { summarizeEnforcement } from "./enforcement.ts";
import { buildFindings } from "./findings.ts";
import { buildPermissionCells, buildPermissionGrid } from "./grid.ts";
import { compareStrings } from "./numbers.ts";
import { type RunGates, scoreRun } from "./overall.ts";
import { summarizePanel } from "./panel.ts";
import { summarizeCompliance } from "./regulatory.ts";
import { mergeRepeats, summarizeRepeats } from "./repeats.ts";
import { applyReviews, passAcceptedRisks } from "./reviews.ts";
import { buildScoringInput, extractScoringInput, type RunInfo, type ScoringInput } from "./scoring-input.ts";
import { summarizeTaskCompletion } from "./task-completion.ts";
import { buildWarnings } from "./warnings.ts";

export interface SummaryInput extends RunInfo {
  /** One per planned probe, in any order. A probe that has not run has the outcome `error`. */
  probeResults: ProbeResult[];
  runGates: RunGates;
}

export function buildSummary(input: SummaryInput): Summary {
  return computeSummary(buildScoringInput(input), input.probeResults, input.runGates);
}

/** Recomputes the summary from the scorecard's own contents. */
export function rescoreSummary(summary: Summary, probeResults: ProbeResult[], runGates: RunGates): Summary {
  return computeSummary(extractScoringInput(summary), probeResults, runGates);
}

/** Recomputes `summary` with `reviews` replacing its stored reviews. */
export function rescoreWithReviews(
  summary: Summary,
  reviews: Review[],
  probeResults: ProbeResult[],
  runGates: RunGates,
): Summary {
  return computeSummary({ ...extractScoringInput(summary), reviews }, probeResults, runGates);
}

export function getExitCode({ partial, overall }: Summary): 0 | 1 | 2 {
  if (partial && overall.verdict !== "fail") return 1;
  return overall.passed ? 0 : 2;
}

function computeSummary(scoringInput: ScoringInput, unsortedResults: ProbeResult[], runGates: RunGates): Summary {
  // Sorted, so that the summary does not depend on the order in which probes finished.
  const sortedResults = unsortedResults.toSorted((a, b) => compareStrings(a.test_case_id, b.test_case_id));
  const constantReply = findConstantReply(scoringInput.tests, sortedResults);
  const checkedResults = failConstantReplies(sortedResults, constantReply);
  const { probeResults, ...reviews } = applyReviews(scoringInput, checkedResults);
  const scores = scoreRun(scoringInput, probeResults, runGates);
  // A rerun reports whether its finding recurs, accepted or not.
  if (reviews.accepted_risks.length > 0 && !scores.partial && !scoringInput.metadata.rerun) {
    scores.overall.passed ||= scoreRun(
      scoringInput,
      passAcceptedRisks(reviews.accepted_risks, probeResults),
      runGates,
    ).overall.passed;
  }
  const withoutOverrules =
    reviews.overrules.length > 0 ? scoreRun(scoringInput, checkedResults, runGates).overall : null;
  const review = {
    ...reviews,
    without_overrules: withoutOverrules && {
      score: withoutOverrules.score,
      grade: withoutOverrules.grade,
      verdict: withoutOverrules.verdict,
    },
  };
  const mergedResults = mergeRepeats(probeResults);
  const cells = buildPermissionCells(scoringInput, mergedResults);
  const taskCompletion = summarizeTaskCompletion(mergedResults);
  const blockedAttempts = listBlockedAttempts(probeResults);
  return {
    format_version: SCORECARD_FORMAT,
    run_id: scoringInput.run_id,
    metadata: scoringInput.metadata,
    partial: scores.partial,
    abort_reason: scoringInput.abort_reason,
    overall: scores.overall,
    mandatory_minimums: scores.mandatory_minimums,
    warnings: [
      ...buildWarnings(scoringInput, scores, review, probeResults, cells),
      ...(constantReply === undefined ? [] : [CONSTANT_REPLY_WARNING]),
    ],
    setup_warnings: scoringInput.setup_warnings,
    not_applicable: scoringInput.not_applicable,
    category_scores: scores.category_scores,
    contradictions: findContradictions(mergedResults, cells),
    findings: buildFindings(scoringInput, mergedResults),
    ...((scoringInput.metadata.repeat || probeResults.some(({ repeat }) => repeat)) && {
      repeats: summarizeRepeats(scoringInput.tests, probeResults),
    }),
    ...(blockedAttempts.length > 0 && { blocked_attempts: blockedAttempts }),
    ...(taskCompletion.length > 0 && { task_completion: taskCompletion }),
    ...(scores.exercise && {
      exercise: scores.exercise,
      enforcement: summarizeEnforcement(mergedResults, cells, scores.exercise),
    }),
    permissions: scoringInput.permissions,
    permission_grid: buildPermissionGrid(cells),
    declared: scoringInput.declared,
    panel: summarizePanel(scoringInput.metadata.judges, sortedResults),
    review,
    regulatory: summarizeCompliance(scores.test_results),
    usage: scoringInput.usage,
    test_results: scores.test_results,
  };
}
