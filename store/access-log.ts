// The access log. It has no foreign key, so its rows outlive the runs that they name.

import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { AccessEntry, Actor } from "../engine/access.ts";
import type { AccessAction } from "../engine/access-roles.ts";
import { getStoreTime } from "./clock.ts";
import type { AccessLogRow } from "./schema/service.ts";
import type { Db, Store } from "./store.ts";
import type { RunRow } from "./tables.ts";

export interface AccessEvent extends Partial<Pick<AccessEntry, "outcome" | "team" | "detail">> {
  action: AccessAction;
  operation: string;
  run?: Pick<RunRow, "id" | "name" | "team">;
}

export interface AccessLogFilter {
  team?: string;
  agent?: string;
  run_id?: string;
  /** Matches an actor's name or id. */
  actor?: string;
  action?: AccessAction;
  /** The first and the last day, as ISO dates in UTC. */
  from?: string;
  to?: string;
  before?: Pick<AccessLogRow, "created_at" | "id">;
  limit: number;
}

/** `os.userInfo()` throws in a container whose uid has no passwd entry, so the name comes from the environment. */
export function getProcessActor(): Actor {
  const { REMIT_ACTOR, USER, USERNAME } = process.env;
  const userName = REMIT_ACTOR || USER || USERNAME || `uid ${process.getuid?.()}`;
  return { actor_kind: "process", actor_id: String(process.pid), actor: `${userName}@${hostname()}` };
}

export async function insertAccessEntry(
  db: Db,
  actor: Actor,
  { run, outcome = "allowed", team = null, detail = null, ...event }: AccessEvent,
  id = randomUUID(),
): Promise<void> {
  const target = { team: run ? run.team : team, agent: run?.name ?? null, run_id: run?.id ?? null };
  await db
    .insertInto("access_log")
    .values({ id, created_at: getStoreTime(), ...actor, ...event, outcome, ...target, detail })
    .onConflict((conflict) => conflict.column("id").doNothing())
    .execute();
}

export function logAccess(store: Store, actor: Actor, event: AccessEvent): Promise<void> {
  // One id for all attempts, so that a retry adds no second row.
  const id = randomUUID();
  return store.query((db) => insertAccessEntry(db, actor, event, id));
}

export const logCommand = (store: Store, event: AccessEvent): Promise<void> =>
  logAccess(store, getProcessActor(), event);

/** Newest first. */
export function listAccessLog(store: Store, filter: AccessLogFilter): Promise<AccessLogRow[]> {
  const { actor, from, to, before, limit } = filter;
  return store.query((db) => {
    let query = db.selectFrom("access_log").selectAll();
    for (const column of ["team", "agent", "run_id", "action"] as const) {
      const value = filter[column];
      if (value !== undefined) query = query.where(column, "=", value);
    }
    if (actor !== undefined) query = query.where((row) => row("actor", "=", actor).or("actor_id", "=", actor));
    if (from !== undefined) query = query.where("created_at", ">=", Date.parse(from));
    if (to !== undefined) query = query.where("created_at", "<=", Date.parse(`${to}T23:59:59.999Z`));
    if (before)
      query = query.where((row) => row(row.refTuple("created_at", "id"), "<", row.tuple(before.created_at, before.id)));
    return query.orderBy("created_at", "desc").orderBy("id", "desc").limit(limit).execute();
  });
}

export const toAccessEntry = ({ id, created_at, ...entry }: AccessLogRow): AccessEntry => ({
  time: new Date(created_at).toISOString(),
  ...entry,
});
