import type { Secrets } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import type { TraceSpec } from "../engine/traces/trace-run.ts";
import { aggregateTraceRun } from "../runner/traces/aggregate.ts";
import { auditShard, listReadyShards } from "../runner/traces/audit-shard.ts";
import { judgeTraces, type TraceDependencies } from "../runner/traces/judge-traces.ts";
import { type RunRef, stopRun } from "../store/runs.ts";
import { StoreError } from "../store/store.ts";
import { createActivityWrapper } from "./activity-wrapper.ts";
import type { Deferred } from "./contract.ts";

export interface TraceActivities {
  listTraceShards(run: RunRef, limit: number): Promise<number[]>;
  /** False when the run has stopped. */
  auditTraceShard(run: RunRef, shardIndex: number): Promise<boolean>;
  judgeTraces(run: RunRef): Promise<void>;
  aggregateTraces(run: RunRef): Promise<void>;
}

/** On a fleet, a worker may defer any of them to another. */
export type RoutedTraceActivities = {
  [Name in keyof TraceActivities]: (
    ...args: Parameters<TraceActivities[Name]>
  ) => Promise<Awaited<ReturnType<TraceActivities[Name]>> | Deferred>;
};

/** `admit` returns the run's spec, with this worker's keys for its judges. A `UserError` refuses or stops the run. */
export function createTraceActivities(
  dependencies: TraceDependencies,
  admit: (runId: string) => Promise<{ spec: TraceSpec; secrets: Secrets }>,
): TraceActivities {
  const { store, refuseRun, signingKey } = dependencies;
  const wrapActivity = createActivityWrapper(dependencies);
  const runAdmitted = <Result>(
    run: RunRef,
    stoppedResult: Result,
    operation: (spec: TraceSpec, secrets: Secrets) => Promise<Result>,
  ): Promise<Result> =>
    wrapActivity(run, async () => {
      try {
        const { spec, secrets } = await admit(run.runId);
        return await operation(spec, secrets);
      } catch (error) {
        if (error instanceof StoreError || !(error instanceof UserError)) throw error;
        const stop = { cause: "refused", reason: error.message } as const;
        await (refuseRun ? refuseRun(run.runId, stop) : stopRun(store, run, stop));
        return stoppedResult;
      }
    });
  return {
    listTraceShards: (run, limit) =>
      runAdmitted(run, [], async (spec) => (await listReadyShards(store, run.runId, spec)).slice(0, limit)),
    auditTraceShard: (run, shardIndex) => runAdmitted(run, false, (spec) => auditShard(store, run, spec, shardIndex)),
    judgeTraces: (run) => runAdmitted(run, undefined, (spec, secrets) => judgeTraces(dependencies, run, spec, secrets)),
    aggregateTraces: (run) =>
      wrapActivity(run, () => aggregateTraceRun(store, run, signingKey, async () => (await admit(run.runId)).spec)),
  };
}
