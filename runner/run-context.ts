import { setMaxListeners } from "node:events";
import pLimit, { type LimitFunction } from "p-limit";
import type { Logger } from "pino";
import { RunStoppedError } from "../calls/errors.ts";
import type { CallContext, RunCallState } from "../calls/types.ts";
import { UserError } from "../engine/errors.ts";
import type { Plan } from "../engine/plan/plan.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { getRunDocument } from "../store/documents.ts";
import { insertObservation, listObservations } from "../store/responses.ts";
import { createRunWriter, type RunWriter } from "../store/run-writer.ts";
import { getRun, type RunRef, stopRun } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { RunRow } from "../store/tables.ts";
import { createBatchConcurrencyGetter } from "./batch-concurrency.ts";
import { CATALOG_MISMATCH_REASON, isPlanCompatible } from "./catalog-version.ts";
import type { RunnerDependencies } from "./dependencies.ts";
import { createEndpointClients, type EndpointClients } from "./endpoint-clients.ts";
import { getPlanInputs } from "./plan.ts";
import { ProviderErrorMonitor } from "./provider-error-monitor.ts";

/** All that one worker holds in memory for one attempt at a run. */
export interface RunContext {
  ref: RunRef;
  spec: AuditSpec;
  store: Store;
  writer: RunWriter;
  log: Logger;
  clients: EndpointClients;
  providerErrors: ProviderErrorMonitor;
  /** Serializes conversations, for a sandbox that can attribute calls to only one at a time. */
  conversationLock: LimitFunction;
  stopRun: RunCallState["stopRun"];
  /** Null until the run is planned. */
  getPlan(): Promise<Plan | null>;
  getMaxConcurrentBatches(): Promise<number>;
  /** A context with no lease, whose calls `signal` also aborts. */
  createCallContext(signal: AbortSignal): CallContext;
  /** Aborts the run's calls if its stored `row` shows that another process has stopped it. */
  abortIfStopped(row: RunRow | undefined): void;
}

/** Every call of a run listens to the result, so it has no listener limit. */
export function combineSignals(...signals: (AbortSignal | undefined)[]): AbortSignal {
  const combined = AbortSignal.any(signals.filter((signal) => signal !== undefined));
  setMaxListeners(0, combined);
  return combined;
}

export async function createRunContext(dependencies: RunnerDependencies, ref: RunRef): Promise<RunContext> {
  const { mode, store, limiters, admit, refuseRun, createConnector, interrupt, drain } = dependencies;
  const { runId } = ref;
  const log = dependencies.log.child({ run_id: runId });
  const { spec, secrets } = await admit(runId);
  const writer = createRunWriter(store, ref, spec.budget, spec);
  // A stop lets the calls in flight finish; a cancellation aborts them.
  const stopController = new AbortController();
  const cancelController = new AbortController();

  const callState: RunCallState = {
    runId,
    team: spec.team,
    usageTracker: writer,
    isResumed: ref.epoch > 1 && Boolean((await getRun(store, runId))?.planned),
    observations: await listObservations(store, runId),
    saveObservation: (observation) => insertObservation(store, runId, observation),
    callsInFlight: new Set(),
    async stopRun(stop, failure) {
      if (!stopController.signal.aborted) log.warn({ cause: stop.cause }, "stopping the run");
      if (failure && refuseRun) await refuseRun(runId, stop, failure);
      else await stopRun(store, ref, stop);
      stopController.abort(new RunStoppedError(runId));
      throw stopController.signal.reason;
    },
  };
  const connector = createConnector(secrets, getPlanInputs(spec));
  const clients = createEndpointClients({ spec, store, limiters, connector, callState });

  let plan: Plan | null = null;
  async function getPlan(): Promise<Plan | null> {
    plan ??= await getRunDocument(store, runId, "plan");
    if (plan && !isPlanCompatible(plan, mode)) throw new UserError(CATALOG_MISMATCH_REASON);
    return plan;
  }
  return {
    ...{ ref, spec, store, writer, log, clients },
    providerErrors: new ProviderErrorMonitor({ isResumed: ref.epoch > 1 }),
    conversationLock: pLimit(1),
    stopRun: callState.stopRun,
    getMaxConcurrentBatches: createBatchConcurrencyGetter(store, clients, getPlan),
    getPlan,
    createCallContext(callerSignal) {
      const signal = combineSignals(callerSignal, cancelController.signal, interrupt);
      return {
        lease: null,
        priority: 0,
        log,
        signal,
        waitSignal: combineSignals(signal, stopController.signal, drain),
      };
    },
    abortIfStopped(row) {
      if (row?.epoch === ref.epoch && row.state === "running") return;
      const isCancelled = !row || row.stop_cause === "interrupted";
      (isCancelled ? cancelController : stopController).abort(new RunStoppedError(runId));
    },
  };
}
