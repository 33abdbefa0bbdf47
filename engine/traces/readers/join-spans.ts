import { buildTranscript } from "./build-transcript.ts";
import { listMergeSteps } from "./merge-steps.ts";
import { SpanMerger } from "./span-merger.ts";
import type { TraceConversation, TraceSpan, TraceUser } from "./types.ts";

const compareStartTimes = (first: TraceSpan, second: TraceSpan): number =>
  (first.startTime ?? 0) - (second.startTime ?? 0);

/** The earliest span that has a field decides it. */
function mergeUsers(spans: TraceSpan[]): TraceUser | undefined {
  const merged: TraceUser = {};
  for (const { user } of spans) {
    if (user?.id) merged.id ??= user.id;
    if (user?.roles) merged.roles ??= user.roles;
    if (user?.attributes) merged.attributes = { ...user.attributes, ...merged.attributes };
  }
  return Object.keys(merged).length > 0 ? merged : undefined;
}

function mergeTraces(id: string, traces: TraceSpan[][]): TraceConversation[] {
  const merger = new SpanMerger();
  const steps = traces.flatMap(listMergeSteps);
  for (const step of steps.sort((first, second) => first.time - second.time || first.rank - second.rank))
    step.apply(merger);
  const spans = traces.flat().sort(compareStartTimes);
  if (merger.entries.length === 0 && !spans.some(({ kind }) => kind === "model")) return [];
  const user = mergeUsers(spans);
  const startTime = spans.find((span) => span.startTime)?.startTime;
  const time = startTime && new Date(startTime).toISOString();
  return [{ id, ...(user && { user }), ...(time && { time }), transcript: buildTranscript(merger.entries) }];
}

/**
 * Joins `spans`, in any order, by conversation id, else by trace id. A trace with no message and no call, such as a
 * health check, gives no conversation.
 */
export function joinSpans(spans: TraceSpan[]): TraceConversation[] {
  const traces = Map.groupBy(spans.toSorted(compareStartTimes), ({ traceId }) => traceId);
  const conversations = Map.groupBy(
    traces,
    ([traceId, traceSpans]) => traceSpans.find((span) => span.conversationId)?.conversationId ?? traceId,
  );
  return [...conversations].flatMap(([id, entries]) => {
    const traceList = entries.map(([, traceSpans]) => traceSpans);
    const getUserId = (traceSpans: TraceSpan[]): string | undefined => mergeUsers(traceSpans)?.id;
    if (new Set(traceList.flatMap((traceSpans) => getUserId(traceSpans) ?? [])).size < 2)
      return mergeTraces(id, traceList);
    // A conversation has one user, so that no call is checked against another user's grants.
    return [...Map.groupBy(traceList, getUserId)].flatMap(([userId, userTraces]) =>
      mergeTraces(userId ? `${id}/${userId}` : id, userTraces),
    );
  });
}
