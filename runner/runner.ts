import { EndpointOutageError, LeaseLostError, RunStoppedError } from "../calls/errors.ts";
import type { Outage } from "../calls/outage-policy.ts";
import type { CallContext } from "../calls/types.ts";
import { UserError } from "../engine/errors.ts";
import type { BatchLease } from "../store/probes.ts";
import type { RunRef } from "../store/runs.ts";
import { StoreError } from "../store/store.ts";
import type { RunnerDependencies } from "./dependencies.ts";
import { cancelJudgeBatches, pollJudgeBatches } from "./judge-batch/poll.ts";
import { pauseRun, recheckOutage } from "./outage.ts";
import { prepareRun, type RunSettings } from "./prepare.ts";
import { runProbeBatch } from "./probe-batch.ts";
import type { RunContext } from "./run-context.ts";
import { createRunContextCache } from "./run-context-cache.ts";

/** The steps of a run that call endpoints. Each is safe to repeat, and throws the errors of calls/errors.ts. */
export interface Runner {
  prepareRun(ref: RunRef, signal: AbortSignal): Promise<RunSettings>;
  /** Starts `prepareRun` before the orchestrator is ready. Its first `prepareRun` gets this result or error. */
  prepareEarly(ref: RunRef, signal: AbortSignal): Promise<RunSettings>;
  /** Returns how many batches should now run concurrently. */
  runProbeBatch(ref: RunRef, lease: BatchLease, signal: AbortSignal): Promise<number>;
  pauseRun(ref: RunRef, outage: Outage, isTimedOut: boolean, signal: AbortSignal): Promise<void>;
  recheckOutage(ref: RunRef, outage: Outage, signal: AbortSignal): Promise<void>;
  /** Both return the milliseconds until the next call, or null when none is needed. */
  pollJudgeBatches(ref: RunRef, signal: AbortSignal): Promise<number | null>;
  cancelJudgeBatches(ref: RunRef, signal: AbortSignal): Promise<number | null>;
}

const KNOWN_ERRORS = [StoreError, UserError, EndpointOutageError, LeaseLostError];

export function createRunner(dependencies: RunnerDependencies): Runner {
  const withRunContext = createRunContextCache(dependencies);
  let early: { ref: RunRef; settings: Promise<RunSettings> } | null = null;

  const runStep = <Result>(
    ref: RunRef,
    signal: AbortSignal,
    step: (run: RunContext, context: CallContext) => Promise<Result>,
  ): Promise<Result> =>
    withRunContext(ref, async (run) => {
      const context = run.createCallContext(signal);
      try {
        return await step(run, context);
      } catch (error) {
        // An aborted timer or request throws an error of its own.
        const isAbort = context.waitSignal.aborted && !KNOWN_ERRORS.some((type) => error instanceof type);
        throw isAbort ? new RunStoppedError(ref.runId) : error;
      }
    });

  return {
    prepareEarly(ref, signal) {
      early = { ref, settings: runStep(ref, signal, prepareRun) };
      return early.settings;
    },
    prepareRun(ref, signal) {
      const started = early?.ref.runId === ref.runId && early.ref.epoch === ref.epoch ? early.settings : null;
      early = null;
      return started ?? runStep(ref, signal, prepareRun);
    },
    runProbeBatch: (ref, lease, signal) =>
      runStep(ref, signal, async (run, context) => {
        await runProbeBatch(run, lease, context);
        return run.getMaxConcurrentBatches();
      }),
    pauseRun: (ref, outage, isTimedOut, signal) => runStep(ref, signal, (run) => pauseRun(run, outage, isTimedOut)),
    recheckOutage: (ref, outage, signal) => runStep(ref, signal, (run, context) => recheckOutage(run, outage, context)),
    // A cancelled run's context would abort their requests, and so lose the id of a batch that is being created.
    pollJudgeBatches: (ref, signal) => withRunContext(ref, (run) => pollJudgeBatches(run, signal)),
    cancelJudgeBatches: (ref, signal) => withRunContext(ref, (run) => cancelJudgeBatches(run, signal)),
  };
}
