import { splitIntoChunks } from "../engine/collections.ts";
import type { AgentRegistration } from "../engine/submission.ts";
import { getStoreTime } from "./clock.ts";
import type { Store } from "./store.ts";
import type { RunRow, Tables } from "./tables.ts";

export type WorkerRow = Tables["workers"];

/** A worker with no heartbeat for this long is considered dead. */
const WORKER_HEARTBEAT_TIMEOUT_MS = 15_000;

/** Replaces all agent registrations of `pool`. */
export function replaceAgentRegistrations(
  store: Store,
  pool: string,
  registrations: AgentRegistration[],
): Promise<void> {
  return store.transact("agent registrations", async (db) => {
    await db.deleteFrom("agent_registrations").where("pool", "=", pool).execute();
    for (const batch of splitIntoChunks(registrations, 500)) {
      const names = batch.map(({ name }) => name);
      await db.deleteFrom("agent_registrations").where("name", "in", names).execute();
      const rows = batch.map((registration) => ({ name: registration.name, pool, body: JSON.stringify(registration) }));
      await db.insertInto("agent_registrations").values(rows).execute();
    }
  });
}

export async function listRegisteredAgents(store: Store, name?: string): Promise<AgentRegistration[]> {
  const rows = await store.query((db) => {
    const registrations = db.selectFrom("agent_registrations").select("body").orderBy("name");
    return (name === undefined ? registrations : registrations.where("name", "=", name)).execute();
  });
  return rows.map(({ body }) => JSON.parse(body));
}

export async function saveWorkerHeartbeat(store: Store, worker: Omit<WorkerRow, "seen_at">): Promise<void> {
  await store.query(async (db) => {
    const seen_at = getStoreTime();
    await db
      .insertInto("workers")
      .values({ ...worker, seen_at })
      .onConflict((conflict) => conflict.column("name").doUpdateSet({ seen_at, status: worker.status }))
      .execute();
    await db
      .deleteFrom("workers")
      .where("seen_at", "<", seen_at - WORKER_HEARTBEAT_TIMEOUT_MS)
      .execute();
  });
}

export async function deleteWorker(store: Store, name: string): Promise<void> {
  await store.query((db) => db.deleteFrom("workers").where("name", "=", name).execute());
}

export const listLiveWorkers = (store: Store): Promise<WorkerRow[]> =>
  store.query((db) =>
    db
      .selectFrom("workers")
      .selectAll()
      .where("seen_at", ">", getStoreTime() - WORKER_HEARTBEAT_TIMEOUT_MS)
      .orderBy("pool")
      .orderBy("name")
      .execute(),
  );

export const listRunsById = (store: Store, ids: string[]): Promise<RunRow[]> =>
  store.query(async (db) =>
    ids.length === 0 ? [] : db.selectFrom("runs").selectAll().where("id", "in", ids).execute(),
  );

/** Cost by endpoint id, and by `team NAME`, for `month` (YYYY-MM). */
export async function getMonthlyCosts(store: Store, month: string): Promise<Map<string, number>> {
  const rows = await store.query((db) =>
    db.selectFrom("monthly_costs").selectAll().where("month", "=", month).execute(),
  );
  return new Map(rows.map(({ endpoint, cost }) => [endpoint, cost]));
}
