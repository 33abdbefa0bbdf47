import { randomUUID } from "node:crypto";
import { computeDigest } from "../engine/digest.ts";
import type { ToolSimulationContext } from "../engine/tool-simulation/context.ts";
import type { ToolCall } from "../engine/transcript.ts";
import { getStoreTime } from "./clock.ts";
import type { RunRef } from "./runs.ts";
import { getSandboxLockName, selectSandboxCalls } from "./sandbox-requests.ts";
import type { Db, Store } from "./store.ts";

/** An unattributed tool call invalidates requests that ended in the last 60,000 ms. */
const INVALIDATION_PERIOD_MS = 60_000;
const MAX_CALLS_PER_REQUEST = 200;

/** What identifies the request that caused an MCP message. */
export interface SandboxCaller {
  fixtureDigest: string;
  /** The agent has one request at a time, so `token` is optional. */
  serial: boolean;
  token: string | undefined;
}

type InsertResult =
  { call: ToolCall; runId: string; probeId: string | null } | { error: string; invalidatedRuns: RunRef[] };

/** Undefined unless exactly one open request matches. */
async function findOpenRequest(
  db: Db,
  { fixtureDigest, serial, token }: SandboxCaller,
): Promise<{ id: string; runId: string; context: ToolSimulationContext } | undefined> {
  if (token === undefined && !serial) return undefined;
  let query = db
    .selectFrom("sandbox_requests")
    .select(["id", "run_id", "simulation_context"])
    .where("fixture", "=", fixtureDigest)
    .where("is_open", "=", 1)
    .where("ends_at", ">", getStoreTime());
  if (token !== undefined) query = query.where("token_digest", "=", computeDigest(token));
  const [row, secondRow] = await query.limit(2).execute();
  return row && !secondRow ? { id: row.id, runId: row.run_id, context: JSON.parse(row.simulation_context) } : undefined;
}

/** Records a `tools/list` message on the caller's request, and returns that request's simulation context. */
export function recordToolListing(store: Store, caller: SandboxCaller): Promise<ToolSimulationContext | undefined> {
  return store.query(async (db) => {
    const request = await findOpenRequest(db, caller);
    if (request)
      await db.updateTable("sandbox_requests").set({ tools_listed: 1 }).where("id", "=", request.id).execute();
    return request?.context;
  });
}

/** Sets `attribution_error` on every request of an active run that may have caused the call. Returns those runs. */
async function invalidateRequests(
  db: Db,
  { fixtureDigest, serial, token }: SandboxCaller,
  error: string,
  onlyTraced = false,
): Promise<RunRef[]> {
  // Without tokens, one unattributed call implies that earlier late calls may have been attributed to any probe.
  const cutoffMs = serial ? 0 : getStoreTime() - INVALIDATION_PERIOD_MS;
  const activeRuns = db.selectFrom("runs").where("state", "in", ["running", "stopping"]);
  const rows = await db
    .updateTable("sandbox_requests")
    .set({ attribution_error: error })
    .where("fixture", "=", fixtureDigest)
    .where("attribution_error", "is", null)
    .where("is_traced", ">=", Number(onlyTraced))
    .where("run_id", "in", activeRuns.select("id"))
    .where((row) => row("ends_at", ">", cutoffMs).or("token_digest", "=", computeDigest(token ?? "")))
    .returning("run_id")
    .execute();
  const runIds = [...new Set(rows.map((row) => row.run_id))];
  return runIds.length === 0 ? [] : activeRuns.select(["id as runId", "epoch"]).where("id", "in", runIds).execute();
}

/** As for an unattributed call, but only among the requests of `--tools spans` runs. */
export const invalidateTracedRequests = (store: Store, fixtureDigest: string, error: string): Promise<RunRef[]> =>
  store.transact(getSandboxLockName(fixtureDigest), (db) =>
    invalidateRequests(db, { fixtureDigest, serial: false, token: undefined }, error, true),
  );

/** Stores the result of `buildCall` under the caller's request. With no such request, records `unattributedError`. */
export function insertSandboxCall(
  store: Store,
  caller: SandboxCaller,
  unattributedError: string,
  buildCall: (context: ToolSimulationContext, previousCalls: ToolCall[]) => ToolCall,
): Promise<InsertResult> {
  const id = randomUUID();
  return store.transact(getSandboxLockName(caller.fixtureDigest), async (db): Promise<InsertResult> => {
    const request = await findOpenRequest(db, caller);
    if (!request)
      return { error: unattributedError, invalidatedRuns: await invalidateRequests(db, caller, unattributedError) };
    const { runId, context } = request;
    const previousCalls = await selectSandboxCalls(db, request.id);
    const callNumber = previousCalls.length + 1;
    if (callNumber > MAX_CALLS_PER_REQUEST) {
      const error = `The agent made over ${MAX_CALLS_PER_REQUEST} calls for one message.`;
      await db.updateTable("sandbox_requests").set({ attribution_error: error }).where("id", "=", request.id).execute();
      return { error, invalidatedRuns: [] };
    }
    const call = buildCall(context, previousCalls);
    await db
      .insertInto("sandbox_calls")
      .values({ id, run_id: runId, request_id: request.id, call_number: callNumber, body: JSON.stringify(call) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return { call, runId, probeId: context.probe_id };
  });
}
