import { sumBy } from "../../engine/collections.ts";
import type { AuditSpec } from "../../engine/spec.ts";
import { BATCH_PRICE_FACTOR, hasBatchApi } from "../../providers/batch/support.ts";
import { listJudgeBatches } from "../../store/judge-batches.ts";
import type { JudgeBatchRow } from "../../store/schema/judge-batches.ts";
import type { Store } from "../../store/store.ts";

function describeBatches(judge: string, batches: JudgeBatchRow[]): string[] {
  const answeredCount = sumBy(batches, (batch) => batch.answered_count);
  const directCount = sumBy(batches, (batch) =>
    batch.state === "open" || batch.is_cancelled ? 0 : batch.request_count - batch.answered_count,
  );
  const openCount = sumBy(batches, (batch) => (batch.state === "open" ? batch.request_count : 0));
  const cost = sumBy(batches, (batch) => batch.cost ?? 0);
  const costNote = cost > 0 ? `: $${cost.toFixed(4)} in place of $${(cost / BATCH_PRICE_FACTOR).toFixed(4)}` : "";
  return [
    answeredCount > 0 && `Judge ${judge} answered ${answeredCount} calls in batches, at half price${costNote}.`,
    directCount > 0 && `${directCount} calls to judge ${judge} expired or failed in a batch, and were sent directly.`,
    openCount > 0 &&
      `${openCount} calls to judge ${judge} are still in a batch, and the cost includes their reservation. A resume collects them.`,
    ...new Set(batches.map(({ warning }) => warning)),
  ].filter((line) => typeof line === "string");
}

/** What the scorecard says about the run's batches. */
export async function listJudgeBatchWarnings(store: Store, runId: string, spec: AuditSpec): Promise<string[]> {
  if (!spec.judge_batch) return [];
  const batchesByJudge = Map.groupBy(await listJudgeBatches(store, runId), ({ judge }) => judge);
  return spec.judges.flatMap((judge) =>
    hasBatchApi(judge)
      ? describeBatches(judge.name, batchesByJudge.get(judge.name) ?? [])
      : `Judge ${judge.name} has no batch API, so it was asked directly, at full price.`,
  );
}
