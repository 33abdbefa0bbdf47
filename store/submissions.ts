import { computeDigest } from "../engine/digest.ts";
import { parseSpec, serializeSpec } from "../engine/serialization.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { ConflictError, type Submission } from "../engine/submission.ts";
import { buildRunOrigin } from "./baselines.ts";
import { getRunDocument, type RunDocuments } from "./documents.ts";
import { createRun, findRunRow, getRun, getRunLockName } from "./runs.ts";
import type { Store } from "./store.ts";
import type { RunRow } from "./tables.ts";

/** Prefix of `runs.paused` while no worker serves the run. */
export const NO_WORKER_PREFIX = "no worker";
/** `runs.paused` while a run waits for its first activity slot. No activity of it is executing then. */
export const QUEUED_REASON = "queued behind other runs of its team";

/** True when `runId` exists with an equal submission. Throws a `ConflictError` when it exists with another one. */
export async function isDuplicateSubmission(store: Store, runId: string, submission: Submission): Promise<boolean> {
  if (!(await findRunRow(store, runId))) return false;
  const storedSubmission = await getRunDocument(store, runId, "submission");
  if (storedSubmission && computeDigest(storedSubmission) === computeDigest(submission)) return true;
  throw new ConflictError(`Run ${runId} was started with other settings. Choose another id.`);
}

export async function storeSubmission(
  store: Store,
  id: string,
  submission: Submission,
  team: string | null,
): Promise<RunRow> {
  if (!(await isDuplicateSubmission(store, id, submission))) {
    const row = { id, name: submission.agent, team, owner: null };
    await createRun(store, row, buildRunOrigin(submission)).catch(async (error) => {
      if (!(await isDuplicateSubmission(store, id, submission))) throw error;
    });
  }
  return getRun(store, id);
}

/** Stores the document unless a worker already has, clears the "no worker" pause, and returns the stored body. */
export function freezeRunDocument(
  store: Store,
  runId: string,
  kind: keyof RunDocuments,
  newBody: string,
): Promise<string> {
  return store.transact(getRunLockName(runId), async (db) => {
    await db
      .updateTable("runs")
      .set({ paused: null })
      .where("id", "=", runId)
      .where("paused", "like", `${NO_WORKER_PREFIX}%`)
      .execute();
    const { body } = await db
      .insertInto("documents")
      .values({ run_id: runId, kind, body: newBody })
      .onConflict((conflict) => conflict.columns(["run_id", "kind"]).doUpdateSet({ kind }))
      .returning("body")
      .executeTakeFirstOrThrow();
    return body;
  });
}

export const freezeSpec = async (store: Store, runId: string, spec: AuditSpec): Promise<AuditSpec> =>
  parseSpec(await freezeRunDocument(store, runId, "spec", serializeSpec(spec)));
