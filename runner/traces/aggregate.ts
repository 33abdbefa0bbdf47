import type { KeyObject } from "node:crypto";
import { summarizeTraces } from "../../engine/traces/summary.ts";
import { TraceTotals } from "../../engine/traces/totals.ts";
import type { TraceSpec } from "../../engine/traces/trace-run.ts";
import { getRunDocument } from "../../store/documents.ts";
import { endRun, getRun, listUsage, type RunRef } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { listJudgeCases } from "../../store/trace-judge-cases.ts";
import { endTraceRun, streamChunkColumn } from "../../store/traces.ts";
import { signTraceRun } from "../sign-run.ts";
import { listReadyShards } from "./audit-shard.ts";
import { createTraceRunRecord } from "./run-record.ts";

/** Merges the stored chunks into the run's summary, and ends the run. `getLocalSpec` has this worker's file paths. */
export async function aggregateTraceRun(
  store: Store,
  ref: RunRef,
  signingKey?: KeyObject,
  getLocalSpec?: () => Promise<TraceSpec>,
): Promise<void> {
  const spec = await getRunDocument(store, ref.runId, "trace_spec");
  if (!spec) return endRun(store, ref, "stopped");
  const isComplete =
    (await listReadyShards(store, ref.runId, spec)).length === 0 &&
    (await listJudgeCases(store, ref.runId, 1)).length === 0;
  const stopReason = isComplete ? null : ((await getRun(store, ref.runId)).stop_reason ?? "The run was stopped.");
  const totals = new TraceTotals();
  for await (const chunkTotals of streamChunkColumn(store, ref.runId, "totals")) totals.merge(chunkTotals);
  const summary = summarizeTraces(ref.runId, spec, totals, stopReason, await listUsage(store, ref.runId));
  const localSpec = (isComplete && (await getLocalSpec?.().catch(() => null))) || spec;
  const record = await createTraceRunRecord(store, localSpec, summary, totals);
  const envelope = signingKey && (await signTraceRun(await getRun(store, ref.runId), summary, record, signingKey));
  await endTraceRun(store, ref, spec, summary, record, envelope);
}
