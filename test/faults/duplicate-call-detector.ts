import { countMatching, sumBy } from "../../engine/collections.ts";

const toReplyKey = ({ probe_id, step }) => `${probe_id} ${step}`;

/**
 * The keys of the replies that each request gets, read from a run whose replies were stamped. Conversations that open
 * with the same message share their first request.
 */
export function indexRepliesByRequest(rows) {
  const rowsByRequest = Map.groupBy(rows, ({ body }) => JSON.parse(body).model);
  if (rowsByRequest.size < rows.length * 0.75)
    throw new Error(
      `${rows.length} replies answer only ${rowsByRequest.size} distinct requests. Select other inspections.`,
    );
  return new Map([...rowsByRequest].map(([request, group]) => [request, group.map(toReplyKey)]));
}

/** Records one audit's calls. A call is a duplicate if the store was seen to hold every reply to its request. */
export function createDuplicateCallDetector(endpoints, repliesByRequest, listStoredReplies) {
  const storedKeys = new Set();
  const unansweredCounts = new Map([...repliesByRequest].map(([request, keys]) => [request, keys.length]));
  const calls = [];
  const onCall = (call) => {
    const unansweredCount = call.faultName ? undefined : unansweredCounts.get(call.request);
    calls.push({
      ...call,
      timestampMs: Date.now(),
      isDuplicate: repliesByRequest.get(call.request)?.every((key) => storedKeys.has(key)) ?? false,
      repeat: unansweredCount === 0,
    });
    if (unansweredCount > 0) unansweredCounts.set(call.request, unansweredCount - 1);
  };
  endpoints.on("call", onCall);
  return {
    calls,
    countUnanswered: () => sumBy([...unansweredCounts.values()], (count) => count),
    /** Every call but a throttled or unauthorized one may be billed. */
    countBilled: () => countMatching(calls, ({ faultName }) => !["401", "429"].includes(faultName)),
    async recordStoredReplies() {
      for (const row of await listStoredReplies()) storedKeys.add(toReplyKey(row));
    },
    close: () => endpoints.off("call", onCall),
  };
}
