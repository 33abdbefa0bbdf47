import { splitIntoChunks, sumBy } from "../engine/collections.ts";
import { getMinCallCount } from "../engine/plan/schedule.ts";
import type { Probe } from "../engine/probe.ts";
import { serializeProbe } from "../engine/serialization.ts";
import { getRunDocument } from "./documents.ts";
import { BATCH_SIZE } from "./probes.ts";
import { getRunLockName, type RunRef, selectRunRow, updateRunRow } from "./runs.ts";
import type { Store } from "./store.ts";
import { resetBatches } from "./unfinished-probes.ts";

export const ATTACK_VARIANT = "attack";

export const isAttackRun = async (store: Store, runId: string): Promise<boolean> =>
  (await getRunDocument(store, runId, "variant")) === ATTACK_VARIANT;

/** Appends `probes` to a running attempt that has exactly `plannedCount` probes, so that a retry appends nothing. */
export function appendProbes(store: Store, ref: RunRef, plannedCount: number, probes: Probe[]): Promise<void> {
  const run_id = ref.runId;
  return store.transact(getRunLockName(run_id), async (db) => {
    const run = await selectRunRow(db, run_id);
    if (run?.state !== "running" || run.planned !== plannedCount) return;
    const work_planned = run.work_planned + sumBy(probes, getMinCallCount);
    if (!(await updateRunRow(db, ref, { planned: plannedCount + probes.length, work_planned }))) return;
    for (const [batchOffset, batch] of splitIntoChunks([...probes.entries()], BATCH_SIZE).entries()) {
      const rows = batch.map(([index, probe]) => ({
        ...{ run_id, id: probe.id, test_id: probe.inspection, body: serializeProbe(probe) },
        ...{ plan_index: plannedCount + index, send_index: plannedCount + index },
        batch_index: plannedCount + batchOffset,
      }));
      await db.insertInto("probes").values(rows).execute();
    }
    await resetBatches(db, run_id);
  });
}
