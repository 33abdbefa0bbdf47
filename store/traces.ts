import type { Envelope } from "../engine/attestation/envelope.ts";
import { splitIntoChunks } from "../engine/collections.ts";
import { UserError } from "../engine/errors.ts";
import type { TraceRunRecord } from "../engine/traces/manifest.ts";
import type { TraceSpan } from "../engine/traces/readers/index.ts";
import type { TraceSummary } from "../engine/traces/summary-types.ts";
import type { TraceTotals } from "../engine/traces/totals.ts";
import type { EvaluatedConversation, TraceSpec } from "../engine/traces/trace-run.ts";
import { isTraceRunName } from "../engine/traces/trace-run.ts";
import { getStoreTime } from "./clock.ts";
import { getRunDocument, upsertRunDocuments } from "./documents.ts";
import { getRun, getRunLockName, type RunRef, selectRunRow, updateRunRow } from "./runs.ts";
import type { Store } from "./store.ts";
import { insertJudgeCases, type TraceJudgeCase, toConversationRow } from "./trace-judge-cases.ts";
import { insertAuditedFiles } from "./trace-sources.ts";

const MAX_ROWS_PER_INSERT = 500;
const CHUNKS_PER_PAGE = 50;

/** The results of consecutive records of a shard, which are committed together. */
export interface TraceChunk {
  shardIndex: number;
  chunkIndex: number;
  totals: TraceTotals;
  outcomeLines: string[];
  /** The conversations that did not pass, by their index in `outcomeLines`. */
  conversations: Map<number, EvaluatedConversation>;
  judgeCases: TraceJudgeCase[];
  /** Keyed by the shard index of the spans' partition. */
  spans: Map<number, TraceSpan[]>;
}

export async function getTraceSpec(store: Store, runId: string): Promise<TraceSpec> {
  const spec = await getRunDocument(store, runId, "trace_spec");
  if (spec) return spec;
  if (await isTraceRun(store, runId))
    throw new UserError(`Run ${runId} has read no file. ${(await getRun(store, runId)).stop_reason ?? ""}`.trim());
  throw new UserError(`Run ${runId} is not a trace run. \`remit traces audit\` makes one.`);
}

export const isTraceRun = async (store: Store, runId: string): Promise<boolean> =>
  isTraceRunName((await getRunDocument(store, runId, "submission"))?.agent ?? "") ||
  (await getRunDocument(store, runId, "trace_spec")) !== null;

/** Idempotent. Returns false, and stores nothing, when the run has stopped or has a later epoch. */
export function insertTraceChunk(
  store: Store,
  ref: RunRef,
  { judging }: TraceSpec,
  chunk: TraceChunk,
  isLast: boolean,
): Promise<boolean> {
  const key = { run_id: ref.runId, shard_index: chunk.shardIndex, chunk_index: chunk.chunkIndex };
  return store.transact(getRunLockName(ref.runId), async (db) => {
    const run = await selectRunRow(db, ref.runId);
    if (run?.epoch !== ref.epoch || run.state !== "running") return false;
    const { numInsertedOrUpdatedRows } = await db
      .insertInto("trace_chunks")
      .values({
        ...key,
        is_last: Number(isLast),
        totals: chunk.totals.serialize(),
        outcome_lines: chunk.outcomeLines.join(""),
      })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirst();
    if (!numInsertedOrUpdatedRows) return true;
    if (judging) await insertJudgeCases(db, key, chunk.judgeCases, judging.sampleSize);
    const conversationRows = [...chunk.conversations].map(([index, conversation]) =>
      toConversationRow(key, index, conversation),
    );
    for (const rows of splitIntoChunks(conversationRows, MAX_ROWS_PER_INSERT))
      await db.insertInto("trace_conversations").values(rows).execute();
    const spanRows = [...chunk.spans].map(([index, spans]) => ({
      ...key,
      partition_shard_index: index,
      body: JSON.stringify(spans),
    }));
    for (const rows of splitIntoChunks(spanRows, MAX_ROWS_PER_INSERT))
      await db.insertInto("trace_spans").values(rows).execute();
    if (isLast)
      await db
        .deleteFrom("trace_spans")
        .where("run_id", "=", ref.runId)
        .where("partition_shard_index", "=", chunk.shardIndex)
        .execute();
    return updateRunRow(db, ref, { planned: run.planned + chunk.outcomeLines.length });
  });
}

