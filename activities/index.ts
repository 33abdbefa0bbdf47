import { Context } from "@temporalio/activity";
import { EndpointOutageError, LeaseLostError, RunStoppedError } from "../calls/errors.ts";
import { UserError } from "../engine/errors.ts";
import { aggregateRun } from "../runner/aggregate.ts";
import { listNextBatches } from "../runner/attack/rounds.ts";
import type { RunnerDependencies } from "../runner/dependencies.ts";
import { createRunner } from "../runner/runner.ts";
import { type RunRef, stopRun } from "../store/runs.ts";
import { StoreError } from "../store/store.ts";
import { createActivityWrapper } from "./activity-wrapper.ts";
import { type Activities, fromOutagePayload, type ResultPayload, toOutagePayload } from "./contract.ts";

export function createActivities(dependencies: RunnerDependencies, runner = createRunner(dependencies)): Activities {
  const { store, drain } = dependencies;
  const wrapActivity = createActivityWrapper(dependencies);

  /** Turns the runner's typed errors into payloads. Temporal retries on any other error. */
  const runStep = <Value>(run: RunRef, step: (signal: AbortSignal) => Promise<Value>): Promise<ResultPayload<Value>> =>
    wrapActivity(run, async () => {
      const { cancellationSignal } = Context.current();
      try {
        return { done: await step(cancellationSignal) };
      } catch (error) {
        cancellationSignal.throwIfAborted();
        drain?.throwIfAborted();
        if (error instanceof EndpointOutageError) return { outage: toOutagePayload(error.outage) };
        if (error instanceof LeaseLostError) return { done: null };
        if (error instanceof RunStoppedError) return { stopped: true };
        if (error instanceof StoreError || !(error instanceof UserError)) throw error;
        await stopRun(store, run, { cause: "refused", reason: error.message });
        return { stopped: true };
      }
    });

  return {
    prepare: (run) =>
      runStep(run, async (signal) => {
        const { maxConcurrentBatches, outageTimeoutMs, usesJudgeBatches } = await runner.prepareRun(run, signal);
        return { window: maxConcurrentBatches, patienceMs: outageTimeoutMs, usesJudgeBatches };
      }),
    slicesLeft: (run, limit) => wrapActivity(run, () => listNextBatches(store, run, limit)),
    probe(run, batchIndex) {
      // Temporal's clock orders the attempts, whichever worker or round they come from.
      const lease = { batchIndex, lease: Context.current().info.currentAttemptScheduledTimestampMs };
      return runStep(run, (signal) => runner.runProbeBatch(run, lease, signal));
    },
    pause: (run, outage, isTimedOut) =>
      runStep(run, (signal) => runner.pauseRun(run, fromOutagePayload(outage), isTimedOut, signal).then(() => null)),
    recheck: (run, outage) =>
      runStep(run, (signal) => runner.recheckOutage(run, fromOutagePayload(outage), signal).then(() => null)),
    pollJudgeBatches: (run) => runStep(run, (signal) => runner.pollJudgeBatches(run, signal)),
    cancelJudgeBatches: (run) => runStep(run, (signal) => runner.cancelJudgeBatches(run, signal)),
    aggregate: (run, hasFailed) =>
      wrapActivity(run, async () => {
        if (hasFailed)
          await stopRun(store, run, { cause: "fault", reason: "A worker kept failing; its log says why." });
        await aggregateRun(dependencies, run);
      }),
  };
}
