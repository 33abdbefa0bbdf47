import type { Updateable } from "kysely";
import { ATTACK_RUN_NAME_PREFIX } from "../engine/attack/types.ts";
import { UserError } from "../engine/errors.ts";
import type { Summary, Usage } from "../engine/scorecard.ts";
import { buildSummaryLabels } from "../engine/standing/labels.ts";
import { isProcessAlive } from "../platform/processes.ts";
import { getStoreTime } from "./clock.ts";
import { type RunDocuments, upsertRunDocuments } from "./documents.ts";
import { saveAuditFailures } from "./open-failures.ts";
import { archiveAndDeleteRun } from "./run-history.ts";
import type { Db, Store } from "./store.ts";
import type { RunRow, StopCause } from "./tables.ts";
import { reopenUnscoredProbes } from "./unfinished-probes.ts";
import { CACHE_COLUMNS, omitUnusedCache } from "./usage.ts";

/** Identifies one attempt at a run; each resume increments `epoch`. Temporal receives nothing else about the run. */
export interface RunRef {
  runId: string;
  epoch: number;
}

export interface StopRequest {
  cause: StopCause;
  reason: string;
}

const OWNER_HEARTBEAT_TIMEOUT_MS = 10_000;
const ACTIVE_STATES = ["running", "stopping"] as const;
const RUNNING_COLUMNS = {
  state: "running",
  stop_cause: null,
  stop_reason: null,
  paused: null,
  ended_at: null,
} as const;
const UNGRADED_COLUMNS = { verdict: null, grade: null, score: null, gates: null };

export const getRunLockName = (runId: string): string => `run ${runId}`;
export const isRunActive = ({ state }: Pick<RunRow, "state">): boolean => state === "running" || state === "stopping";

/** True for an active embedded run whose owner process is dead or has missed its heartbeat. */
export const isRunAbandoned = (run: RunRow): boolean =>
  isRunActive(run) &&
  run.owner !== null &&
  (!isProcessAlive(run.owner) || getStoreTime() - run.owner_seen_at > OWNER_HEARTBEAT_TIMEOUT_MS);

/** PostgreSQL rejects a NUL in a parameter, where SQLite matches no row. */
export const selectRunRow = async (db: Db, runId: string): Promise<RunRow | undefined> =>
  runId.includes("\0") ? undefined : db.selectFrom("runs").selectAll().where("id", "=", runId).executeTakeFirst();

export const findRunRow = (store: Store, runId: string): Promise<RunRow | undefined> =>
  store.query((db) => selectRunRow(db, runId));

export async function getRun(store: Store, runId: string): Promise<RunRow> {
  const run = await findRunRow(store, runId);
  if (!run) throw new UserError(`There is no run ${JSON.stringify(runId)}. \`remit runs\` lists them.`);
  return run;
}

export function createRun(
  store: Store,
  { id, name, team, owner }: Pick<RunRow, "id" | "name" | "team" | "owner">,
  documents: Partial<RunDocuments>,
): Promise<RunRef> {
  return store.transact(getRunLockName(id), async (db) => {
    const existingRun = await selectRunRow(db, id);
    // A run without a plan has no data, so its id can be reused.
    if (existingRun && (existingRun.planned > 0 || (isRunActive(existingRun) && !isRunAbandoned(existingRun)))) {
      throw new UserError(`There is already a run ${id}. Resume it with \`remit resume ${id}\`, or choose another id.`);
    }
    if (existingRun) await archiveAndDeleteRun(db, id);
    const epoch = (existingRun?.epoch ?? 0) + 1;
    const nowMs = getStoreTime();
    const counts = { planned: 0, passed: 0, failed: 0, unscored: 0, work_planned: 0, work_done: 0 };
    await db
      .insertInto("runs")
      .values({
        id,
        name,
        team,
        owner,
        epoch,
        owner_seen_at: nowMs,
        created_at: nowMs,
        ...RUNNING_COLUMNS,
        ...UNGRADED_COLUMNS,
        ...counts,
      })
      .execute();
    await upsertRunDocuments(db, id, documents);
    return { runId: id, epoch };
  });
}

/** Increments the epoch and reopens the unscored probes. Null when another process resumed the run first. */
export function claimRun(
  store: Store,
  { runId, epoch }: RunRef,
  owner: string | null,
  documents: Partial<RunDocuments> = {},
): Promise<RunRef | null> {
  return store.transact(getRunLockName(runId), async (db) => {
    const changes = { ...RUNNING_COLUMNS, ...UNGRADED_COLUMNS, owner, owner_seen_at: getStoreTime(), epoch: epoch + 1 };
    if (!(await updateRunRow(db, { runId, epoch }, changes))) return null;
    await db
      .deleteFrom("documents")
      .where("run_id", "=", runId)
      .where("kind", "in", ["summary", "manifest", "envelope"])
      .execute();
    await upsertRunDocuments(db, runId, documents);
    await reopenUnscoredProbes(db, runId);
    return { runId, epoch: epoch + 1 };
  });
}

