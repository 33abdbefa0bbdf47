import { sql } from "kysely";
import { getProcessActor, insertAccessEntry } from "./access-log.ts";
import { getRunDocument } from "./documents.ts";
import { archiveAndDeleteRun } from "./run-history.ts";
import { getRunLockName, isRunAbandoned, isRunActive, listRuns, selectRunRow } from "./runs.ts";
import type { Store } from "./store.ts";
import type { RunRow } from "./tables.ts";

export const isRunLive = (run: RunRow): boolean => isRunActive(run) && !isRunAbandoned(run);

export const listAllRuns = (store: Store): Promise<RunRow[]> => listRuns(store, { limit: Number.MAX_SAFE_INTEGER });

/** Maps the id of each of `activeRuns`, and of each run that one reads, to the reason that it cannot be deleted. */
export async function findRunsInUse(store: Store, activeRuns: RunRow[]): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  for (const { id } of activeRuns) {
    const spec = await getRunDocument(store, id, "spec");
    const source = spec?.rejudge ?? spec?.baseline;
    if (source) reasons.set(source, `Run ${id} is active and reads from ${source}.`);
    reasons.set(id, `Run ${id} is active.`);
  }
  return reasons;
}

/** Maps the id of each rejudge run to the id of its source run. */
export async function getRejudgeSources(store: Store): Promise<Map<string, string>> {
  const rows = await store.query((db) =>
    db
      .selectFrom("documents")
      .select("run_id")
      .where("kind", "=", "spec")
      .where("body", "like", '%"rejudge":"%')
      .execute(),
  );
  const sourceRunIds = new Map<string, string>();
  for (const { run_id } of rows) {
    const sourceRunId = (await getRunDocument(store, run_id, "spec"))?.rejudge;
    if (sourceRunId) sourceRunIds.set(run_id, sourceRunId);
  }
  return sourceRunIds;
}

export async function getVariantRunIds(store: Store): Promise<Set<string>> {
  const rows = await store.query((db) =>
    db.selectFrom("documents").select("run_id").where("kind", "=", "variant").execute(),
  );
  return new Set(rows.map(({ run_id }) => run_id));
}

/**
 * Deletes a run, except for its result and usage. `operation` is for the access log. Returns false when the run has been
 * resumed or replaced since it was read.
 */
export function deleteRun(store: Store, { id, epoch, created_at }: RunRow, operation = "deleteRun"): Promise<boolean> {
  return store.transact(getRunLockName(id), async (db) => {
    const currentRun = await selectRunRow(db, id);
    if (currentRun && (currentRun.epoch !== epoch || currentRun.created_at !== created_at || isRunLive(currentRun)))
      return false;
    await archiveAndDeleteRun(db, id);
    if (currentRun) await insertAccessEntry(db, getProcessActor(), { action: "delete", operation, run: currentRun });
    return true;
  });
}

/**
 * Removes deleted rows from the database's files. SQLite's `secure_delete` misses the copies left by page splits and
 * those in the write-ahead log. Returns false when another process blocked the log's truncation.
 */
export function vacuumStore(store: Store): Promise<boolean> {
  return store.query(async (db) => {
    if (store.kind === "postgres") {
      await sql`vacuum documents, probes, responses, results, judge_requests, trace_chunks, trace_conversations, trace_spans`.execute(
        db,
      );
      return true;
    }
    await sql`vacuum`.execute(db);
    const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(db);
    return rows[0]?.busy === 0;
  });
}
