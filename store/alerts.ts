// The outbox of alerts. It is in the store, so that alerts are also delivered while Temporal is down.
import { getStoreTime } from "./clock.ts";
import type { Db, Store } from "./store.ts";
import type { Tables } from "./tables.ts";

type DeliveryRow = Tables["alert_deliveries"];
export type Delivery = Pick<DeliveryRow, "id" | "receiver" | "body">;

/** Longer than an attempt, so that another worker repeats it only after a crash. */
const CLAIM_DURATION_MS = 30_000;
const MAX_CLAIMED_COUNT = 20;

/** Ignores a delivery that is already stored. */
export async function insertDeliveries(db: Db, deliveries: Delivery[]): Promise<void> {
  if (deliveries.length === 0) return;
  const nowMs = getStoreTime();
  await db
    .insertInto("alert_deliveries")
    .values(
      deliveries.map((delivery) => ({ ...delivery, created_at: nowMs, attempt_count: 0, next_attempt_at: nowMs })),
    )
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Returns the deliveries to `receivers` that are due, and hides them from other workers for `CLAIM_DURATION_MS`. */
export function claimDeliveries(store: Store, receivers: string[]): Promise<DeliveryRow[]> {
  return store.transact("alert deliveries", (db) => {
    const nowMs = getStoreTime();
    const dueDeliveries = db
      .selectFrom("alert_deliveries")
      .select(["id", "receiver"])
      .where("next_attempt_at", "<=", nowMs)
      .where("receiver", "in", receivers)
      .orderBy("attempt_count")
      .orderBy("next_attempt_at")
      .limit(MAX_CLAIMED_COUNT)
      .$asTuple("id", "receiver");
    return db
      .updateTable("alert_deliveries")
      .set((row) => ({ next_attempt_at: nowMs + CLAIM_DURATION_MS, attempt_count: row("attempt_count", "+", 1) }))
      .where((row) => row(row.refTuple("id", "receiver"), "in", dueDeliveries))
      .returningAll()
      .execute();
  });
}

/** A `next_attempt_at` of null ends the delivery. */
export async function scheduleNextAttempt(
  store: Store,
  { id, receiver }: Delivery,
  next_attempt_at: number | null,
): Promise<void> {
  await store.query((db) =>
    db
      .updateTable("alert_deliveries")
      .set({ next_attempt_at })
      .where("id", "=", id)
      .where("receiver", "=", receiver)
      .execute(),
  );
}

export async function deleteDeliveriesBefore(store: Store, cutoffMs: number): Promise<void> {
  await store.query((db) => db.deleteFrom("alert_deliveries").where("created_at", "<", cutoffMs).execute());
}
