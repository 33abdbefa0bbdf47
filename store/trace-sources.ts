import { splitIntoChunks } from "../engine/collections.ts";
import type { TraceFile, TraceSpec } from "../engine/traces/trace-run.ts";
import type { Db, Store } from "./store.ts";
import { freezeRunDocument } from "./submissions.ts";

export type AuditedFile = Pick<TraceFile, "name" | "headDigest"> & NonNullable<TraceFile["snapshot"]>;

/** The files that finished runs of `source` have read. The list outlives those runs. */
export async function listAuditedFiles(store: Store, source: string): Promise<AuditedFile[]> {
  const rows = await store.query((db) =>
    db.selectFrom("trace_source_files").selectAll().where("source", "=", source).execute(),
  );
  return rows.map(({ byte_count, head_digest, ...row }) => ({
    ...row,
    byteCount: byte_count,
    headDigest: head_digest,
  }));
}

export async function insertAuditedFiles(db: Db, { source, fileShards }: TraceSpec): Promise<void> {
  if (!source) return;
  const rows = fileShards.flat().map(({ name, byteCount, headDigest, snapshot }) => ({
    ...{ source: source.name, name, byte_count: byteCount, head_digest: headDigest },
    ...{ digest: snapshot?.digest ?? "", version: snapshot?.version ?? "" },
  }));
  for (const batch of splitIntoChunks(rows, 500))
    await db
      .insertInto("trace_source_files")
      .values(batch)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
}

/** Stores `spec` unless a worker already has, and returns the stored spec. */
export async function freezeTraceSpec(store: Store, runId: string, spec: TraceSpec): Promise<TraceSpec> {
  return JSON.parse(await freezeRunDocument(store, runId, "trace_spec", JSON.stringify(spec)));
}
