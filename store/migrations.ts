import { type Kysely, sql } from "kysely";
import { UnavailableError, UserError } from "../engine/errors.ts";
import { isProcessAlive } from "../platform/processes.ts";
import { getStoreTime } from "./clock.ts";
import { FORMAT_1_STATEMENTS } from "./migrations/format-1.ts";
import { FORMAT_2_STATEMENTS } from "./migrations/format-2.ts";
import { FORMAT_3_STATEMENTS } from "./migrations/format-3.ts";
import { FORMAT_4_STATEMENTS } from "./migrations/format-4.ts";
import type { Tables } from "./tables.ts";

/** The statements that produce each format, in SQL that both databases accept. A released migration is never edited. */
const MIGRATIONS: string[][] = [FORMAT_1_STATEMENTS, FORMAT_2_STATEMENTS, FORMAT_3_STATEMENTS, FORMAT_4_STATEMENTS];
const HEARTBEAT_TIMEOUT_MS = 15_000;

export const STORE_FORMAT = MIGRATIONS.length;

/** Workers, sandboxes and embedded runs with a recent heartbeat. It reads only columns that every format has. */
async function listActiveProcesses(db: Kysely<Tables>): Promise<string[]> {
  const cutoffMs = getStoreTime() - HEARTBEAT_TIMEOUT_MS;
  const { rows } = await sql<{ kind: string; name: string; process_id: string }>`
    select 'worker' as kind, name, name as process_id from workers where seen_at > ${cutoffMs}
    union all select 'sandbox', name, name from sandboxes where seen_at > ${cutoffMs}
    union all select 'run', id, owner from runs
      where state in ('running', 'stopping') and owner is not null and owner_seen_at > ${cutoffMs}`.execute(db);
  return rows
    .filter((row) => isProcessAlive(row.process_id))
    .map(({ kind, name }) => `${kind} ${JSON.stringify(name)}`);
}

/** Must run in a transaction that excludes other processes, so that all pending migrations apply once or not at all. */
export async function applyMigrations(db: Kysely<Tables>): Promise<void> {
  await sql`create table if not exists store_format (version integer primary key)`.execute(db);
  const rows = await db.selectFrom("store_format").select("version").execute();
  const format = Math.max(0, ...rows.map(({ version }) => version));
  if (format > STORE_FORMAT) {
    throw new UserError(
      `The store has format ${format}, and this Remit reads up to ${STORE_FORMAT}. Upgrade Remit to open it.`,
    );
  }
  // An older process could not store the responses to its calls in flight after the migration.
  const activeProcesses = format > 0 && format < STORE_FORMAT ? await listActiveProcesses(db) : [];
  if (activeProcesses.length > 0) {
    throw new UnavailableError(
      `it must be migrated from format ${format} to ${STORE_FORMAT}, and an older Remit is using it ` +
        `(${activeProcesses.join(", ")}). Stop that process and try again.`,
    );
  }
  for (const [index, statements] of MIGRATIONS.entries()) {
    if (index < format) continue;
    for (const statement of statements) await sql.raw(statement).execute(db);
    await db
      .insertInto("store_format")
      .values({ version: index + 1 })
      .execute();
  }
}
