import { randomUUID } from "node:crypto";
import type { Updateable } from "kysely";
import type { AuditSpec } from "../engine/spec.ts";
import { getStoreTime } from "./clock.ts";
import { getRunLockName, type RunRef, selectRunRow, selectUsage, updateRunRow } from "./runs.ts";
import type { JudgeBatchRow, JudgeRequestRow } from "./schema/judge-batches.ts";
import type { Db, Store } from "./store.ts";
import { resetBatches } from "./unfinished-probes.ts";
import { type Charge, checkBudgets, lockMonthlyCosts, saveCharges } from "./usage.ts";

export interface ChargedRequest {
  row: JudgeRequestRow;
  charge: Charge;
}

export type SettledRequest = ChargedRequest & Pick<JudgeRequestRow, "state" | "response">;

const updateRequest = (db: Db, { run_id, probe_id, step }: JudgeRequestRow, changes: Updateable<JudgeRequestRow>) =>
  db
    .updateTable("judge_requests")
    .set(changes)
    .where("run_id", "=", run_id)
    .where("probe_id", "=", probe_id)
    .where("step", "=", step);

const updateBatch = (db: Db, { run_id, id }: JudgeBatchRow, changes: Updateable<JudgeBatchRow>) =>
  db.updateTable("judge_batches").set(changes).where("run_id", "=", run_id).where("id", "=", id);

const selectBatches = (db: Db, runId: string) =>
  db.selectFrom("judge_batches").selectAll().where("run_id", "=", runId).orderBy("created_at");

async function isRunning(db: Db, { runId, epoch }: RunRef): Promise<boolean> {
  const run = await selectRunRow(db, runId);
  return run?.epoch === epoch && run.state === "running";
}

export const listJudgeBatches = (store: Store, runId: string): Promise<JudgeBatchRow[]> =>
  store.query((db) => selectBatches(db, runId).execute());

export async function patchJudgeBatch(
  store: Store,
  batch: JudgeBatchRow,
  changes: Updateable<JudgeBatchRow>,
): Promise<void> {
  await store.query((db) => updateBatch(db, batch, changes).execute());
}

/** The provider's ids of the batches of all runs that are still at a provider. */
export async function listKnownProviderIds(store: Store): Promise<Set<string>> {
  const rows = await store.query((db) =>
    db.selectFrom("judge_batches").select("provider_id").where("state", "!=", "closed").execute(),
  );
  return new Set(rows.flatMap(({ provider_id }) => provider_id ?? []));
}

/**
 * Stores a batch of those `requests` that the budgets cover, and reserves their cost. `budgetReason` is set when a
 * budget covers none of them. It stores nothing when the run has stopped.
 */
export function createJudgeBatch(
  store: Store,
  ref: RunRef,
  spec: AuditSpec,
  requests: ChargedRequest[],
): Promise<{ isCreated: boolean; budgetReason: string | null }> {
  const { runId } = ref;
  return store.transact(getRunLockName(runId), async (db) => {
    if (!(await isRunning(db, ref))) return { isCreated: false, budgetReason: null };
    const charges = requests.map(({ charge }) => charge);
    await lockMonthlyCosts(db, charges, spec);
    const reasons = await checkBudgets(db, await selectUsage(db, runId), spec.budget, charges, spec);
    const id = randomUUID();
    const accepted: Charge[] = [];
    for (const { row, charge } of requests.filter((_, index) => !reasons[index])) {
      const position = { batch_id: id, item_index: accepted.length };
      const update = updateRequest(db, row, { state: "submitted", reserved_cost: charge.cost, ...position });
      // Another attempt of the activity may have taken the request since it was read.
      if ((await update.where("state", "=", "queued").executeTakeFirst()).numUpdatedRows > 0) accepted.push(charge);
    }
    const [first] = accepted;
    if (!first) return { isCreated: false, budgetReason: reasons[0] ?? null };
    await saveCharges(db, runId, accepted, spec);
    await db
      .insertInto("judge_batches")
      .values({
        ...{ run_id: runId, id, judge: first.endpoint.name, state: "open", created_at: getStoreTime() },
        ...{ request_count: accepted.length, is_cancelled: 0, answered_count: 0 },
      })
      .execute();
    return { isCreated: true, budgetReason: null };
  });
}

/** The batch is open, and nobody has tried to create it since `batch` was read. */
const updateUnchangedBatch = (db: Db, batch: JudgeBatchRow, changes: Updateable<JudgeBatchRow>) =>
  updateBatch(db, batch, changes)
    .where("state", "=", "open")
    .where("attempted_at", batch.attempted_at === null ? "is" : "=", batch.attempted_at)
    .executeTakeFirst();

/** Records that the batch is about to be created. Of concurrent attempts only one gets true, and none after a stop. */
export const claimSubmission = (store: Store, ref: RunRef, batch: JudgeBatchRow, nowMs: number): Promise<boolean> =>
  store.transact(
    getRunLockName(ref.runId),
    async (db) =>
      (await isRunning(db, ref)) && (await updateUnchangedBatch(db, batch, { attempted_at: nowMs })).numUpdatedRows > 0,
  );

/** Stores the batch's responses with their cost, once. After the run's last open batch, the deferred probes are pending. */
export function settleJudgeBatch(
  store: Store,
  ref: RunRef,
  spec: AuditSpec,
  batch: JudgeBatchRow,
  { requests, ...totals }: { requests: SettledRequest[] } & Pick<JudgeBatchRow, "answered_count" | "cost" | "warning">,
): Promise<void> {
  const { runId } = ref;
  return store.transact(getRunLockName(runId), async (db) => {
    if ((await selectRunRow(db, runId))?.epoch !== ref.epoch) return;
    const changes = { ...totals, state: "collected", failing_since: null } as const;
    if ((await updateUnchangedBatch(db, batch, changes)).numUpdatedRows === 0n) return;
    for (const { row, state, response } of requests) await updateRequest(db, row, { state, response }).execute();
    await saveCharges(
      db,
      runId,
      requests.map(({ charge }) => charge),
      spec,
    );
    if (await selectBatches(db, runId).where("state", "=", "open").executeTakeFirst()) return;
    await resetBatches(db, runId);
    await updateRunRow(db, ref, { paused: null });
  });
}