export async function countStoredChunks(store: Store, runId: string, shardIndex: number): Promise<number> {
  const rows = await store.query((db) =>
    db
      .selectFrom("trace_chunks")
      .select("chunk_index")
      .where("run_id", "=", runId)
      .where("shard_index", "=", shardIndex)
      .execute(),
  );
  return rows.length;
}

/** The unfinished file shards, or else the span partitions, which are complete only after the last file is read. */
export function listPendingShards(store: Store, runId: string, fileShardCount: number): Promise<number[]> {
  return store.query(async (db) => {
    const finishedRows = await db
      .selectFrom("trace_chunks")
      .select("shard_index")
      .where("run_id", "=", runId)
      .where("is_last", "=", 1)
      .execute();
    const finishedIndexes = new Set(finishedRows.map(({ shard_index }) => shard_index));
    const fileShards = [...Array(fileShardCount).keys()].filter((index) => !finishedIndexes.has(index));
    if (fileShards.length > 0) return fileShards;
    const partitions = await db
      .selectFrom("trace_spans")
      .select("partition_shard_index")
      .distinct()
      .where("run_id", "=", runId)
      .orderBy("partition_shard_index")
      .execute();
    return partitions.map(({ partition_shard_index }) => partition_shard_index);
  });
}

export async function listPartitionSpans(store: Store, runId: string, shardIndex: number): Promise<TraceSpan[]> {
  const rows = await store.query((db) =>
    db
      .selectFrom("trace_spans")
      .select("body")
      .where("run_id", "=", runId)
      .where("partition_shard_index", "=", shardIndex)
      .orderBy("shard_index")
      .orderBy("chunk_index")
      .execute(),
  );
  return rows.flatMap(({ body }) => JSON.parse(body));
}

/** Yields `column` of each chunk, in input order. */
export async function* streamChunkColumn(
  store: Store,
  runId: string,
  column: "totals" | "outcome_lines",
): AsyncGenerator<string> {
  for (let after = { shard_index: -1, chunk_index: -1 }; ;) {
    const rows = await store.query((db) =>
      db
        .selectFrom("trace_chunks")
        .select(["shard_index", "chunk_index", column])
        .where("run_id", "=", runId)
        .where((row) =>
          row(row.refTuple("shard_index", "chunk_index"), ">", row.tuple(after.shard_index, after.chunk_index)),
        )
        .orderBy("shard_index")
        .orderBy("chunk_index")
        .limit(CHUNKS_PER_PAGE)
        .execute(),
    );
    for (const row of rows) yield row[column];
    const lastRow = rows.at(-1);
    if (!lastRow) return;
    after = lastRow;
  }
}

/** `idOrSource` is a conversation's id, or its `FILE:N` when ids repeat. */
export async function getStoredConversation(
  store: Store,
  runId: string,
  idOrSource: string,
): Promise<EvaluatedConversation> {
  const value = JSON.stringify(idOrSource);
  const rows = await store.query((db) =>
    db
      .selectFrom("trace_conversations")
      .select("body")
      .where("run_id", "=", runId)
      .where((row) => row.or([row("id", "=", value), row("source", "=", value)]))
      .limit(5)
      .execute(),
  );
  const matches: EvaluatedConversation[] = rows.map(({ body }) => JSON.parse(body));
  if (matches.length > 1)
    throw new UserError(
      `Several conversations match ${value}. Pass the source of one, such as ${matches.map(({ source }) => source).join(", ")}.`,
    );
  if (!matches[0])
    throw new UserError(`Run ${runId} has no stored conversation ${value}. Only those that did not pass are stored.`);
  return matches[0];
}

export function endTraceRun(
  store: Store,
  ref: RunRef,
  spec: TraceSpec,
  summary: TraceSummary,
  record: TraceRunRecord,
  envelope?: Envelope,
): Promise<void> {
  const { verdict, conversations } = summary;
  return store.transact(getRunLockName(ref.runId), async (db) => {
    const isUpdated = await updateRunRow(db, ref, {
      ...(verdict === "incomplete" ? { state: "stopped" } : { state: "finished", stop_cause: null, stop_reason: null }),
      ...{ verdict, paused: null, ended_at: getStoreTime(), planned: conversations.total, passed: conversations.pass },
      ...{ failed: conversations.fail, unscored: conversations.undecided + conversations.suspected },
    });
    if (isUpdated && verdict !== "incomplete") await insertAuditedFiles(db, spec);
    if (isUpdated) await upsertRunDocuments(db, ref.runId, { trace_summary: summary, trace_record: record, envelope });
  });
}
