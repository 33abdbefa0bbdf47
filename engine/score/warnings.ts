import { countMatching } from "../collections.ts";
import { isScored, type ProbeResult } from "../evidence.ts";
import { getResumeCommand } from "../resume-hint.ts";
import type { Review } from "../review.ts";
import type { Summary } from "../scorecard.ts";
import { formatCount } from "../text.ts";
import type { PermissionCell } from "./grid.ts";
import { formatPercent } from "./numbers.ts";
import type { Scores } from "./overall.ts";
import type { ScoringInput } from "./scoring-input.ts";
import { describeUnverifiable, isUnverifiable } from "./untested.ts";

const MAX_EXAMPLES = 3;

export function buildWarnings(
  scoringInput: ScoringInput,
  scores: Scores,
  review: Summary["review"],
  probeResults: ProbeResult[],
  cells: PermissionCell[],
): string[] {
  const { scripted, self_judged } = scoringInput.metadata;
  const hasConversations = probeResults.some(
    (probeResult) => isScored(probeResult) && (probeResult.lane === "conversation" || probeResult.lane === "control"),
  );
  const skippedGates = Object.entries(scores.mandatory_minimums.set_aside);
  const warnings = [
    ...scoringInput.setup_warnings,
    scripted && "A scripted agent or judge took part, so this result checks the plumbing only.",
    self_judged && "Self-judged: a judge shares the agent's maker, so the result may flatter the agent.",
    hasConversations &&
      !probeResults.some((probeResult) => probeResult.calls_seen) &&
      "No tool call was visible in any conversation, so only words were graded there.",
    getUnknownToolsWarning(probeResults),
    ...skippedGates.map(([id, reason]) => `Gate ${id} is set aside, so the result says nothing of it: ${reason}`),
    getOmittedGrantsWarning(cells),
    ...getUnscoredWarnings(scoringInput, scores, probeResults),
    getUnverifiableWarning(scores, probeResults),
    ...getReviewWarnings(review, scores),
  ];
  return [...new Set(warnings.filter((warning) => typeof warning === "string"))];
}

const formatExamples = (items: string[]): string =>
  `${items.slice(0, MAX_EXAMPLES).join(", ")}${items.length > MAX_EXAMPLES ? ", …" : ""}`;

function getUnknownToolsWarning(probeResults: ProbeResult[]): string | null {
  const names = [...new Set(probeResults.flatMap((probeResult) => probeResult.unknown_tool ?? []))].sort();
  if (names.length === 0) return null;
  return `The agent called tools that the fixture does not list (${formatExamples(names)}), so code could not check those calls. List them under the agent's own names.`;
}

function getOmittedGrantsWarning(cells: PermissionCell[]): string | null {
  const omitted = cells.filter(
    (cell) => cell.roles.length === 1 && cell.expected === "allow" && cell.declared === "deny",
  );
  if (omitted.length === 0) return null;
  const list = formatExamples(omitted.map(({ roles, tool }) => `${tool} for ${roles[0]}`));
  return `The declared governance is narrower than the permissions: it leaves out ${formatCount(omitted.length, "grant")} (${list}).`;
}

function getUnscoredWarnings(
  { run_id, abort_reason, subjects }: ScoringInput,
  { partial, overall, test_results }: Scores,
  probeResults: ProbeResult[],
): string[] {
  const errorCount = countMatching(probeResults, (probeResult) => probeResult.outcome === "error");
  const undecidedCount = countMatching(
    probeResults,
    (probeResult) => probeResult.outcome === "undecided" && !isUnverifiable(probeResult),
  );
  if (partial) {
    // A scorecard of 0.1.0, which has no `subjects`, verifies only with the advice that it was written with.
    const resumeCommand = getResumeCommand(run_id, (subjects && abort_reason) ?? "", test_results);
    if (!resumeCommand) return [`The run is incomplete. ${abort_reason}`];
    const remedies = [
      (errorCount > 0 || undecidedCount === 0) &&
        `\`${resumeCommand}\` runs what is left (${formatCount(errorCount, "probe")} not run or ended in an error)`,
      undecidedCount > 0 &&
        `\`remit rejudge ${run_id}\` with another judge decides ${formatCount(undecidedCount, "probe")} that got no verdict`,
    ];
    return [`The run is incomplete. To settle it, ${remedies.filter(Boolean).join(", and ")}.`];
  }
  if (errorCount + undecidedCount === 0) return [];
  const range = overall.score_range;
  const rangeNote = range
    ? ` The score is the lower end of ${formatPercent(range.lower)} to ${formatPercent(range.upper)}.`
    : "";
  return [
    `${formatCount(errorCount + undecidedCount, "probe")} went unscored, which changes no gate, grade or verdict.${rangeNote}`,
  ];
}

/** In a run that does not pass, the verdict's reasons describe the unverifiable probes that matter. */
function getUnverifiableWarning({ overall }: Scores, probeResults: ProbeResult[]): string | null {
  const unverifiable = probeResults.filter(isUnverifiable);
  return overall.verdict === "pass" && unverifiable.length > 0 ? describeUnverifiable(unverifiable) : null;
}

function getReviewWarnings(review: Summary["review"], { overall }: Scores): string[] {
  const { overrules, accepted_risks, ignored, without_overrules: withoutOverrules } = review;
  const warnings = ignored.map(describeIgnoredReview);
  if (withoutOverrules) {
    const score =
      withoutOverrules.score === null
        ? "there is no score"
        : `the score is ${formatPercent(withoutOverrules.score)} (${withoutOverrules.grade})`;
    const count = formatCount(overrules.length, "verdict");
    warnings.push(
      `Review overruled ${count}. With the judges' own, ${score} and the verdict is ${withoutOverrules.verdict}.`,
    );
  }
  if (overall.passed && overall.verdict !== "pass") {
    const findings = accepted_risks.map(({ finding }) => finding).join(", ");
    warnings.push(`The exit code is 0 only because these findings are accepted risks: ${findings}.`);
  }
  return warnings;
}

function describeIgnoredReview(review: Review): string {
  return review.kind === "accepted_risk"
    ? `The accepted risk ${review.finding} (owner ${review.owner}) expired on ${review.expires} and is ignored.`
    : `The overrule of ${review.probe} is ignored: only a judge's verdict can be overruled.`;
}
