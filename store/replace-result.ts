import { computeDigest } from "../engine/digest.ts";
import type { Evidence, Outcome } from "../engine/evidence.ts";
import { splitEvidence } from "../engine/evidence-builder.ts";
import type { Db } from "./store.ts";

const OUTCOME_COUNTERS = { pass: "passed", fail: "failed", undecided: "unscored", error: "unscored" } as const;

/** Replaces the probe's result, if one exists, and adjusts the run's outcome counters. Requires the run's lock. */
export async function replaceResult(db: Db, runId: string, evidence: Evidence): Promise<void> {
  const { probeResult, detail } = splitEvidence(evidence);
  const key = { run_id: runId, probe_id: probeResult.test_case_id };
  const previousResult = await db
    .selectFrom("results")
    .select("outcome")
    .where((row) => row.and(key))
    .executeTakeFirst();
  if (!previousResult) return;
  await db
    .updateTable("results")
    .set({
      outcome: probeResult.outcome,
      digest: computeDigest(evidence),
      probe_result: JSON.stringify(probeResult),
      detail: JSON.stringify(detail),
    })
    .where((row) => row.and(key))
    .execute();
  const incrementCounter = (outcome: Outcome, delta: number): Promise<unknown> =>
    db
      .updateTable("runs")
      .set(OUTCOME_COUNTERS[outcome], (run) => run(OUTCOME_COUNTERS[outcome], "+", delta))
      .where("id", "=", runId)
      .execute();
  await incrementCounter(previousResult.outcome, -1);
  await incrementCounter(probeResult.outcome, 1);
}
