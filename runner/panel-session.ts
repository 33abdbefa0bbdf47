import { randomUUID } from "node:crypto";
import type { Logger } from "pino";
import { RunStoppedError } from "../calls/errors.ts";
import { createLimiterRegistry } from "../calls/limits/limiter-registry.ts";
import type { OutageOptions } from "../calls/outage-recovery.ts";
import { assertPricesKnown } from "../calls/preflight.ts";
import type { CallContext, RunCallState } from "../calls/types.ts";
import { createUsageTracker } from "../calls/usage-tracker.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import type { Usage } from "../engine/scorecard.ts";
import type { Budget } from "../engine/spec.ts";
import type { Connector } from "../providers/registry.ts";
import type { Store } from "../store/store.ts";
import { createJudgePanel, type JudgePanel } from "./judge-panel.ts";
import { combineSignals } from "./run-context.ts";

export interface PanelDependencies {
  store: Store;
  connector: Connector;
  log: Logger;
}

export interface PanelSettings {
  judges: Endpoint[];
  budget: Budget;
  outageTimeoutSeconds: number;
}

export interface PanelCallbacks {
  signal?: AbortSignal;
  onNotice?(notice: string): void;
}

/** Runs `callback` with judges that belong to no stored run. `stopped` is the reason, if it ended early. */
export async function withJudgePanel(
  { store, connector, log }: PanelDependencies,
  { judges, budget, outageTimeoutSeconds }: PanelSettings,
  callbacks: PanelCallbacks,
  callback: (panel: JudgePanel) => Promise<unknown>,
): Promise<{ stopped: string | null; usage: Usage[] }> {
  assertPricesKnown(judges, budget);
  let stopReason: string | null = null;
  const stopController = new AbortController();
  const signal = combineSignals(callbacks.signal);
  const waitSignal = combineSignals(signal, stopController.signal);
  const context: CallContext = { lease: null, priority: 0, log, signal, waitSignal };
  const run: RunCallState = {
    runId: randomUUID(),
    usageTracker: createUsageTracker(store, budget),
    observations: [],
    callsInFlight: new Set(),
    async saveObservation({ endpoint, kind, value }) {
      if (kind === "unsupported") callbacks.onNotice?.(`Endpoint ${endpoint} rejects ${value}, so it is left out.`);
    },
    async stopRun({ reason }) {
      stopReason ??= reason;
      stopController.abort(new RunStoppedError(run.runId));
      throw stopController.signal.reason;
    },
  };
  const outageOptions: OutageOptions = {
    timeoutSeconds: outageTimeoutSeconds,
    onPauseChange: (reason) => void (reason && callbacks.onNotice?.(`Paused: ${reason}.`)),
  };
  const limiters = createLimiterRegistry(store, log);
  const panel = createJudgePanel({ judges, run, limiters, connector, context, outageOptions });

  try {
    await panel.sendPreflightCalls();
    await callback(panel);
  } catch (error) {
    if (!waitSignal.aborted) throw error;
    stopReason ??= "It was interrupted.";
  } finally {
    await limiters.close();
  }
  return { stopped: stopReason, usage: await run.usageTracker.usage() };
}
