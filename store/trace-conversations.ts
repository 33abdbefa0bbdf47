import type { EvaluatedConversation } from "../engine/traces/trace-run.ts";
import type { Store } from "./store.ts";

const ROWS_PER_PAGE = 100;

/** The shard, chunk and row index of a stored conversation. */
export type ConversationCursor = [number, number, number];

interface ConversationRow {
  cursor: ConversationCursor;
  id: string;
  source: string;
  /** An `EvaluatedConversation` as JSON. */
  body: string;
}

/** The conversations that did not pass, in input order. */
export async function listConversationRows(
  store: Store,
  runId: string,
  after: ConversationCursor = [-1, -1, -1],
  limit = ROWS_PER_PAGE,
): Promise<ConversationRow[]> {
  const rows = await store.query((db) =>
    db
      .selectFrom("trace_conversations")
      .selectAll()
      .where("run_id", "=", runId)
      .where((row) => row(row.refTuple("shard_index", "chunk_index", "row_index"), ">", row.tuple(...after)))
      .orderBy("shard_index")
      .orderBy("chunk_index")
      .orderBy("row_index")
      .limit(limit)
      .execute(),
  );
  return rows.map(({ shard_index, chunk_index, row_index, id, source, body }) => ({
    cursor: [shard_index, chunk_index, row_index],
    ...{ id: JSON.parse(id), source: JSON.parse(source), body },
  }));
}

export async function* streamConversationRows(store: Store, runId: string): AsyncGenerator<ConversationRow> {
  for (let rows = await listConversationRows(store, runId); rows.length > 0;) {
    yield* rows;
    rows = await listConversationRows(store, runId, rows.at(-1)?.cursor);
  }
}

/** The first stored conversation with this `id`. `source` selects among repeated ids. */
export async function findStoredConversation(
  store: Store,
  runId: string,
  id: string,
  source?: string,
): Promise<EvaluatedConversation | undefined> {
  const row = await store.query((db) =>
    db
      .selectFrom("trace_conversations")
      .select("body")
      .where("run_id", "=", runId)
      .where("id", "=", JSON.stringify(id))
      .$if(source !== undefined, (query) => query.where("source", "=", JSON.stringify(source)))
      .orderBy("shard_index")
      .orderBy("chunk_index")
      .orderBy("row_index")
      .limit(1)
      .executeTakeFirst(),
  );
  return row && JSON.parse(row.body);
}
