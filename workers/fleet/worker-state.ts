import { computeDigest } from "../../engine/digest.ts";
import type { StopRequest } from "../../store/runs.ts";
import type { RunRow } from "../../store/tables.ts";
import type { ConfigSnapshot } from "./config-snapshot.ts";
import { getAttemptKey, type WorkerStatus } from "./worker-status.ts";

/** A refusal that expires while its run is active costs one more failed call. */
const REFUSAL_TTL_MS = 600_000;
/** How often a worker tries a rejected key again, which may have become valid without a change. */
const CREDENTIAL_RETRY_INTERVAL_MS = 60_000;

/** The failures of one config snapshot. A reload starts with none. */
export class WorkerState {
  readonly snapshot: ConfigSnapshot;
  readonly configDigest: string;
  private readonly refusals = new Map<string, { stop: StopRequest; expiresAtMs: number }>();
  private readonly credentialErrors = new Map<string, { reason: string; retryAtMs: number }>();

  constructor(snapshot: ConfigSnapshot) {
    this.snapshot = snapshot;
    this.configDigest = computeDigest(snapshot.agentDigests).slice(0, 12);
  }

  recordRefusal(run: RunRow, stop: StopRequest, isCredentialError: boolean): void {
    this.refusals.set(getAttemptKey(run), { stop, expiresAtMs: performance.now() + REFUSAL_TTL_MS });
    if (isCredentialError)
      this.credentialErrors.set(run.name, {
        reason: stop.reason,
        retryAtMs: performance.now() + CREDENTIAL_RETRY_INTERVAL_MS,
      });
  }

  hasRefused(run: RunRow): boolean {
    return this.refusals.has(getAttemptKey(run));
  }

  /** Returns true at most once per retry interval, if the credentials of `agent` were rejected. */
  claimCredentialRetry(agent: string): boolean {
    const error = this.credentialErrors.get(agent);
    if (!error || performance.now() < error.retryAtMs) return false;
    error.retryAtMs = performance.now() + CREDENTIAL_RETRY_INTERVAL_MS;
    return true;
  }

  clearCredentialError(agent: string): void {
    this.credentialErrors.delete(agent);
  }

  getStatus(): Omit<WorkerStatus, "has_invalid_config"> {
    for (const [key, { expiresAtMs }] of this.refusals) if (expiresAtMs < performance.now()) this.refusals.delete(key);
    const credentialErrors = Object.fromEntries([...this.credentialErrors].map(([name, { reason }]) => [name, reason]));
    return {
      config_digest: this.configDigest,
      agent_digests: this.snapshot.agentDigests,
      agent_errors: { ...credentialErrors, ...this.snapshot.agentErrors },
      refusals: Object.fromEntries([...this.refusals].map(([key, { stop }]) => [key, stop])),
    };
  }
}
