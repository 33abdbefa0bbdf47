import type { Deferred } from "../../activities/contract.ts";
import { createTraceActivities, type RoutedTraceActivities } from "../../activities/traces.ts";
import type { RunnerDependencies } from "../../runner/dependencies.ts";
import type { RunRef } from "../../store/runs.ts";
import type { RunRow } from "../../store/tables.ts";
import { createRoutedExecutor } from "./routed-executor.ts";
import { admitTraceRun } from "./trace-sources.ts";
import type { WorkerState } from "./worker-state.ts";
import type { PoolWorker } from "./worker-status.ts";

/** A trace run's activities, each of which executes only if this is the best worker for it. */
export function createRoutedTraceActivities(
  dependencies: RunnerDependencies,
  state: WorkerState,
  getSelf: () => PoolWorker,
): RoutedTraceActivities {
  const activities = createTraceActivities(dependencies, (runId) =>
    admitTraceRun(dependencies.store, runId, state.snapshot),
  );
  const executeRouted = createRoutedExecutor(dependencies, state, getSelf);

  async function routeTraceActivity<Value>(
    ref: RunRef,
    execute: (run: RunRow) => Promise<Value>,
    onStopped: () => Value | Promise<Value>,
    testsCredentials = false,
  ): Promise<Value | Deferred> {
    const result = await executeRouted(
      ref,
      async (run) => {
        const value = await execute(run);
        return state.hasRefused(run) ? { stopped: true } : { done: value };
      },
      testsCredentials,
    );
    if ("deferred" in result) return result;
    return "done" in result ? (result.done as Value) : onStopped();
  }

  async function judgeTraces(ref: RunRef, run: RunRow): Promise<void> {
    await activities.judgeTraces(ref);
    if (!state.hasRefused(run)) state.clearCredentialError(run.name);
  }

  return {
    listTraceShards: (ref, limit) =>
      routeTraceActivity(
        ref,
        () => activities.listTraceShards(ref, limit),
        () => [],
      ),
    auditTraceShard: (ref, index) =>
      routeTraceActivity(
        ref,
        () => activities.auditTraceShard(ref, index),
        () => false,
      ),
    judgeTraces: (ref) =>
      routeTraceActivity(
        ref,
        (run) => judgeTraces(ref, run),
        () => undefined,
        true,
      ),
    aggregateTraces(ref) {
      // A complete run's input files are digested. Any worker can end a stopped run.
      const aggregate = (): Promise<void> => activities.aggregateTraces(ref);
      return routeTraceActivity(ref, aggregate, aggregate);
    },
  };
}
