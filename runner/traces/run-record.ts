import { computeDigest } from "../../engine/digest.ts";
import { buildTraceRunRecord, type TraceResultDigests, type TraceRunRecord } from "../../engine/traces/manifest.ts";
import type { TraceSummary } from "../../engine/traces/summary-types.ts";
import type { TraceTotals } from "../../engine/traces/totals.ts";
import type { TraceSpec } from "../../engine/traces/trace-run.ts";
import { getRemitVersion } from "../../platform/package-files.ts";
import { computeStreamDigest } from "../../platform/stream-digest.ts";
import { getRun } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { streamConversationRows } from "../../store/trace-conversations.ts";
import { streamChunkColumn } from "../../store/traces.ts";
import { computeInputDigest } from "./input-digest.ts";

export async function computeResultDigests(
  store: Store,
  spec: TraceSpec,
  summary: TraceSummary,
): Promise<TraceResultDigests> {
  async function* streamBodies(): AsyncGenerator<string> {
    for await (const { body } of streamConversationRows(store, summary.run_id)) yield body;
  }
  return {
    fixture_digest: computeDigest(spec.fixture.fixture),
    summary_digest: computeDigest(summary),
    outcomes_digest: await computeStreamDigest(streamChunkColumn(store, summary.run_id, "outcome_lines")),
    transcripts_digest: await computeStreamDigest(streamBodies()),
  };
}

/** The inputs of an incomplete run are not digested, so that it stops at once. */
export async function createTraceRunRecord(
  store: Store,
  spec: TraceSpec,
  summary: TraceSummary,
  totals: TraceTotals,
): Promise<TraceRunRecord> {
  const { run_id, verdict } = summary;
  const backgroundDigests = new Map(totals.list("input_digest").map(({ key }) => key));
  const inputs: TraceRunRecord["inputs"] = [];
  for (const file of spec.fileShards.flat()) {
    const knownDigest = file.snapshot?.digest ?? backgroundDigests.get(file.name);
    const digest =
      verdict === "incomplete" ? null : (knownDigest ?? (await computeInputDigest(file).catch(() => null)));
    inputs.push({ name: file.name, byte_count: file.byteCount, digest });
  }
  const evaluation_date = new Date((await getRun(store, run_id)).created_at).toISOString();
  const digests = await computeResultDigests(store, spec, summary);
  return buildTraceRunRecord({ run_id, remit_version: getRemitVersion(), evaluation_date, inputs, ...digests });
}
