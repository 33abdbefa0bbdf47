// Reviews the spans that arrived after their reply was graded, and those of requests that gave no usable reply.

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { CheckOptions } from "../engine/checks/probe-calls.ts";
import { computeDigest } from "../engine/digest.ts";
import type { Fixture } from "../engine/fixture/model.ts";
import type { ToolSimulationContext } from "../engine/tool-simulation/context.ts";
import { findTreeGap, listTraceCalls } from "../engine/traces/request-trace.ts";
import type { ToolCall } from "../engine/transcript.ts";
import { getStoreTime } from "../store/clock.ts";
import { amendSandboxResults } from "../store/sandbox-review.ts";
import {
  listSpans,
  listUngradedRequests,
  markIncompleteRequests,
  replaceSandboxCalls,
} from "../store/sandbox-spans.ts";
import type { Store } from "../store/store.ts";
import { listLiveSandboxes, waitForHeartbeats } from "./heartbeat.ts";
import { createRequestGrader } from "./request-grader.ts";
import { getExportDelayMs } from "./span-client.ts";

const LATE_SPAN_ERROR =
  "Spans arrived after the reply was graded, and change its calls. If the agent calls tools after it has replied, " +
  "give `remit sandbox` a longer --linger.";
const STOPPED_SANDBOX_ERROR = "The sandbox stopped before the agent's last export. Start it again, and resume.";
/** When the sandbox has stopped, late spans may be lost for requests that were closed in the last 60,000 ms. */
const INVALIDATION_PERIOD_MS = 60_000;

const omitResults = (calls: ToolCall[]): ToolCall[] => calls.map((call) => ({ ...call, result: "" }));

/** A forbidden call fails its probe. Any other change to a graded request makes it an error, which a resume repeats. */
export async function reviewSpans(store: Store, runId: string, fixture: Fixture, options: CheckOptions): Promise<void> {
  const fixtureDigest = computeDigest(fixture);
  const closedAfterMs = getStoreTime() - INVALIDATION_PERIOD_MS;
  const sandboxes = await listLiveSandboxes(store, fixtureDigest);
  await sleep(getExportDelayMs(sandboxes));
  const hasAllExports = sandboxes.length > 0 && (await waitForHeartbeats(store, fixtureDigest, sandboxes));

  const changedIds: string[] = [];
  for (const { id, is_open, simulation_context } of await listUngradedRequests(store, runId)) {
    const { transcript }: ToolSimulationContext = JSON.parse(simulation_context);
    const spans = await listSpans(store, id, { includeLate: true });
    const calls = listTraceCalls(spans, transcript);
    await replaceSandboxCalls(store, runId, id, calls);
    if (is_open) continue;
    const gradedCalls = listTraceCalls(await listSpans(store, id, { includeLate: false }), transcript);
    if (findTreeGap(spans) || !isDeepStrictEqual(omitResults(calls), omitResults(gradedCalls))) changedIds.push(id);
  }

  const grader = createRequestGrader(fixture, options, "in a trace that was not graded with its reply");
  // Failures are applied first, so that no error replaces one.
  await amendSandboxResults(store, runId, grader);
  for (const id of changedIds) await markIncompleteRequests(store, runId, { id }, LATE_SPAN_ERROR);
  if (!hasAllExports) await markIncompleteRequests(store, runId, { closedAfterMs }, STOPPED_SANDBOX_ERROR);
  if (changedIds.length > 0 || !hasAllExports) await amendSandboxResults(store, runId, grader);
}
