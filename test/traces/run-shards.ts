import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { aggregateTraceRun } from "../../runner/traces/aggregate.ts";
import { auditShard, listReadyShards } from "../../runner/traces/audit-shard.ts";
import { planShards } from "../../runner/traces/trace-files.ts";
import { getRunDocument } from "../../store/documents.ts";
import { createTestRun } from "../store/support.ts";
import { createTempDirectory } from "../support/remit.ts";

/** Runs the trace run `t` without Temporal, with one shard for each list of records. Returns its summary. */
export async function runShards(store, recordsByFile, overrides, directory = createTempDirectory()) {
  const fileShards = recordsByFile.flatMap((records, index) => {
    const name = `${index}.jsonl`;
    const path = join(directory, name);
    writeFileSync(path, records.map((record) => JSON.stringify(record)).join("\n"));
    return planShards([{ path, name }]).fileShards;
  });
  const spec = { fileShards, spanPartitionCount: 1, redact: false, startedAtMs: 0, ...overrides };
  const ref = await createTestRun(store, "t", { trace_spec: spec });
  for (let shards = [0]; shards.length > 0; shards = await listReadyShards(store, "t", spec))
    // Temporal may run an activity twice.
    for (const index of [...shards, ...shards]) await auditShard(store, ref, spec, index);
  await aggregateTraceRun(store, ref);
  return getRunDocument(store, "t", "trace_summary");
}
