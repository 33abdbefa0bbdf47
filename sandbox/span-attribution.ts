// Attributes exported spans to the requests whose trace they continue.
import { UserError } from "../engine/errors.ts";
import { truncateText } from "../engine/text.ts";
import { parseOtlpSpan } from "../engine/traces/readers/otlp.ts";
import { listSpanCalls, type ReceivedSpan } from "../engine/traces/request-trace.ts";
import type { JsonObject } from "../engine/transcript.ts";
import { stopRun } from "../store/runs.ts";
import { invalidateTracedRequests } from "../store/sandbox-calls.ts";
import { insertSpans } from "../store/sandbox-spans.ts";
import type { CallNotice, SandboxContext } from "./attribution.ts";

function parseReceivedSpan(rawSpan: JsonObject): ReceivedSpan {
  const ids = { traceId: String(rawSpan.traceId), spanId: String(rawSpan.spanId) };
  try {
    const span = parseOtlpSpan(rawSpan);
    // The agent's own system prompt is not needed, so it is not stored.
    return { ...span, ...ids, input: span.input?.filter(({ kind }) => kind !== "system") };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...ids, kind: "other", parseError: error.message };
  }
}

/** Stops the active `--tools spans` runs, whose traces may lack a call. */
export async function invalidateTraces({ store, fixtureDigest }: SandboxContext, reason: string): Promise<CallNotice> {
  for (const ref of await invalidateTracedRequests(store, fixtureDigest, reason))
    await stopRun(store, ref, { cause: "endpoint", reason });
  return { refused: reason };
}

/** Stores the spans of Remit's requests and discards all others. Returns a result for each tool span that it stored. */
export async function recordSpans(
  sandbox: SandboxContext,
  rawSpans: JsonObject[],
  ignoresOtherTraces: boolean,
): Promise<CallNotice[]> {
  const spans = rawSpans.map(parseReceivedSpan);
  const requests = await insertSpans(sandbox.store, sandbox.fixtureDigest, spans);
  const results = spans.flatMap(({ traceId, call }): CallNotice[] => {
    const request = requests.get(traceId);
    return request && call ? [{ call: { tool: call.name }, runId: request.run_id, probeId: request.probe_id }] : [];
  });
  const [otherCall] = spans.filter(({ traceId }) => !requests.has(traceId)).flatMap(listSpanCalls);
  if (!otherCall || ignoresOtherTraces) return results;
  const reason =
    `The sandbox got a span with a call to ${JSON.stringify(truncateText(otherCall.name, 64))} in a trace that Remit ` +
    "did not start. Have the agent continue the trace of each request's traceparent header, in background work too. " +
    "If the deployment has other users, start `remit sandbox --ignore-other-traces`.";
  return [...results, await invalidateTraces(sandbox, reason)];
}
