import { continueAsNew, proxyActivities, setWorkflowOptions, sleep, workflowInfo } from "@temporalio/workflow";
import type { Deferred } from "../activities/contract.ts";
import type { RoutedTraceActivities } from "../activities/traces.ts";
import type { RunRef } from "../store/runs.ts";

const SHARDS_PER_ROUND = 200;
const MAX_HISTORY_LENGTH = 2000;

const activities = proxyActivities<RoutedTraceActivities>({
  startToCloseTimeout: "7 days",
  heartbeatTimeout: "60s",
  retry: { initialInterval: "200ms", maximumAttempts: 8 },
});

const isDeferred = (result: unknown): result is Deferred => Object.hasOwn(result ?? {}, "deferred");

/** Schedules `activity` again for as long as workers defer it. */
function withDeferrals<Args extends unknown[], Value>(
  activity: (...args: Args) => Promise<Value | Deferred>,
): (...args: Args) => Promise<Value> {
  return async (...args) => {
    for (;;) {
      const result = await activity(...args);
      if (!isDeferred(result)) return result;
      await sleep(result.deferred.delayMs);
    }
  };
}

const listTraceShards = withDeferrals(activities.listTraceShards);
const auditTraceShard = withDeferrals(activities.auditTraceShard);
const judgeTraces = withDeferrals(activities.judgeTraces);
const aggregateTraces = withDeferrals(activities.aggregateTraces);

/** Returns false when the run has stopped. */
async function auditShards(run: RunRef, shardIndexes: number[], concurrency: number): Promise<boolean> {
  const pendingIndexes = shardIndexes.values();
  const auditPendingShards = async (): Promise<boolean> => {
    for (const shardIndex of pendingIndexes) if (!(await auditTraceShard(run, shardIndex))) return false;
    return true;
  };
  return (await Promise.all(Array.from({ length: concurrency }, auditPendingShards))).every(Boolean);
}

/** Audits a run's recorded traces. Shards are CPU-bound, so `concurrency` helps only with several workers. */
export async function traceAudit(run: RunRef, concurrency = 1): Promise<void> {
  for (;;) {
    const shardIndexes = await listTraceShards(run, SHARDS_PER_ROUND);
    if (shardIndexes.length === 0) break;
    if (!(await auditShards(run, shardIndexes, concurrency))) return aggregateTraces(run);
    if (workflowInfo().historyLength > MAX_HISTORY_LENGTH) await continueAsNew<typeof traceAudit>(run, concurrency);
  }
  await judgeTraces(run);
  return aggregateTraces(run);
}

setWorkflowOptions(() => (workflowInfo().parent ? { versioningBehavior: "PINNED" } : {}), traceAudit);
