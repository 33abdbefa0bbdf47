import { sql } from "kysely";
import { splitIntoChunks } from "../engine/collections.ts";
import { type Delivery, insertDeliveries } from "./alerts.ts";
import { getStoreTime } from "./clock.ts";
import type { Store } from "./store.ts";
import type { RunRow, Tables } from "./tables.ts";

export type MissedSchedule = Tables["missed_schedules"];
export type ScheduleCheck = Tables["schedule_checks"];
export type ScheduledRun = Pick<RunRow, "id" | "state" | "verdict" | "created_at" | "ended_at">;

export const listScheduleChecks = (store: Store): Promise<ScheduleCheck[]> =>
  store.query((db) => db.selectFrom("schedule_checks").selectAll().orderBy("agent").execute());

/** Checks of a new or changed `schedule` start now, since it did not apply to earlier times. */
export async function saveScheduleCheck(
  store: Store,
  check: Pick<ScheduleCheck, "agent" | "schedule" | "deadline_ms">,
): Promise<void> {
  const checked_until = sql<number>`case when schedule_checks.schedule = excluded.schedule
    then schedule_checks.checked_until else excluded.checked_until end`;
  await store.query((db) =>
    db
      .insertInto("schedule_checks")
      .values({ ...check, checked_until: getStoreTime(), is_paused: 0 })
      .onConflict((conflict) => conflict.column("agent").doUpdateSet({ ...check, checked_until }))
      .execute(),
  );
}

export async function deleteScheduleCheck(store: Store, agent: string): Promise<void> {
  await store.query((db) => db.deleteFrom("schedule_checks").where("agent", "=", agent).execute());
}

export async function saveSchedulePause(store: Store, agent: string, isPaused: boolean): Promise<void> {
  await store.query((db) =>
    db
      .updateTable("schedule_checks")
      .set({ is_paused: Number(isPaused) })
      .where("agent", "=", agent)
      .execute(),
  );
}

/** The runs of `agent` created from `fromMs` on, oldest first. Deleted runs are included, and variants are not. */
export async function listConfiguredRuns(store: Store, agent: string, fromMs: number): Promise<ScheduledRun[]> {
  const query = sql<ScheduledRun>`
    select id, state, verdict, created_at, ended_at from runs
      where name = ${agent} and created_at >= ${fromMs}
        and exists (select 1 from documents where run_id = runs.id and kind = 'submission')
        and not exists (select 1 from documents where run_id = runs.id and kind = 'variant')
    union all select id, state, verdict, created_at, ended_at from deleted_runs
      where name = ${agent} and created_at >= ${fromMs} and is_variant = 0
    order by created_at`;
  return (await store.query((db) => query.execute(db))).rows;
}

/** Advances `check` and stores its misses and their alerts together. Does nothing if another worker advanced it first. */
export function completeScheduleCheck(
  store: Store,
  check: ScheduleCheck,
  { checkedUntilMs, misses, deliveries }: { checkedUntilMs: number; misses: MissedSchedule[]; deliveries: Delivery[] },
): Promise<void> {
  return store.transact(`schedule ${check.agent}`, async (db) => {
    const { numUpdatedRows } = await db
      .updateTable("schedule_checks")
      .set({ checked_until: checkedUntilMs })
      .where("agent", "=", check.agent)
      .where("checked_until", "=", check.checked_until)
      .executeTakeFirst();
    if (numUpdatedRows === 0n) return;
    for (const batch of splitIntoChunks(misses, 500))
      await db
        .insertInto("missed_schedules")
        .values(batch)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    await insertDeliveries(db, deliveries);
  });
}

/** The missed schedules in [`from`, `to`), oldest first. A `team` of null matches every agent. */
export const listMissedSchedules = (
  store: Store,
  { team, from, to }: { team: string | null; from: number; to: number },
): Promise<MissedSchedule[]> =>
  store.query((db) =>
    db
      .selectFrom("missed_schedules")
      .selectAll()
      .where("scheduled_at", ">=", from)
      .where("scheduled_at", "<", to)
      .$if(team !== null, (query) => query.where("team", "=", team))
      .orderBy("scheduled_at")
      .orderBy("agent")
      .execute(),
  );

/** The time of each agent's latest missed schedule. A `team` of null matches every agent. */
export async function listLastMissTimes(store: Store, team: string | null): Promise<Map<string, number>> {
  const rows = await store.query((db) =>
    db
      .selectFrom("missed_schedules")
      .select((row) => ["agent", row.fn.max("scheduled_at").as("scheduled_at")])
      .$if(team !== null, (query) => query.where("team", "=", team))
      .groupBy("agent")
      .execute(),
  );
  return new Map(rows.map(({ agent, scheduled_at }) => [agent, scheduled_at]));
}
