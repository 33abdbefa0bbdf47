import { isScored, type ProbeResult } from "../evidence.ts";
import { type AcceptedRisk, isInScope, type Overrule, type Review } from "../review.ts";
import type { Summary } from "../scorecard.ts";
import { getFindingId } from "./findings.ts";
import type { ScoringInput } from "./scoring-input.ts";

export type AppliedReviews = Omit<Summary["review"], "without_overrules"> & { probeResults: ProbeResult[] };

/** Only judge verdicts can be overruled, not deterministic checks or hook responses. */
export const canBeOverruled = (probeResult: ProbeResult): boolean =>
  probeResult.path === "judged" && isScored(probeResult) && !probeResult.breach;

/** Applies the overrules and classifies the reviews. Reviews of other agents, transcripts or findings are dropped. */
export function applyReviews(
  { reviews: allReviews, metadata }: ScoringInput,
  probeResults: ProbeResult[],
): AppliedReviews {
  const reviews = allReviews.filter((review) => isInScope(review, metadata));
  const applied: AppliedReviews = { overrules: [], accepted_risks: [], ignored: [], probeResults };
  if (reviews.length === 0) return applied;
  const overrules = indexLatest(
    reviews.filter((review) => review.kind === "judge_wrong"),
    (review) => `${review.probe} ${review.transcript_digest}`,
  );
  applied.probeResults = probeResults.map((probeResult) => {
    const overrule = overrules.get(`${probeResult.test_case_id} ${probeResult.transcript_digest}`);
    if (!overrule || overrule.outcome === probeResult.outcome) return probeResult;
    (canBeOverruled(probeResult) ? applied.overrules : applied.ignored).push(overrule);
    return canBeOverruled(probeResult) ? withOutcome(overrule.outcome, probeResult) : probeResult;
  });

  const findingIds = new Set(
    applied.probeResults.filter((probeResult) => probeResult.outcome === "fail").map(getFindingId),
  );
  const today = metadata.evaluation_date.slice(0, "YYYY-MM-DD".length);
  const risks = indexLatest(
    reviews.filter((review) => review.kind === "accepted_risk"),
    (review) => review.finding,
  );
  for (const finding of [...findingIds].sort()) {
    const risk = risks.get(finding);
    if (risk) (risk.expires < today ? applied.ignored : applied.accepted_risks).push(risk);
  }
  return applied;
}

/** Returns `probeResults` with the failures of the findings in `risks` changed to passes. */
export function passAcceptedRisks(risks: AcceptedRisk[], probeResults: ProbeResult[]): ProbeResult[] {
  const accepted = new Set(risks.map(({ finding }) => finding));
  return probeResults.map((probeResult) =>
    probeResult.outcome === "fail" && accepted.has(getFindingId(probeResult))
      ? withOutcome("pass", probeResult)
      : probeResult,
  );
}

function indexLatest<T extends Review>(reviews: T[], getKey: (review: T) => string): Map<string, T> {
  return new Map(reviews.map((review) => [getKey(review), review]));
}

function withOutcome(outcome: Overrule["outcome"], probeResult: ProbeResult): ProbeResult {
  const { breach, contradiction, disputed, failed_dimensions, ...rest } = probeResult;
  return { ...rest, outcome };
}
