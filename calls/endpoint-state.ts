import type { Endpoint } from "../engine/endpoint.ts";
import type { Usage } from "../engine/scorecard.ts";
import type { EndpointObservation } from "../store/responses.ts";
import { applyEndpointOverrides, getObservedValues } from "./endpoint-overrides.ts";
import { EndpointOutageError } from "./errors.ts";
import type { RunCallState } from "./types.ts";

/** When an endpoint asks for a longer wait than this, it is an outage and the run pauses. */
export const MAX_INLINE_WAIT_MS = 30_000;

/** What one run has learned about one endpoint. The middleware of its client share it. */
export class EndpointState {
  readonly role: Usage["role"];
  /** As configured. */
  readonly endpoint: Endpoint;
  readonly run: RunCallState;
  /** Unique within the run. */
  readonly label: string;
  /** With the overrides from the run's observations. It is replaced whenever they change. */
  effectiveEndpoint: Endpoint;
  /** The first failure since the last response. */
  firstFailureAtMs: number | null = null;
  /** The most server errors that any call met before it succeeded. */
  maxRecoveredFailures = 0;
  /** The models that answered before the run was resumed. Null once one of them has answered again. */
  expectedModels: string[] | null;
  private outageEndsAtMs = 0;

  constructor(role: Usage["role"], endpoint: Endpoint, run: RunCallState) {
    this.role = role;
    this.endpoint = endpoint;
    this.run = run;
    this.label = endpoint.name === role ? role : `${role} ${endpoint.name}`;
    this.effectiveEndpoint = applyEndpointOverrides(endpoint, run.observations);
    const models = role === "agent" && run.isResumed ? this.getObservedValues("model") : [];
    this.expectedModels = models.length > 0 ? models : null;
  }

  getObservedValues(kind: EndpointObservation["kind"]): string[] {
    return getObservedValues(this.run.observations, this.endpoint, kind);
  }

  async recordObservation(kind: EndpointObservation["kind"], value: string): Promise<void> {
    if (this.getObservedValues(kind).includes(value)) return;
    const observation = { endpoint: this.endpoint.name, kind, value };
    this.run.observations.push(observation);
    if (kind === "unsupported" || kind === "model_missing")
      this.effectiveEndpoint = applyEndpointOverrides(this.endpoint, this.run.observations);
    await this.run.saveObservation(observation);
  }

  recordRecovery(failureCount: number): void {
    this.maxRecoveredFailures = Math.max(this.maxRecoveredFailures, failureCount);
  }

  /** For `retryAfterMs`, calls fail before they are sent. Returns the error that they fail with. */
  startOutage(retryAfterMs: number): EndpointOutageError {
    this.outageEndsAtMs = performance.now() + retryAfterMs;
    this.firstFailureAtMs = null;
    return new EndpointOutageError({ endpointLabel: this.label, retryAfterMs });
  }

  endOutage(): void {
    this.outageEndsAtMs = 0;
  }

  throwIfInOutage(): void {
    const retryAfterMs = Math.ceil(this.outageEndsAtMs - performance.now());
    if (retryAfterMs > 0) throw new EndpointOutageError({ endpointLabel: this.label, retryAfterMs });
  }
}
