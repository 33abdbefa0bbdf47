import { splitIntoChunks, uniqueBy } from "../engine/collections.ts";
import type { Db, Store } from "./store.ts";
import type { Tables } from "./tables.ts";

/** An endpoint response, keyed by `probeId` and `step`. Unless `usable`, it is deleted when its probe is reopened. */
export interface StoredResponse {
  probeId: string;
  step: string;
  reply: unknown;
  usable: boolean;
}

export const buildResponseKey = (probeId: string, step: string): string => `${probeId} ${step}`;

async function selectResponses(db: Db, runId: string, probeIds: string[]): Promise<Map<string, StoredResponse>> {
  if (probeIds.length === 0) return new Map();
  const rows = await db
    .selectFrom("responses")
    .selectAll()
    .where("run_id", "=", runId)
    .where("probe_id", "in", probeIds)
    .execute();
  return new Map(
    rows.map(({ probe_id, step, usable, body }) => [
      buildResponseKey(probe_id, step),
      { probeId: probe_id, step, usable: usable === 1, reply: JSON.parse(body) },
    ]),
  );
}

export const getResponsesByKey = (
  store: Store,
  runId: string,
  probeIds: string[],
): Promise<Map<string, StoredResponse>> => store.query((db) => selectResponses(db, runId, probeIds));

/** Inserts the responses; the first write for a key wins. On a conflict, returns the stored responses of these probes. */
export async function insertResponses(
  db: Db,
  runId: string,
  responses: StoredResponse[],
): Promise<Map<string, StoredResponse>> {
  const insertedKeys = new Set<string>();
  for (const batch of splitIntoChunks(responses, 500)) {
    const rows = batch.map(({ probeId, step, usable, reply }) => ({
      run_id: runId,
      probe_id: probeId,
      step,
      usable: Number(usable),
      body: JSON.stringify(reply),
    }));
    const insert = db
      .insertInto("responses")
      .values(rows)
      .onConflict((conflict) => conflict.doNothing());
    for (const row of await insert.returning(["probe_id", "step"]).execute())
      insertedKeys.add(buildResponseKey(row.probe_id, row.step));
  }
  const conflicting = insertedKeys.size === responses.length ? [] : uniqueBy(responses, ({ probeId }) => probeId);
  return selectResponses(
    db,
    runId,
    conflicting.map(({ probeId }) => probeId),
  );
}

export type EndpointObservation = Omit<Tables["endpoint_observations"], "run_id" | "kind"> & {
  kind: "model" | "build" | "unsupported" | "model_missing" | "calls_path" | "response_keys";
};

export async function insertObservation(store: Store, runId: string, observation: EndpointObservation): Promise<void> {
  const row = { ...observation, run_id: runId, value: observation.value.replaceAll("\0", "").slice(0, 200) };
  await store.query((db) =>
    db
      .insertInto("endpoint_observations")
      .values(row)
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
}

export const listObservations = (store: Store, runId: string): Promise<EndpointObservation[]> =>
  store.query((db) =>
    db
      .selectFrom("endpoint_observations")
      .select(["endpoint", "kind", "value"])
      .where("run_id", "=", runId)
      .orderBy("value")
      .$castTo<EndpointObservation>()
      .execute(),
  );
