import { sql } from "kysely";
import { splitIntoChunks } from "../engine/collections.ts";
import { listRecentRuns, RAN_EVERY_GATE } from "./overview.ts";
import type { Store } from "./store.ts";
import type { RunRow } from "./tables.ts";

const TREND_COLUMNS = ["id", "created_at", "score", "verdict"] as const;

type TrendRun = Pick<RunRow, (typeof TREND_COLUMNS)[number]> & { deleted?: true };

/** The newest `count` finished runs of each name that are not variants, deleted ones included, oldest first. */
export async function listTrends(
  store: Store,
  names: string[],
  { team, count, selection = "configured" }: { team: string | null; count: number; selection?: "configured" | "gated" },
): Promise<Map<string, TrendRun[]>> {
  const filter = { team, count, selection, columns: [...TREND_COLUMNS] };
  const trends: Map<string, TrendRun[]> = await listRecentRuns(store, names, filter);
  for (const nameBatch of splitIntoChunks(names, 500)) {
    const query = sql<TrendRun & { name: string }>`
      select name, id, created_at, score, verdict from (
        select *, row_number() over (partition by name order by created_at desc) as age_rank from deleted_runs
        where name in (${sql.join(nameBatch)}) and state = 'finished' and is_variant = 0
          ${selection === "gated" ? sql`and ${RAN_EVERY_GATE}` : sql``}
          ${team === null ? sql`` : sql`and team = ${team}`}) as ranked
      where age_rank <= ${count}`;
    for (const { name, ...run } of (await store.query((db) => query.execute(db))).rows)
      trends.getOrInsert(name, []).push({ ...run, deleted: true });
  }
  for (const [name, runs] of trends) {
    const oldestFirst = runs.toReversed().sort((a, b) => a.created_at - b.created_at);
    trends.set(name, oldestFirst.slice(-count));
  }
  return trends;
}
