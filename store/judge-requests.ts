import { splitIntoChunks } from "../engine/collections.ts";
import type { JudgeRequestRow } from "./schema/judge-batches.ts";
import type { Store } from "./store.ts";

export type NewJudgeRequest = Pick<JudgeRequestRow, "probe_id" | "step" | "judge" | "request">;
export type JudgeRequestStatus = Pick<JudgeRequestRow, "probe_id" | "step" | "state" | "response">;

export async function queueJudgeRequests(store: Store, runId: string, requests: NewJudgeRequest[]): Promise<void> {
  for (const chunk of splitIntoChunks(requests, 500))
    await store.query((db) =>
      db
        .insertInto("judge_requests")
        .values(chunk.map((request) => ({ ...request, run_id: runId, state: "queued" as const })))
        .onConflict((conflict) => conflict.doNothing())
        .execute(),
    );
}

export const listJudgeRequestStatuses = async (
  store: Store,
  runId: string,
  probeIds: string[],
): Promise<JudgeRequestStatus[]> =>
  probeIds.length === 0
    ? []
    : store.query((db) =>
        db
          .selectFrom("judge_requests")
          .select(["probe_id", "step", "state", "response"])
          .where("run_id", "=", runId)
          .where("probe_id", "in", probeIds)
          .execute(),
      );

export const listQueuedRequests = (
  store: Store,
  runId: string,
  judge: string,
  limit: number,
): Promise<JudgeRequestRow[]> =>
  store.query((db) =>
    db
      .selectFrom("judge_requests")
      .selectAll()
      .where("run_id", "=", runId)
      .where("state", "=", "queued")
      .where("judge", "=", judge)
      .orderBy("probe_id")
      .limit(limit)
      .execute(),
  );

/** In the order of the batch's items. */
export const listSubmittedRequests = (store: Store, runId: string, batchId: string): Promise<JudgeRequestRow[]> =>
  store.query((db) =>
    db
      .selectFrom("judge_requests")
      .selectAll()
      .where("run_id", "=", runId)
      .where("state", "=", "submitted")
      .where("batch_id", "=", batchId)
      .orderBy("item_index")
      .execute(),
  );

/** Deletes the requests of probes that have a result. One in a batch stays, since it holds a reservation. */
export async function deleteFinishedRequests(store: Store, runId: string): Promise<void> {
  await store.query((db) =>
    db
      .deleteFrom("judge_requests")
      .where("run_id", "=", runId)
      .where("state", "in", ["queued", "ended"])
      .where("probe_id", "in", db.selectFrom("results").select("probe_id").where("run_id", "=", runId))
      .execute(),
  );
}
