// What remains of a deleted run: its result and its usage, with no text from an agent or a judge.
import { sql } from "kysely";
import { getStoreTime } from "./clock.ts";
import type { Db } from "./store.ts";

/** Deletes a run and its dependent rows, after copying its result and usage. It must run in a transaction. */
export async function archiveAndDeleteRun(db: Db, runId: string): Promise<void> {
  await sql`
    insert into deleted_runs
      (id, name, team, state, is_variant, verdict, grade, score, gates, created_at, ended_at, deleted_at)
    select id, name, team, state, (select count(*) from documents where run_id = runs.id and kind = 'variant'),
      verdict, grade, score, gates, created_at, ended_at, ${getStoreTime()}
    from runs where id = ${runId}`.execute(db);
  await sql`
    insert into deleted_run_usage
      (run_id, name, team, created_at, endpoint, role, calls, input_tokens, output_tokens, cost, unsettled_cost)
    select id, name, team, created_at, endpoint, role, calls, input_tokens, output_tokens, cost, unsettled_cost
    from runs join run_usage on run_id = id where id = ${runId}`.execute(db);
  await db.deleteFrom("runs").where("id", "=", runId).execute();
}
