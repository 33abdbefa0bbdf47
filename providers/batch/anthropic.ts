import type { MessageBatch, MessageBatchIndividualResponse } from "@anthropic-ai/sdk/resources/messages/batches";
import { sumBy } from "../../engine/collections.ts";
import type { Endpoint } from "../../engine/endpoint.ts";
import { joinUrl } from "../urls.ts";
import { type BatchTransport, createBatchHttpClient, MAX_CLOCK_SKEW_MS, parseJsonLines } from "./http-client.ts";
import { type BatchProtocol, getCustomId } from "./types.ts";

const BATCHES_PATH = "/v1/messages/batches";

const getBatchPath = (providerId: string): string => `${BATCHES_PATH}/${encodeURIComponent(providerId)}`;
const countRequests = ({ request_counts }: MessageBatch): number =>
  sumBy(Object.values(request_counts ?? {}), (count) => count);

export function createAnthropicBatchProtocol({ url = "" }: Endpoint, transport: BatchTransport): BatchProtocol {
  const client = createBatchHttpClient(transport, (path) => joinUrl(url, path, /\/v1(\/messages)?$/));

  /** Ignores the batch's `results_url`, since the key may go only to the configured URL. */
  async function getResults(providerId: string): Promise<MessageBatchIndividualResponse[] | null> {
    const text = await client.requestText(`${getBatchPath(providerId)}/results`);
    return text === null ? null : parseJsonLines(text);
  }

  return {
    async submit(intent, bodies, beforeCreate) {
      const requests = bodies.map((params, index) => ({ custom_id: getCustomId(intent.id, index), params }));
      const body = JSON.stringify({ requests });
      await beforeCreate();
      return client.createObject(BATCHES_PATH, body);
    },
    // A batch has no metadata. Its size and age make it a candidate, and only the ids in its results identify it.
    async find(intent, knownIds) {
      const batches = await client.listSince<MessageBatch>(intent, {
        path: BATCHES_PATH,
        cursorParameter: "after_id",
        getCreatedAtMs: ({ created_at }) => Date.parse(created_at),
      });
      const candidates = batches.filter(
        (batch) =>
          !knownIds.has(batch.id) &&
          countRequests(batch) === intent.requestCount &&
          Date.parse(batch.created_at) <= intent.attemptedAtMs + MAX_CLOCK_SKEW_MS,
      );
      const endedCandidates = candidates.filter(({ processing_status }) => processing_status === "ended");
      for (const { id } of endedCandidates)
        if ((await getResults(id))?.some(({ custom_id }) => custom_id === getCustomId(intent.id, 0)))
          return { status: "found", providerId: id };
      return { status: endedCandidates.length < candidates.length ? "undetermined" : "absent" };
    },
    async getStatus(providerId) {
      const batch = await client.getObject<MessageBatch>(getBatchPath(providerId));
      if (batch && batch.processing_status !== "ended") return { status: "running" };
      const results = batch && (await getResults(providerId));
      if (!results) return { status: "lost" };
      const entries = results.flatMap(({ custom_id, result }) =>
        result?.type === "succeeded" ? [[custom_id, result.message] as const] : [],
      );
      return { status: "ended", responses: new Map(entries) };
    },
    async cancel(providerId) {
      await client.requestText(`${getBatchPath(providerId)}/cancel`, { method: "POST" });
    },
    async deleteData(_intent, providerId) {
      if (providerId) await client.requestText(getBatchPath(providerId), { method: "DELETE" });
    },
  };
}