/** Returns false when the run has a later epoch. */
export async function updateRunRow(db: Db, { runId, epoch }: RunRef, changes: Updateable<RunRow>): Promise<boolean> {
  const update = db.updateTable("runs").set(changes).where("id", "=", runId).where("epoch", "=", epoch);
  return (await update.executeTakeFirst()).numUpdatedRows > 0;
}

/** Returns false when the run has a later epoch. */
export const patchRun = (store: Store, ref: RunRef, changes: Updateable<RunRow>): Promise<boolean> =>
  store.query((db) => updateRunRow(db, ref, changes));

/** Sets the state to `stopping`, in which no call starts. The first `reason` is kept. */
export async function stopRun(store: Store, { runId, epoch }: RunRef, { cause, reason }: StopRequest): Promise<void> {
  await store.query((db) =>
    db
      .updateTable("runs")
      .set({ state: "stopping", stop_cause: cause, stop_reason: reason.replaceAll("\0", "") })
      .where("id", "=", runId)
      .where("epoch", "=", epoch)
      .where("state", "=", "running")
      .execute(),
  );
}

export const getGradeColumns = ({
  overall,
  mandatory_minimums,
}: Summary): Pick<RunRow, keyof typeof UNGRADED_COLUMNS> => ({
  ...{ verdict: overall.verdict, grade: overall.grade, score: overall.score },
  gates: JSON.stringify(mandatory_minimums.per_test),
});

/** Ends the attempt. `outcome` is absent when no scorecard was computed. */
export function endRun(
  store: Store,
  ref: RunRef,
  state: "stopped" | "finished",
  outcome?: Pick<RunDocuments, "summary" | "manifest"> & Partial<Pick<RunDocuments, "envelope">>,
): Promise<void> {
  return store.transact(getRunLockName(ref.runId), async (db) => {
    const gradeColumns = outcome && getGradeColumns(outcome.summary);
    const clearedStopColumns = state === "finished" && { stop_cause: null, stop_reason: null };
    const isUpdated = await updateRunRow(db, ref, {
      state,
      paused: null,
      ended_at: getStoreTime(),
      ...gradeColumns,
      ...clearedStopColumns,
    });
    if (!isUpdated || !outcome) return;
    await upsertRunDocuments(db, ref.runId, { ...outcome, labels: buildSummaryLabels(outcome.summary) });
    await saveAuditFailures(db, (await selectRunRow(db, ref.runId)) as RunRow, outcome.summary);
  });
}

export interface RunFilter {
  /** Its attack runs are included only with `includesAttacks`. */
  name?: string;
  includesAttacks?: boolean;
  team?: string;
  state?: RunRow["state"] | "underway";
  /** Only runs older than this one. */
  before?: Pick<RunRow, "created_at" | "id">;
  limit: number;
}

/** Newest first. */
export function listRuns(
  store: Store,
  { name, includesAttacks, team, state, before, limit }: RunFilter,
): Promise<RunRow[]> {
  return store.query((db) => {
    let runs = db.selectFrom("runs").selectAll().orderBy("created_at", "desc").orderBy("id", "desc").limit(limit);
    if (name !== undefined)
      runs = runs.where("name", "in", includesAttacks ? [name, ATTACK_RUN_NAME_PREFIX + name] : [name]);
    if (team !== undefined) runs = runs.where("team", "=", team);
    if (state) runs = runs.where("state", "in", state === "underway" ? ACTIVE_STATES : [state]);
    if (before) {
      runs = runs.where((row) => row(row.refTuple("created_at", "id"), "<", row.tuple(before.created_at, before.id)));
    }
    return runs.execute();
  });
}

export const selectUsage = (db: Db, runId: string): Promise<Usage[]> =>
  db
    .selectFrom("run_usage")
    .select(["endpoint", "role", "calls", "throttled", "input_tokens", "output_tokens", "cost", ...CACHE_COLUMNS])
    .where("run_id", "=", runId)
    .orderBy("role")
    .orderBy("endpoint")
    .execute()
    .then((rows) => rows.map(omitUnusedCache));

export const listUsage = (store: Store, runId: string): Promise<Usage[]> => store.query((db) => selectUsage(db, runId));

/** The number of running, unpaused runs that have called each of `endpoints`. */
export async function countRunsByEndpoint(store: Store, endpoints: string[]): Promise<Map<string, number>> {
  if (endpoints.length === 0) return new Map();
  const rows = await store.query((db) =>
    db
      .selectFrom("runs")
      .innerJoin("run_usage", "run_usage.run_id", "runs.id")
      .select((row) => ["endpoint", row.fn.count("runs.id").distinct().as("runs")])
      .where("state", "=", "running")
      .where("paused", "is", null)
      .where("endpoint", "in", endpoints)
      .groupBy("endpoint")
      .execute(),
  );
  return new Map(rows.map(({ endpoint, runs }) => [endpoint, Number(runs)]));
}
