// The activity types and payload keys in this file are recorded in workflow histories, so they cannot change.
// activities/index.ts and workflows/run-activities.ts map them to the names that the rest of the code uses.

import type { Outage } from "../calls/outage-policy.ts";
import type { RunRef } from "../store/runs.ts";

export interface OutagePayload {
  line: string;
  waitMs: number;
}

/** A fleet worker did not execute the activity. The workflow schedules it again after `delayMs`. */
export interface Deferral {
  delayMs: number;
  /** True if the worker had no slot for it, false if another worker should execute it. */
  isBusy: boolean;
}

export interface Deferred {
  deferred: Deferral;
}

/** An activity's value, or why it could not finish. */
export type ResultPayload<Value = null> =
  { done: Value | null } | { stopped: true } | { outage: OutagePayload } | Deferred;

export interface Activities {
  prepare(run: RunRef): Promise<ResultPayload<{ window: number; patienceMs: number; usesJudgeBatches?: true }>>;
  slicesLeft(run: RunRef, limit: number): Promise<number[]>;
  /** Its value is how many batches should now run concurrently, or null when another attempt holds the batch. */
  probe(run: RunRef, batchIndex: number): Promise<ResultPayload<number>>;
  pause(run: RunRef, outage: OutagePayload, isTimedOut: boolean): Promise<ResultPayload>;
  recheck(run: RunRef, outage: OutagePayload): Promise<ResultPayload>;
  /** The value of both is the milliseconds until the next poll, or null when none is needed. */
  pollJudgeBatches(run: RunRef): Promise<ResultPayload<number>>;
  cancelJudgeBatches(run: RunRef): Promise<ResultPayload<number>>;
  /** `hasFailed`: an activity exhausted its retries, so the run stops. */
  aggregate(run: RunRef, hasFailed: boolean): Promise<void>;
}

export const toOutagePayload = ({ endpointLabel, retryAfterMs }: Outage): OutagePayload => ({
  line: endpointLabel,
  waitMs: retryAfterMs,
});

export const fromOutagePayload = ({ line, waitMs }: OutagePayload): Outage => ({
  endpointLabel: line,
  retryAfterMs: waitMs,
});
