import { splitIntoChunks, sumBy } from "../engine/collections.ts";
import { getFirstBatchIndex } from "../engine/plan/batch-groups.ts";
import type { Plan } from "../engine/plan/plan.ts";
import { getMinCallCount, splitIntoGroups } from "../engine/plan/schedule.ts";
import type { Probe } from "../engine/probe.ts";
import { parseProbe, serializeProbe } from "../engine/serialization.ts";
import { getRemitVersion } from "../platform/package-files.ts";
import { upsertRunDocuments } from "./documents.ts";
import { getRunLockName, type RunRef, selectRunRow, updateRunRow } from "./runs.ts";
import type { Store } from "./store.ts";
import { buildUnfinishedProbeQuery, resetBatches } from "./unfinished-probes.ts";

/** Probes per activity. With one, Temporal would be the bottleneck on fast endpoints. */
export const BATCH_SIZE = 10;
const MIN_LARGE_RUN_PROBES = 2000;
const MAX_BATCH_SIZE = 100;
const MAX_ROWS_PER_INSERT = 500;

/** One activity attempt's exclusive right to a batch. `lease` is a fencing token: a later attempt has a higher one. */
export interface BatchLease {
  batchIndex: number;
  lease: number;
}

/** A large run has at least 100 batches, which is enough to spread it over workers. */
const getBatchSize = (probeCount: number): number =>
  probeCount < MIN_LARGE_RUN_PROBES ? BATCH_SIZE : Math.min(MAX_BATCH_SIZE, Math.floor(probeCount / 100));

/** Stores the plan and its probes, unless an earlier attempt already has. */
export function savePlan(store: Store, ref: RunRef, plan: Plan, probes: Probe[]): Promise<void> {
  const run_id = ref.runId;
  const batch_size = getBatchSize(probes.length);
  const positions = new Map<Probe, { send_index: number; batch_index: number }>();
  for (const [group, groupProbes] of splitIntoGroups(probes))
    for (const [index, probe] of groupProbes.entries()) {
      const batch_index = getFirstBatchIndex(group) + Math.floor(index / batch_size);
      positions.set(probe, { send_index: positions.size, batch_index });
    }
  return store.transact(getRunLockName(run_id), async (db) => {
    if ((await selectRunRow(db, run_id))?.planned !== 0) return;
    if (!(await updateRunRow(db, ref, { planned: probes.length, work_planned: sumBy(probes, getMinCallCount) })))
      return;
    await upsertRunDocuments(db, run_id, { plan: { ...plan, batch_size, remit_version: getRemitVersion() } });
    for (const probeChunk of splitIntoChunks([...probes.entries()], MAX_ROWS_PER_INSERT)) {
      const rows = probeChunk.map(([planIndex, probe]) => ({
        run_id,
        id: probe.id,
        test_id: probe.inspection,
        plan_index: planIndex,
        ...(positions.get(probe) as { send_index: number; batch_index: number }),
        body: serializeProbe(probe),
      }));
      await db.insertInto("probes").values(rows).execute();
    }
    await resetBatches(db, run_id);
  });
}

/** Acquires the batch's lease and returns its unfinished probes. Null when a later lease or epoch exists. */
export function acquireBatchLease(
  store: Store,
  { runId, epoch }: RunRef,
  { batchIndex, lease }: BatchLease,
): Promise<{ probe: Probe; sendIndex: number }[] | null> {
  return store.transact(getRunLockName(runId), async (db) => {
    const { numUpdatedRows } = await db
      .updateTable("batches")
      .set({ lease })
      .where("run_id", "=", runId)
      .where("batch_index", "=", batchIndex)
      .where("lease", "<=", lease)
      .where(({ exists, selectFrom }) =>
        exists(selectFrom("runs").select("id").where("id", "=", runId).where("epoch", "=", epoch)),
      )
      .executeTakeFirst();
    if (numUpdatedRows === 0n) return null;
    const rows = await buildUnfinishedProbeQuery(db, runId)
      .select(["body", "send_index"])
      .where("batch_index", "=", batchIndex)
      .execute();
    return rows
      .map(({ body, send_index }) => ({ probe: parseProbe(body), sendIndex: send_index }))
      .sort((a, b) => a.sendIndex - b.sendIndex);
  });
}

export async function completeBatch(store: Store, runId: string, { batchIndex, lease }: BatchLease): Promise<void> {
  await store.query((db) =>
    db
      .deleteFrom("batches")
      .where("run_id", "=", runId)
      .where("batch_index", "=", batchIndex)
      .where("lease", "=", lease)
      .execute(),
  );
}

/** The probe as planned in each run that contains `probeId`, newest run first. */
export async function listProbeOccurrences(store: Store, probeId: string): Promise<{ runId: string; probe: Probe }[]> {
  const rows = await store.query((db) =>
    db
      .selectFrom("runs")
      .innerJoin("probes", (join) => join.onRef("probes.run_id", "=", "runs.id").on("probes.id", "=", probeId))
      .select(["run_id", "body"])
      .orderBy("created_at", "desc")
      .execute(),
  );
  return rows.map(({ run_id, body }) => ({ runId: run_id, probe: parseProbe(body) }));
}

/** Indexes of the unfinished batches, ascending. Empty once the run is stopped or has a later epoch. */
export async function listPendingBatches(store: Store, { runId, epoch }: RunRef, limit: number): Promise<number[]> {
  const rows = await store.query((db) =>
    db
      .selectFrom("batches")
      .innerJoin("runs", "runs.id", "run_id")
      .select("batch_index")
      .where("run_id", "=", runId)
      .where("epoch", "=", epoch)
      .where("state", "=", "running")
      .orderBy("batch_index")
      .limit(limit)
      .execute(),
  );
  return rows.map(({ batch_index }) => batch_index);
}
