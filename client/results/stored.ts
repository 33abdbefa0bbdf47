import { type ComparedRun, compareRuns } from "../../engine/compare/compare.ts";
import type { Comparison } from "../../engine/compare/comparison.ts";
import { computeDigest } from "../../engine/digest.ts";
import { updateManifestDigests } from "../../engine/manifest.ts";
import { isInScope, type Review } from "../../engine/review.ts";
import { rescoreWithReviews } from "../../engine/score/summary.ts";
import type { Summary } from "../../engine/scorecard.ts";
import { runGates } from "../../inspections/run-gates.ts";
import type { Run } from "../../reports/report.ts";
import { getRunDocument } from "../../store/documents.ts";
import { getRunResults, listProbeResults } from "../../store/evidence.ts";
import { getActiveReviews, listStoredReviews } from "../../store/reviews.ts";
import { findRunRow, getRun } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { findTraceEvidence } from "../../store/trace-evidence.ts";

/**
 * Applies `fileReviews` and then the reviews made through the service. A null `fileReviews` means those that the run had.
 * Returns `summary` itself if its reviews are unchanged.
 */
export async function applyCurrentReviews(
  store: Store,
  summary: Summary,
  fileReviews: Review[] | null,
): Promise<Summary> {
  const runId = summary.run_id;
  const storedReviews = await listStoredReviews(store, await getRun(store, runId));
  if (!fileReviews && storedReviews.length === 0) return summary;
  const baseReviews = fileReviews ?? (await getRunDocument(store, runId, "spec"))?.reviews ?? [];
  const reviews = [...baseReviews, ...getActiveReviews(storedReviews)].filter((review) =>
    isInScope(review, summary.metadata),
  );
  const { overrules, accepted_risks, ignored } = summary.review;
  if ([reviews, overrules, accepted_risks, ignored].every(({ length }) => length === 0)) return summary;
  const rescored = rescoreWithReviews(summary, reviews, (await listProbeResults(store, runId)).probeResults, runGates);
  return computeDigest(rescored.review) === computeDigest(summary.review) ? summary : rescored;
}

/** Loads a run with its trace evidence, and applies the reviews in memory: see `applyCurrentReviews`. */
export async function loadRunWithReviews(
  store: Store,
  runId: string,
  reviews: Review[] | null,
  traceRunId?: string,
): Promise<Run> {
  const results = await getRunResults(store, runId);
  const run = { ...results, traces: await findTraceEvidence(store, results.summary, traceRunId) };
  const summary = await applyCurrentReviews(store, run.summary, reviews);
  return summary === run.summary ? run : { ...run, summary, manifest: updateManifestDigests(run.manifest, summary) };
}

export async function withProbeResults(store: Store, summary: Summary): Promise<ComparedRun> {
  const { parameters = {} } = (await getRunDocument(store, summary.run_id, "submission")) ?? {};
  return { summary, probeResults: (await listProbeResults(store, summary.run_id)).probeResults, parameters };
}

/** `comparison` is null if the run has no baseline, or the baseline has since been deleted or resumed. */
export async function compareWithBaseline(
  store: Store,
  summary: Summary,
): Promise<{ baseline: string | null; comparison: Comparison | null }> {
  const baseline = (await getRunDocument(store, summary.run_id, "spec"))?.baseline ?? null;
  const row = baseline && (await findRunRow(store, baseline));
  // A deleted run's id can be reused, so a run created after this one is not its baseline.
  const baselineSummary =
    row &&
    row.created_at <= Date.parse(summary.metadata.evaluation_date) &&
    (await getRunDocument(store, row.id, "summary"));
  if (!baselineSummary) return { baseline, comparison: null };
  return {
    baseline,
    comparison: compareRuns(await withProbeResults(store, baselineSummary), await withProbeResults(store, summary)),
  };
}
