import { isAttackRunName } from "../../engine/attack/types.ts";
import { buildSummaryLabels, type RunLabels, type SummaryLabels } from "../../engine/standing/labels.ts";
import { getFailureKind } from "../../engine/standing/open-failures.ts";
import { isTraceRunName } from "../../engine/traces/trace-run.ts";
import { getRunDocument, listRunDocuments } from "../../store/documents.ts";
import { listReviewRevisions } from "../../store/reviews.ts";
import { getGradeColumns, isRunActive } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { RunRow } from "../../store/tables.ts";
import { applyCurrentReviews } from "../results/stored.ts";

const MAX_CACHED_RESULTS = 10_000;

export type LabelledRun = RunRow &
  RunLabels & {
    /** The inspections with a breach or a failed gate. Set only if the run was scored again. */
    failedTestIds?: string[];
  };

type ReviewedResult = Partial<LabelledRun> & SummaryLabels;

/** Lists are polled, and applying reviews reads all of a run's results. */
const reviewedResultCaches = new WeakMap<Store, Map<string, ReviewedResult>>();

async function loadReviewedResult(store: Store, run: RunRow, reviewRevision = ""): Promise<ReviewedResult | null> {
  const cache = reviewedResultCaches.getOrInsert(store, new Map());
  const key = JSON.stringify([run.id, run.created_at, run.ended_at, reviewRevision]);
  const cachedResult = cache.get(key);
  if (cachedResult) return cachedResult;
  const storedSummary = await getRunDocument(store, run.id, "summary");
  if (!storedSummary) return null;
  const summary = await applyCurrentReviews(store, storedSummary, null);
  const failedTestIds = summary.test_results.flatMap((test) => (getFailureKind(summary, test) ? test.test_id : []));
  if (cache.size >= MAX_CACHED_RESULTS) cache.clear();
  return cache.getOrInsert(key, { ...getGradeColumns(summary), ...buildSummaryLabels(summary), failedTestIds });
}

/** Adds each run's labels, and applies the stored reviews to its verdict, grade and gates, as its report does. */
export async function labelRuns(store: Store, runs: RunRow[]): Promise<LabelledRun[]> {
  const runIds = runs.map(({ id }) => id);
  const documents = await listRunDocuments(store, runIds, ["labels", "submission", "variant"]);
  const reviewRevisions = await listReviewRevisions(store);
  const labelledRuns: LabelledRun[] = [];
  for (const run of runs) {
    const { labels, submission, variant } = documents.get(run.id) ?? {};
    const isAudit = !isAttackRunName(run.name) && !isTraceRunName(run.name);
    const reviewRevision = reviewRevisions.get(run.name);
    // A run of an earlier release has no `labels` document.
    const needsSummary = isAudit && run.verdict !== null && (reviewRevision !== undefined || !labels);
    const hasAttackSummary = isAttackRunName(run.name) && !isRunActive(run);
    labelledRuns.push({
      ...run,
      ...{ version: submission?.version ?? null, parameters: submission?.parameters ?? {}, qualifiers: [] },
      is_variant: isAudit && variant !== undefined,
      attack_verdict: hasAttackSummary
        ? ((await getRunDocument(store, run.id, "attack_summary"))?.verdict ?? null)
        : null,
      ...(run.verdict !== null && labels),
      ...(needsSummary && (await loadReviewedResult(store, run, reviewRevision))),
    });
  }
  return labelledRuns;
}
