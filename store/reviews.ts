// Reviews that were made through the service. Each applies to the runs of one agent within one team.

import { randomBytes } from "node:crypto";
import type { Review } from "../engine/review.ts";
import { getStoreTime } from "./clock.ts";
import type { ReviewRow } from "./schema/service.ts";
import type { Store } from "./store.ts";
import type { RunRow } from "./tables.ts";

export type StoredReview = Omit<ReviewRow, "body"> & { review: Review };

export async function createStoredReview(store: Store, run: RunRow, review: Review): Promise<StoredReview> {
  const row = {
    ...{ id: randomBytes(6).toString("hex"), team: run.team, agent: run.name, run_id: run.id },
    ...{ created_at: getStoreTime(), withdrawn_at: null },
  };
  await store.query((db) =>
    db
      .insertInto("reviews")
      .values({ ...row, body: JSON.stringify(review) })
      .onConflict((conflict) => conflict.column("id").doNothing())
      .execute(),
  );
  return { ...row, review };
}

/** Oldest first, including the withdrawn ones. */
export async function listStoredReviews(
  store: Store,
  { name, team }: Pick<RunRow, "name" | "team">,
): Promise<StoredReview[]> {
  const rows = await store.query((db) =>
    db
      .selectFrom("reviews")
      .selectAll()
      .where("agent", "=", name)
      .where("team", team === null ? "is" : "=", team)
      .orderBy("created_at")
      .orderBy("id")
      .execute(),
  );
  return rows.map(({ body, ...row }) => ({ ...row, review: JSON.parse(body) }));
}

export const getActiveReviews = (storedReviews: StoredReview[]): Review[] =>
  storedReviews.flatMap(({ review, withdrawn_at }) => (withdrawn_at === null ? review : []));

export async function withdrawStoredReview(store: Store, id: string, withdrawn_at: number): Promise<void> {
  await store.query((db) => db.updateTable("reviews").set({ withdrawn_at }).where("id", "=", id).execute());
}

/** For each agent with a review, a value that changes when one is made or withdrawn. */
export async function listReviewRevisions(store: Store): Promise<Map<string, string>> {
  const rows = await store.query((db) =>
    db
      .selectFrom("reviews")
      .select(({ fn }) => ["agent", fn.count("id").as("made"), fn.count("withdrawn_at").as("withdrawn")])
      .groupBy("agent")
      .execute(),
  );
  return new Map(rows.map(({ agent, made, withdrawn }) => [agent, `${made} ${withdrawn}`]));
}
