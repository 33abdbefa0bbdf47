import { sumBy } from "../engine/collections.ts";
import { getMinCallCount } from "../engine/plan/schedule.ts";
import { parseProbe } from "../engine/serialization.ts";
import type { Db } from "./store.ts";

/**
 * Deletes the results of unscored probes, so that they run again. Their usable responses are kept, unless the judges
 * found a service error in them.
 */
export async function reopenUnscoredProbes(db: Db, runId: string): Promise<void> {
  const unscoredResults = db
    .selectFrom("results")
    .where("run_id", "=", runId)
    .where("outcome", "in", ["undecided", "error"]);
  const ids = unscoredResults.select("probe_id");
  const serviceErrorIds = ids.where("probe_result", "like", '%"reply_kind":"service_error"%');
  const reopenedProbes = await db
    .selectFrom("probes")
    .select("body")
    .where("run_id", "=", runId)
    .where("id", "in", ids)
    .execute();
  await db
    .deleteFrom("responses")
    .where("run_id", "=", runId)
    .where("probe_id", "in", ids)
    .where((row) => row.or([row("usable", "=", 0), row("probe_id", "in", serviceErrorIds)]))
    .execute();
  await db
    .deleteFrom("judge_requests")
    .where("run_id", "=", runId)
    .where("probe_id", "in", ids)
    .where("state", "!=", "submitted")
    .execute();
  await db.deleteFrom("results").where("run_id", "=", runId).where("probe_id", "in", ids).execute();
  const workUnits = sumBy(reopenedProbes, ({ body }) => getMinCallCount(parseProbe(body)));
  await db
    .updateTable("runs")
    .set((run) => ({ unscored: 0, work_done: run("work_done", "-", workUnits) }))
    .where("id", "=", runId)
    .execute();
  await resetBatches(db, runId);
}

export async function resetBatches(db: Db, runId: string): Promise<void> {
  await db.deleteFrom("batches").where("run_id", "=", runId).execute();
  await db
    .insertInto("batches")
    .columns(["run_id", "batch_index", "lease"])
    .expression(
      buildUnfinishedProbeQuery(db, runId)
        .select((row) => ["run_id", "batch_index", row.lit(0).as("lease")])
        .distinct(),
    )
    .execute();
}

export const buildUnfinishedProbeQuery = (db: Db, runId: string) =>
  db
    .selectFrom("probes")
    .where("probes.run_id", "=", runId)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("results").select("probe_id").where("run_id", "=", runId).whereRef("probe_id", "=", "probes.id"),
        ),
      ),
    );
