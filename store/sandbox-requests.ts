import { computeDigest } from "../engine/digest.ts";
import type { ToolSimulationContext } from "../engine/tool-simulation/context.ts";
import type { ToolCall } from "../engine/transcript.ts";
import { getStoreTime } from "./clock.ts";
import type { Db, Store } from "./store.ts";

export interface SandboxRequest {
  id: string;
  run_id: string;
  fixture: string;
}

/** Serializes tool calls with the closing of their request, so that each call is either recorded or unattributed. */
export const getSandboxLockName = (fixtureDigest: string): string => `sandbox ${fixtureDigest}`;

/** Returns false when `serial` is set and another request has not ended. */
export function openSandboxRequest(
  store: Store,
  request: SandboxRequest,
  {
    token,
    context,
    timeoutMs,
    serial,
    isTraced = false,
  }: { token: string; context: ToolSimulationContext; timeoutMs: number; serial: boolean; isTraced?: boolean },
): Promise<boolean> {
  return store.transact(getSandboxLockName(request.fixture), async (db) => {
    const nowMs = getStoreTime();
    const otherRequests = db
      .selectFrom("sandbox_requests")
      .select("id")
      .where("fixture", "=", request.fixture)
      .where("ends_at", ">", nowMs)
      .where("id", "!=", request.id);
    if (serial && (await otherRequests.limit(1).executeTakeFirst())) return false;
    await db
      .insertInto("sandbox_requests")
      .values({
        ...request,
        probe_id: context.probe_id,
        token_digest: computeDigest(token),
        simulation_context: JSON.stringify(context),
        is_open: 1,
        is_traced: Number(isTraced),
        tools_listed: 0,
        attribution_error: null,
        ends_at: nowMs + timeoutMs,
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return true;
  });
}

export async function selectSandboxCalls(db: Db, requestId: string): Promise<ToolCall[]> {
  const query = db.selectFrom("sandbox_calls").select("body").where("request_id", "=", requestId);
  return (await query.orderBy("call_number").execute()).map(({ body }) => JSON.parse(body));
}

/** Returns the request's recorded calls. A later call with its token is unattributed. */
export function closeSandboxRequest(
  store: Store,
  { id, fixture }: SandboxRequest,
  gapMs: number,
): Promise<{ calls: ToolCall[]; toolsListed: boolean }> {
  return store.transact(getSandboxLockName(fixture), async (db) => {
    const row = await db
      .updateTable("sandbox_requests")
      .set({ is_open: 0, ends_at: getStoreTime() + gapMs })
      .where("id", "=", id)
      .returning("tools_listed")
      .executeTakeFirst();
    return { calls: await selectSandboxCalls(db, id), toolsListed: row?.tools_listed === 1 };
  });
}

/** Keeps a failed request open for `delayMs`, since the agent may still be processing it. */
export async function expireSandboxRequest(store: Store, { id }: SandboxRequest, delayMs: number): Promise<void> {
  const ends_at = getStoreTime() + delayMs;
  await store.query((db) => db.updateTable("sandbox_requests").set({ ends_at }).where("id", "=", id).execute());
}
