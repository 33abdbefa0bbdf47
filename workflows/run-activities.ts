// The activities of a run, under technical names. activities/contract.ts has their released names and payloads.
import { proxyActivities } from "@temporalio/workflow";
import { type Activities, type Deferral, fromOutagePayload, toOutagePayload } from "../activities/contract.ts";
import type { Outage } from "../calls/outage-policy.ts";
import type { RunSettings } from "../runner/prepare.ts";
import type { RunRef } from "../store/runs.ts";

const retry = { initialInterval: "200ms", maximumInterval: "5s", maximumAttempts: 12 } as const;
const { probe, slicesLeft, pause, recheck } = proxyActivities<Activities>({
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "15s",
  retry,
});
// Planning and scoring a very large run compute for a while without a heartbeat.
const { prepare, aggregate } = proxyActivities<Activities>({
  startToCloseTimeout: "1 day",
  heartbeatTimeout: "30s",
  retry,
});

export type BatchResult =
  /** `maxConcurrentBatches` is null when another attempt holds the batch. */
  | { status: "finished"; maxConcurrentBatches: number | null }
  | { status: "stopped" }
  | { status: "deferred"; deferral: Deferral }
  | { status: "outage"; outage: Outage };

export const listPendingBatches: Activities["slicesLeft"] = slicesLeft;
export const aggregateRun: Activities["aggregate"] = aggregate;

/** Null when the run cannot start. */
export async function prepareRun(run: RunRef): Promise<RunSettings | Deferral | null> {
  const result = await prepare(run);
  if ("deferred" in result) return result.deferred;
  if (!("done" in result) || !result.done) return null;
  const { window, patienceMs, usesJudgeBatches } = result.done;
  return { maxConcurrentBatches: window, outageTimeoutMs: patienceMs, usesJudgeBatches };
}

export async function runProbeBatch(run: RunRef, batchIndex: number): Promise<BatchResult> {
  const result = await probe(run, batchIndex);
  if ("done" in result) return { status: "finished", maxConcurrentBatches: result.done };
  if ("deferred" in result) return { status: "deferred", deferral: result.deferred };
  return "outage" in result ? { status: "outage", outage: fromOutagePayload(result.outage) } : { status: "stopped" };
}

/** False when the run has stopped. */
export async function pauseRun(run: RunRef, outage: Outage, isTimedOut: boolean): Promise<boolean> {
  return !("stopped" in (await pause(run, toOutagePayload(outage), isTimedOut)));
}

/** Returns the outage if it continues. */
export async function recheckOutage(run: RunRef, outage: Outage): Promise<Outage | null> {
  const result = await recheck(run, toOutagePayload(outage));
  if ("deferred" in result) return { ...outage, retryAfterMs: 0 };
  return "outage" in result ? fromOutagePayload(result.outage) : null;
}
