// The instrumentation interface. It imports no OpenTelemetry code, and is a no-op when telemetry is disabled.
import type { Endpoint } from "../engine/endpoint.ts";
import type { Outcome } from "../engine/evidence.ts";
import type { Probe } from "../engine/probe.ts";
import type { Usage } from "../engine/scorecard.ts";

import type { TokenUsage } from "../engine/tokens.ts";

export interface CallTarget {
  role: Usage["role"];
  endpoint: Endpoint;
  price?: ((usage: TokenUsage) => number) | null;
}

interface CallResponse {
  model?: string;
  usage?: TokenUsage;
}

export interface Observer {
  traceAudit<T>(runId: string, agent: string, callback: () => Promise<T>): Promise<T>;
  traceProbe(
    runId: string,
    probe: Pick<Probe, "id" | "inspection">,
    callback: () => Promise<Outcome | undefined>,
  ): Promise<Outcome | undefined>;
  measureLimitWait<T>(target: CallTarget, acquire: () => Promise<T>): Promise<T>;
  traceCall<T extends CallResponse>(target: CallTarget, estimate: TokenUsage, send: () => Promise<T>): Promise<T>;
  getLogFields(): Record<string, string>;
}

const NOOP_OBSERVER: Observer = {
  traceAudit: (_runId, _agent, callback) => callback(),
  traceProbe: (_runId, _probe, callback) => callback(),
  measureLimitWait: (_target, acquire) => acquire(),
  traceCall: (_target, _estimate, send) => send(),
  getLogFields: () => ({}),
};

export let observer = NOOP_OBSERVER;

export function setObserver(nextObserver: Observer | null): void {
  observer = nextObserver ?? NOOP_OBSERVER;
}
