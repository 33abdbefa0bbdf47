import { sql } from "kysely";
import type { Store } from "./store.ts";
import type { RunRow } from "./tables.ts";

type SharedColumns = "id" | "name" | "team" | "state" | "verdict" | "grade" | "score" | "created_at" | "ended_at";

/** A stored or deleted run. `deleted_at` is null for a stored run, and `stop_cause` for a deleted one. */
export type PeriodRun = Pick<RunRow, SharedColumns | "stop_cause"> & { is_variant: number; deleted_at: number | null };

/** The runs created in [`from`, `to`), oldest first. A `team` of null matches every agent. */
export async function listPeriodRuns(
  store: Store,
  { team, from, to }: { team: string | null; from: number; to: number },
): Promise<PeriodRun[]> {
  const columns = sql`id, name, team, state, verdict, grade, score, created_at, ended_at`;
  const filter = sql`created_at >= ${from} and created_at < ${to} ${team === null ? sql`` : sql`and team = ${team}`}`;
  const query = sql<PeriodRun>`
    select ${columns}, stop_cause, null as deleted_at,
      (select cast(count(*) as integer) from documents where run_id = runs.id and kind = 'variant') as is_variant
      from runs where ${filter}
    union all select ${columns}, null, deleted_at, is_variant from deleted_runs where ${filter}
    order by created_at, id`;
  return (await store.query((db) => query.execute(db))).rows;
}

/** Every agent that has had a run at any time. */
export async function listAgentsWithRuns(store: Store): Promise<Pick<RunRow, "name" | "team">[]> {
  return store.query((db) =>
    db
      .selectFrom("runs")
      .select(["name", "team"])
      .union(db.selectFrom("deleted_runs").select(["name", "team"]))
      .execute(),
  );
}
