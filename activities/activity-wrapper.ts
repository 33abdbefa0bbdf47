import { ApplicationFailure, Context } from "@temporalio/activity";
import type { RunnerDependencies } from "../runner/dependencies.ts";
import type { Deferral } from "./contract.ts";

const HEARTBEAT_INTERVAL_MS = 2000;

/** Leaves half of an activity's 12 attempts for faults. */
const MAX_DEFERRED_ATTEMPTS = 6;

/** Defers through Temporal's retry while attempts remain, which needs no workflow task and adds no history event. */
export function deferActivity(delayMs: number): { deferred: Deferral } {
  if (Context.current().info.attempt > MAX_DEFERRED_ATTEMPTS) return { deferred: { delayMs, isBusy: true } };
  const message = "The run is queued behind other runs of its team.";
  throw ApplicationFailure.create({ message, type: "Queued", nextRetryDelay: delayMs, category: "BENIGN" });
}

export type WrapActivity = <T>(run: { runId: string }, operation: () => Promise<T>) => Promise<T>;

/** Sends heartbeats, and keeps an error's text out of Temporal's history. */
export function createActivityWrapper({ log, drain }: Pick<RunnerDependencies, "log" | "drain">): WrapActivity {
  return async ({ runId }, operation) => {
    const context = Context.current();
    const heartbeat = setInterval(() => context.heartbeat(), HEARTBEAT_INTERVAL_MS);
    try {
      return await operation();
    } catch (err) {
      if (context.cancellationSignal.aborted || drain?.aborted)
        throw ApplicationFailure.create({
          message: "The worker is shutting down.",
          type: "WorkerLeft",
          nextRetryDelay: "100ms",
          category: "BENIGN",
        });
      log.error({ err, run_id: runId, activity: context.info.activityType }, "an activity failed");
      throw ApplicationFailure.retryable("See the worker's log.", "Fault");
    } finally {
      clearInterval(heartbeat);
    }
  };
}
