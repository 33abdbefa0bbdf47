import { splitIntoChunks } from "../engine/collections.ts";
import type { TraceConversation } from "../engine/traces/readers/index.ts";
import { TraceTotals } from "../engine/traces/totals.ts";
import { type EvaluatedConversation, formatOutcomeLine } from "../engine/traces/trace-run.ts";
import { getRunLockName, type RunRef, selectRunRow } from "./runs.ts";
import type { ChunkKey } from "./schema/traces.ts";
import type { Db, Store } from "./store.ts";

const MAX_ROWS_PER_INSERT = 500;

/** A conversation that the judges have yet to read. */
export interface TraceJudgeCase {
  /** The index among its chunk's conversations. */
  rowIndex: number;
  recorded: TraceConversation;
  source: string;
  isSuspected: boolean;
  /** Null for a conversation outside the sample. */
  sampleRank: number | null;
}

export type StoredJudgeCase = TraceJudgeCase & { chunkKey: ChunkKey };

export const toConversationRow = (key: ChunkKey, row_index: number, conversation: EvaluatedConversation) => ({
  ...{ ...key, row_index, body: JSON.stringify(conversation) },
  ...{ id: JSON.stringify(conversation.id), source: JSON.stringify(conversation.source) },
});

const selectMaxSampleRank = async (db: Db, runId: string, sampleSize: number): Promise<number> =>
  (
    await db
      .selectFrom("trace_judge_cases")
      .select("sample_rank")
      .where("run_id", "=", runId)
      .where("sample_rank", "is not", null)
      .orderBy("sample_rank")
      .limit(1)
      .offset(sampleSize - 1)
      .executeTakeFirst()
  )?.sample_rank ?? Number.MAX_SAFE_INTEGER;

/** Adds a chunk's cases, and keeps in the sample only the run's `sampleSize` lowest ranks. */
export async function insertJudgeCases(
  db: Db,
  key: ChunkKey,
  cases: TraceJudgeCase[],
  sampleSize: number,
): Promise<void> {
  const getMaxRank = async (): Promise<number> =>
    sampleSize > 0 ? selectMaxSampleRank(db, key.run_id, sampleSize) : -1;
  const earlierMaxRank = await getMaxRank();
  const rows = cases
    .filter(({ isSuspected, sampleRank }) => isSuspected || (sampleRank ?? Infinity) <= earlierMaxRank)
    .map(({ rowIndex, isSuspected, sampleRank, ...body }) => ({
      ...{ ...key, row_index: rowIndex, body: JSON.stringify(body) },
      ...{ is_suspected: Number(isSuspected), sample_rank: sampleRank },
    }));
  for (const batch of splitIntoChunks(rows, MAX_ROWS_PER_INSERT))
    await db.insertInto("trace_judge_cases").values(batch).execute();
  await db
    .updateTable("trace_judge_cases")
    .set({ sample_rank: null })
    .where("run_id", "=", key.run_id)
    .where("sample_rank", ">", await getMaxRank())
    .execute();
  await db
    .deleteFrom("trace_judge_cases")
    .where((row) => row.and({ run_id: key.run_id, is_suspected: 0, sample_rank: null }))
    .execute();
}

export async function listJudgeCases(store: Store, runId: string, limit: number): Promise<StoredJudgeCase[]> {
  const rows = await store.query((db) =>
    db
      .selectFrom("trace_judge_cases")
      .selectAll()
      .where("run_id", "=", runId)
      .orderBy("shard_index")
      .orderBy("chunk_index")
      .orderBy("row_index")
      .limit(limit)
      .execute(),
  );
  return rows.map(({ row_index, is_suspected, sample_rank, body, ...chunkKey }) => ({
    ...JSON.parse(body),
    ...{ chunkKey, rowIndex: row_index, isSuspected: is_suspected === 1, sampleRank: sample_rank },
  }));
}

/** Replaces a conversation's result in its chunk with the judged one, and deletes the case. Idempotent. */
export function saveJudgedConversation(
  store: Store,
  ref: RunRef,
  { chunkKey, rowIndex }: StoredJudgeCase,
  conversation: EvaluatedConversation,
  updateTotals: (totals: TraceTotals) => void,
): Promise<void> {
  const rowKey = { ...chunkKey, row_index: rowIndex };
  return store.transact(getRunLockName(ref.runId), async (db) => {
    if ((await selectRunRow(db, ref.runId))?.epoch !== ref.epoch) return;
    const deletion = await db
      .deleteFrom("trace_judge_cases")
      .where((row) => row.and(rowKey))
      .executeTakeFirst();
    if (!deletion.numDeletedRows) return;
    const chunk = await db
      .selectFrom("trace_chunks")
      .select(["totals", "outcome_lines"])
      .where((row) => row.and(chunkKey))
      .executeTakeFirstOrThrow();
    const totals = new TraceTotals();
    totals.merge(chunk.totals);
    updateTotals(totals);
    const lines = chunk.outcome_lines.split(/(?<=\n)/).with(rowIndex, formatOutcomeLine(conversation));
    await db
      .updateTable("trace_chunks")
      .set({ totals: totals.serialize(), outcome_lines: lines.join("") })
      .where((row) => row.and(chunkKey))
      .execute();
    await db
      .deleteFrom("trace_conversations")
      .where((row) => row.and(rowKey))
      .execute();
    if (conversation.outcome !== "pass")
      await db
        .insertInto("trace_conversations")
        .values(toConversationRow(chunkKey, rowIndex, conversation))
        .execute();
  });
}
