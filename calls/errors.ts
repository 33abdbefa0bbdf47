import type { BatchLease } from "../store/probes.ts";
import type { Outage } from "./outage-policy.ts";

// Unlike a `CallError`, none of these becomes a probe's result: the probe stays pending.

export class RunStoppedError extends Error {
  override name = "RunStoppedError";
  readonly runId: string;

  constructor(runId: string) {
    super(`Run ${runId} has stopped.`);
    this.runId = runId;
  }
}

/** The batch is finished or a later attempt holds it. `lease` is null when a later epoch replaced the whole run. */
export class LeaseLostError extends Error {
  override name = "LeaseLostError";
  readonly runId: string;
  readonly lease: BatchLease | null;

  constructor(runId: string, lease: BatchLease | null) {
    super(`This attempt at run ${runId} no longer holds ${lease ? `batch ${lease.batchIndex}` : "the run"}.`);
    this.runId = runId;
    this.lease = lease;
  }
}

export class EndpointOutageError extends Error {
  override name = "EndpointOutageError";
  readonly outage: Outage;

  constructor(outage: Outage) {
    super(`The ${outage.endpointLabel} is unavailable for at least ${outage.retryAfterMs} ms.`);
    this.outage = outage;
  }
}
