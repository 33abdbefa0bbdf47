// The workflow bundle includes this file, so it must stay deterministic and free of I/O.
import type { StopRequest } from "../store/runs.ts";

const RECHECK_INTERVAL_MS = { initial: 1000, max: 30_000 };

/** An endpoint is down, or has asked for a long wait. */
export interface Outage {
  /** The endpoint's role and name, as in `EndpointState.label`. */
  endpointLabel: string;
  retryAfterMs: number;
}

/** The effects of the policy. The workflow implements them with activities and timers, other callers in process. */
export interface OutageActions {
  /** Reports the pause, or stops the run if `isTimedOut`. Returns false when the run has stopped. */
  pause(outage: Outage, isTimedOut: boolean): Promise<boolean>;
  /** Returns false when the run has stopped. */
  sleep(durationMs: number): Promise<boolean>;
  /** Returns the outage if it continues. */
  recheck(outage: Outage): Promise<Outage | null>;
}

/** Rechecks with exponential backoff until the endpoint recovers or the run stops, as it does at `deadlineMs`. */
export async function waitForRecovery(firstOutage: Outage, deadlineMs: number, actions: OutageActions): Promise<void> {
  let outage: Outage | null = firstOutage;
  for (
    let backoffMs = RECHECK_INTERVAL_MS.initial;
    outage;
    backoffMs = Math.min(backoffMs * 2, RECHECK_INTERVAL_MS.max)
  ) {
    const remainingMs = deadlineMs - Date.now();
    if (!(await actions.pause(outage, outage.retryAfterMs >= remainingMs))) return;
    if (!(await actions.sleep(Math.max(outage.retryAfterMs, Math.min(backoffMs, remainingMs))))) return;
    outage = await actions.recheck(outage);
  }
}

export const formatPauseReason = ({ endpointLabel }: Outage, timeoutSeconds: number): string =>
  `waiting for the ${endpointLabel}, for up to ${timeoutSeconds} s`;

export const createOutageStop = ({ endpointLabel }: Outage, timeoutSeconds: number): StopRequest => ({
  cause: "outage",
  reason: `The ${endpointLabel} is down or throttled for longer than the ${timeoutSeconds} s of --patience.`,
});
