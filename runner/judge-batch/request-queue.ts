import type { ModelResponse } from "../../calls/chat-call.ts";
import { type CacheKey, serializeCacheKey } from "../../engine/cache-key.ts";
import type { Endpoint } from "../../engine/endpoint.ts";
import { hasBatchApi } from "../../providers/batch/support.ts";
import type { ChatRequest } from "../../providers/types.ts";
import { listJudgeRequestStatuses, type NewJudgeRequest, queueJudgeRequests } from "../../store/judge-requests.ts";
import type { Store } from "../../store/store.ts";

/** The probe has no result yet. It runs again, from its stored responses, when the judges' batches have ended. */
class ProbeDeferredError extends Error {
  override name = "ProbeDeferredError";
}

export function ignoreDeferral(error: unknown): undefined {
  if (!(error instanceof ProbeDeferredError)) throw error;
}

/** The judge calls of one batch of probes, with `--judge-batch`. */
export interface JudgeRequestQueue {
  /** The response from a batch, or null if the judge is to be asked directly. Otherwise throws `ProbeDeferredError`. */
  getResponse(probeId: string, judge: Endpoint, key: CacheKey, request: ChatRequest): ModelResponse | null;
  /** Stores the calls that `getResponse` deferred. */
  save(): Promise<void>;
}

export async function loadJudgeRequestQueue(
  store: Store,
  runId: string,
  probeIds: string[],
): Promise<JudgeRequestQueue> {
  const rowsByProbe = Map.groupBy(await listJudgeRequestStatuses(store, runId, probeIds), (row) => row.probe_id);
  const newRequests: NewJudgeRequest[] = [];
  return {
    getResponse(probeId, judge, key, request) {
      const step = serializeCacheKey(key);
      const rows = rowsByProbe.get(probeId) ?? [];
      const row = rows.find((item) => item.step === step);
      if (row?.state === "ended") return row.response === null ? null : JSON.parse(row.response);
      if (!row) {
        // A probe waits for one round of batches, so its tie-breaks and second reads are direct.
        if (!hasBatchApi(judge) || rows.some(({ state }) => state === "ended")) return null;
        newRequests.push({ probe_id: probeId, step, judge: judge.name, request: JSON.stringify(request) });
      }
      throw new ProbeDeferredError(`Probe ${probeId} waits for a batch of judge ${judge.name}.`);
    },
    save: () => queueJudgeRequests(store, runId, newRequests),
  };
}
