import { getStoreTime } from "./clock.ts";
import type { Store } from "./store.ts";
import type { Tables } from "./tables.ts";

export type SandboxRow = Tables["sandboxes"];

export async function saveSandboxHeartbeat(store: Store, sandbox: Omit<SandboxRow, "seen_at">): Promise<void> {
  await store.query((db) => {
    const heartbeat = { heartbeat_count: sandbox.heartbeat_count, seen_at: getStoreTime() };
    return db
      .insertInto("sandboxes")
      .values({ ...sandbox, ...heartbeat })
      .onConflict((conflict) => conflict.column("name").doUpdateSet(heartbeat))
      .execute();
  });
}

export const listSandboxes = (store: Store, fixtureDigest: string): Promise<SandboxRow[]> =>
  store.query((db) => db.selectFrom("sandboxes").selectAll().where("fixture", "=", fixtureDigest).execute());

export async function deleteSandbox(store: Store, name: string): Promise<void> {
  await store.query((db) => db.deleteFrom("sandboxes").where("name", "=", name).execute());
}

export async function deleteStaleSandboxes(store: Store, cutoffMs: number): Promise<void> {
  await store.query((db) => db.deleteFrom("sandboxes").where("seen_at", "<", cutoffMs).execute());
}
