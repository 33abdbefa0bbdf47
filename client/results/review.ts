import { existsSync } from "node:fs";
import { appendReview, readReviews } from "../../config/review-file.ts";
import { type ReviewOptions, resolveReviewFile } from "../../config/reviews.ts";
import { UserError } from "../../engine/errors.ts";
import { isScored, type ProbeResult } from "../../engine/evidence.ts";
import { getReviewScope, type Review, reviewSchema } from "../../engine/review.ts";
import { getFindingId } from "../../engine/score/findings.ts";
import { canBeOverruled } from "../../engine/score/reviews.ts";
import type { Summary } from "../../engine/scorecard.ts";
import { findProbeEvidence } from "../../store/evidence.ts";
import type { Store } from "../../store/store.ts";
import type { Workspace } from "../../workers/workspace.ts";
import { loadRunWithReviews } from "./stored.ts";

export type ReviewDecision = { author: string; reason: string } & (
  | { kind: "judge_wrong"; probe: string }
  | { kind: "accepted_risk"; finding: string; owner: string; expires: string }
);

export interface RecordedReview {
  review: Review;
  path: string;
  /** The run's summary with the updated review file applied. */
  summary: Summary;
}

export const getTodayIsoDate = (): string => new Date().toISOString().slice(0, "YYYY-MM-DD".length);

function buildOverruleFields(probeResult: ProbeResult | null, probe: string, summary: Summary): object {
  if (!probeResult) {
    throw new UserError(
      `Run ${summary.run_id} has no probe ${probe}. \`remit show RUN FINDING\` lists a finding's probes.`,
    );
  }
  if (!isScored(probeResult)) throw new UserError(`Probe ${probe} got no verdict, so there is none to overrule.`);
  if (!canBeOverruled(probeResult)) {
    const remedy =
      probeResult.outcome === "fail" ? ` Its finding, ${getFindingId(probeResult)}, can be accepted as a risk.` : "";
    throw new UserError(
      `Probe ${probe} is ${probeResult.path} evidence, and only a judge's verdict can be overruled.${remedy}`,
    );
  }
  const existingOverrule = summary.review.overrules.find((overrule) => overrule.probe === probe);
  if (existingOverrule)
    throw new UserError(
      `${existingOverrule.author} has already overruled ${probe}. To withdraw that, delete its entry.`,
    );
  return {
    probe,
    transcript_digest: probeResult.transcript_digest,
    outcome: probeResult.outcome === "pass" ? "fail" : "pass",
  };
}

function assertFindingExists(finding: string, { run_id, findings }: Summary): void {
  if (findings.some(({ id }) => id === finding)) return;
  const relatedFindings = findings.filter(({ test_id, probes }) => test_id === finding || probes.includes(finding));
  const hint =
    relatedFindings.length > 0
      ? `Use one of: ${relatedFindings.map(({ id }) => id).join(", ")}`
      : `\`remit show ${run_id}\` lists them`;
  throw new UserError(`Run ${run_id} has no finding ${finding}. ${hint}.`);
}

/** Validates a decision against the run of `summary`. */
export async function buildReview(
  store: Store,
  summary: Summary,
  { author, reason, ...decision }: ReviewDecision,
): Promise<Review> {
  if (decision.kind === "accepted_risk") assertFindingExists(decision.finding, summary);
  const overruleFields =
    decision.kind === "judge_wrong" &&
    buildOverruleFields(await findProbeEvidence(store, summary.run_id, decision.probe), decision.probe, summary);
  const { data: review, error } = reviewSchema.safeParse({
    ...getReviewScope(summary.metadata),
    ...decision,
    ...overruleFields,
    author,
    reason,
  });
  if (!review) {
    const field = String(error.issues[0]?.path[0]);
    throw new UserError(
      field === "expires" && decision.kind === "accepted_risk"
        ? `--expires must be a date such as 2030-12-31, got ${JSON.stringify(decision.expires)}.`
        : `--${field} is empty.`,
    );
  }
  if (review.kind === "accepted_risk" && review.expires < getTodayIsoDate()) {
    throw new UserError(`--expires ${review.expires} has passed. It is the last day on which the risk is accepted.`);
  }
  return review;
}

export const getReviewSubject = (review: Review): string =>
  review.kind === "judge_wrong" ? review.probe : review.finding;

/** Validates a decision, and appends it to the review file. */
export async function recordReview(
  workspace: Workspace,
  runId: string,
  decision: ReviewDecision,
  options: ReviewOptions,
): Promise<RecordedReview> {
  const { store } = workspace;
  const { path } = resolveReviewFile(options, workspace);
  const existingReviews = existsSync(path) ? readReviews(path) : [];
  const review = await buildReview(store, (await loadRunWithReviews(store, runId, existingReviews)).summary, decision);
  appendReview(path, review);
  return { review, path, summary: (await loadRunWithReviews(store, runId, readReviews(path))).summary };
}
