import type { KeyObject } from "node:crypto";
import type { Logger } from "pino";
import type { LimiterRegistry } from "../calls/limits/limiter-registry.ts";
import type { CallFailure } from "../calls/types.ts";
import type { Secrets } from "../engine/endpoint.ts";
import type { Fixture } from "../engine/fixture/model.ts";
import type { Inspection } from "../engine/inspection/schema.ts";
import type { AuditSpec } from "../engine/spec.ts";
import type { ProviderRegistry } from "../providers/registry.ts";
import type { StopRequest } from "../store/runs.ts";
import type { Store } from "../store/store.ts";

/** `embedded`: one machine has the store. `fleet`: several workers, perhaps of different versions, share it. */
export type DeploymentMode = "embedded" | "fleet";

/** What determines a run's probes. A scripted provider derives its responses from the same inputs. */
export interface PlanInputs {
  fixture: Fixture;
  inspections: Inspection[];
  seed: number;
}

export type ConnectorFactory = (secrets: Secrets, planInputs: PlanInputs) => ProviderRegistry;

/** Supplied by the composition root. */
export interface RunnerDependencies {
  mode: DeploymentMode;
  store: Store;
  limiters: LimiterRegistry;
  log: Logger;
  createConnector: ConnectorFactory;
  /** Returns the run's spec with this worker's keys for it. A `UserError` rejects the run. */
  admit(runId: string): Promise<{ spec: AuditSpec; secrets: Secrets }>;
  /** Called in place of stopping the run when an endpoint rejects this worker, since another worker may succeed. */
  refuseRun?(runId: string, stop: StopRequest, failure?: CallFailure): Promise<void>;
  /** Signs a run's results when it ends. */
  signingKey?: KeyObject;
  /** Aborts calls in flight at once, without waiting for the next poll of the store. */
  interrupt?: AbortSignal;
  /** The worker is shutting down: calls in flight finish, none starts, and unfinished batches are handed back. */
  drain?: AbortSignal;
}
