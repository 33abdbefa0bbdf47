// Times in the store are compared across machines, so all of them come from the database's clock.
import { type Kysely, sql } from "kysely";
import type { Tables } from "./tables.ts";

const SYNC_INTERVAL_MS = 1000;

/** PostgreSQL's time minus `performance.now()`, which a change of this machine's clock does not affect. */
let offsetMs: number | null = null;
let syncedAtMs = -Infinity;

/** The database's time in Unix milliseconds. SQLite runs in this process, so its time is this machine's. */
export const getStoreTime = (): number => (offsetMs === null ? Date.now() : Math.round(performance.now() + offsetMs));

/** Reads PostgreSQL's clock, at most once per `SYNC_INTERVAL_MS`. */
export async function syncStoreClock(db: Kysely<Tables>): Promise<void> {
  const sentAtMs = performance.now();
  if (sentAtMs - syncedAtMs < SYNC_INTERVAL_MS) return;
  // After the first reading, concurrent queries need not wait for the next one.
  if (offsetMs !== null) syncedAtMs = sentAtMs;
  const { rows } = await sql<{ now_ms: number }>`
    select cast(extract(epoch from clock_timestamp()) * 1000 as double precision) as now_ms`.execute(db);
  const databaseTimeMs = (rows[0] as { now_ms: number }).now_ms;
  // The reading was taken between request and response. An offset within those bounds is kept, so latency adds no jitter.
  const [minOffsetMs, maxOffsetMs] = [databaseTimeMs - performance.now(), databaseTimeMs - sentAtMs];
  offsetMs = Math.min(Math.max(offsetMs ?? performance.timeOrigin, minOffsetMs), maxOffsetMs);
  syncedAtMs = sentAtMs;
}
