import { sql } from "kysely";
import { sumBy } from "../engine/collections.ts";
import { isProcessAlive } from "../platform/processes.ts";
import { getStoreTime } from "./clock.ts";
import type { Store } from "./store.ts";
import type { Tables } from "./tables.ts";

/** A concurrency lease that is not renewed for this long expires, and its holder starts no more calls. */
const CONCURRENCY_LEASE_TTL_MS = 10_000;
/** A holder starts calls for this long after it requested a renewal. */
export const CONCURRENCY_LEASE_USE_MS = CONCURRENCY_LEASE_TTL_MS / 2;

export interface ConcurrencyRequest {
  endpoint: string;
  limit: number;
  /** The calls in flight or queued. */
  requestedSlots: number;
  /** Upper bound on the process's calls in flight until this renewal returns. */
  heldSlots: number;
  /** The timeout of one call. */
  timeoutMs: number;
}

/** The calls of a frozen or disconnected holder are still in flight, so its slots count until those time out. */
function isLeaseReleased(store: Store, lease: Tables["concurrency_leases"], nowMs: number): boolean {
  // Machines that share PostgreSQL can have the same host name, so a missing process counts there only after expiry.
  if (lease.expires_at >= nowMs) return store.kind === "sqlite" && !isProcessAlive(lease.holder);
  return lease.calls_end_at < nowMs || !isProcessAlive(lease.holder);
}

/** The holder of an expired lease starts no call, so only the slots that its calls had requested count. */
const withoutIdleSlots = (lease: Tables["concurrency_leases"], nowMs: number): Tables["concurrency_leases"] =>
  lease.expires_at < nowMs ? { ...lease, slots: Math.min(lease.slots, lease.requested_slots) } : lease;

/** Max-min fair allocation of `limit` slots. Slots that nobody requested are divided evenly. */
function allocateSlots(limit: number, requestedSlots: number[]): number[] {
  const allocations = requestedSlots.map(() => 0);
  let remainingSlots = limit;
  const ascendingRequests = [...requestedSlots.entries()].sort(([, a], [, b]) => a - b);
  for (const [servedCount, [index, requestedCount]] of ascendingRequests.entries()) {
    allocations[index] = Math.min(requestedCount, Math.ceil(remainingSlots / (requestedSlots.length - servedCount)));
    remainingSlots -= allocations[index];
  }
  return allocations.map((allocation) => allocation + Math.floor(remainingSlots / requestedSlots.length));
}

/**
 * Renews the concurrency leases of `holder` and returns the allowed slot count for each request. A lease shrinks in two
 * renewals: the first lowers the allowed count, and the second releases the slots that are no longer held.
 */
export function renewConcurrencyLeases(
  store: Store,
  holder: string,
  requests: ConcurrencyRequest[],
): Promise<number[]> {
  return store.transact("concurrency leases", async (db) => {
    const nowMs = getStoreTime();
    const rows = await db.selectFrom("concurrency_leases").selectAll().where("holder", "!=", holder).execute();
    const releasedLeases = rows.filter((row) => isLeaseReleased(store, row, nowMs));
    await db
      .deleteFrom("concurrency_leases")
      .where((row) =>
        row.or([
          row("holder", "=", holder),
          ...releasedLeases.map((lease) => row.and({ holder: lease.holder, endpoint: lease.endpoint })),
        ]),
      )
      .execute();
    const leasesByEndpoint = Map.groupBy(
      rows.filter((row) => !releasedLeases.includes(row)).map((row) => withoutIdleSlots(row, nowMs)),
      (row) => row.endpoint,
    );

    const renewals = requests.map(({ endpoint, limit, requestedSlots, heldSlots, timeoutMs }) => {
      const otherLeases = leasesByEndpoint.get(endpoint) ?? [];
      const liveLeases = otherLeases.filter(({ expires_at }) => expires_at >= nowMs);
      const expiredSlots = sumBy(otherLeases, ({ slots, expires_at }) => (expires_at < nowMs ? slots : 0));
      const holders = [...liveLeases, { holder, requested_slots: requestedSlots }].sort((a, b) =>
        a.holder < b.holder ? -1 : 1,
      );
      // The order rotates every 2000 ms, so that a limit below the holder count starves no holder.
      holders.push(...holders.splice(0, Math.floor(nowMs / 2000) % holders.length));
      const fairSlots = allocateSlots(
        Math.max(0, limit - expiredSlots),
        holders.map((lease) => lease.requested_slots),
      )[holders.findIndex((lease) => lease.holder === holder)];
      const allowedSlots = Math.max(0, Math.min(fairSlots ?? 0, limit - sumBy(otherLeases, ({ slots }) => slots)));
      return {
        allowed: allowedSlots,
        row: {
          endpoint,
          holder,
          requested_slots: requestedSlots,
          slots: Math.max(allowedSlots, heldSlots),
          expires_at: nowMs + CONCURRENCY_LEASE_TTL_MS,
          calls_end_at: nowMs + CONCURRENCY_LEASE_USE_MS + timeoutMs,
        },
      };
    });
    if (renewals.length > 0)
      await db
        .insertInto("concurrency_leases")
        .values(renewals.map(({ row }) => row))
        .execute();
    return renewals.map(({ allowed: allowedSlots }) => allowedSlots);
  });
}

/** Reserves `durationMs` of a per-minute limit, or refunds it if negative. Returns the reservation's start time. */
export async function reserveRateLimit(
  store: Store,
  limitId: string,
  durationMs: number,
  earliestMs: number,
): Promise<number> {
  const startTime = sql`case when rate_limits.available_at > ${earliestMs} then rate_limits.available_at else ${earliestMs} end`;
  const { available_at } = await store.query((db) =>
    db
      .insertInto("rate_limits")
      .values({ limit_id: limitId, available_at: earliestMs + durationMs })
      .onConflict((conflict) =>
        conflict.column("limit_id").doUpdateSet({ available_at: sql`${startTime} + ${durationMs}` }),
      )
      .returning("available_at")
      .executeTakeFirstOrThrow(),
  );
  return available_at - durationMs;
}
