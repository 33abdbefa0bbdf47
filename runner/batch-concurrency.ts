import { sumBy } from "../engine/collections.ts";
import { getMaxConcurrency } from "../engine/concurrency.ts";
import type { Plan } from "../engine/plan/plan.ts";
import { BATCH_SIZE } from "../store/probes.ts";
import { countRunsByEndpoint } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { type EndpointClients, listClients } from "./endpoint-clients.ts";

/** Most active probes are queued between stages, and a batch lasts as long as its slowest probe. */
const PROBES_PER_SLOT = 4;
const CONCURRENT_BATCHES = { min: 4, max: 500 };
const CACHE_TTL_MS = 2000;

/** How many batches keep `slotCount` endpoint slots busy. */
export function computeBatchCount(slotCount: number, batchSize = BATCH_SIZE): number {
  const batchCount = Math.ceil((slotCount * PROBES_PER_SLOT) / batchSize);
  return Math.min(CONCURRENT_BATCHES.max, Math.max(CONCURRENT_BATCHES.min, batchCount));
}

async function computeMaxConcurrentBatches(
  store: Store,
  clients: EndpointClients,
  batchSize?: number,
): Promise<number> {
  const endpoints = listClients(clients).map(({ state }) => state.endpoint);
  // Only a name from the config identifies the same endpoint in another run.
  const configuredNames = endpoints.filter(({ id, name }) => id === name).map(({ name }) => name);
  const runCounts = await countRunsByEndpoint(store, configuredNames);
  return computeBatchCount(
    sumBy(endpoints, (endpoint) => getMaxConcurrency(endpoint) / (runCounts.get(endpoint.name) ?? 1)),
    batchSize,
  );
}

/** How many batches keep the run's share of its endpoints busy. More would only queue and send heartbeats. */
export function createBatchConcurrencyGetter(
  store: Store,
  clients: EndpointClients,
  getPlan: () => Promise<Plan | null>,
): () => Promise<number> {
  let cached = { batchCount: 0, expiresAtMs: 0 };
  return async () => {
    if (performance.now() >= cached.expiresAtMs)
      cached = {
        batchCount: await computeMaxConcurrentBatches(store, clients, (await getPlan())?.batch_size),
        expiresAtMs: performance.now() + CACHE_TTL_MS,
      };
    return cached.batchCount;
  };
}
