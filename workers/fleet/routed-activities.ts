import { createActivityWrapper, deferActivity } from "../../activities/activity-wrapper.ts";
import type { Activities, ResultPayload } from "../../activities/contract.ts";
import { createActivities } from "../../activities/index.ts";
import { RunStoppedError } from "../../calls/errors.ts";
import type { CallFailure } from "../../calls/types.ts";
import { sumBy } from "../../engine/collections.ts";
import { getMaxConcurrency } from "../../engine/concurrency.ts";
import { getOwnEntry } from "../../engine/config.ts";
import { UserError } from "../../engine/errors.ts";
import { computeBatchCount } from "../../runner/batch-concurrency.ts";
import type { RunnerDependencies } from "../../runner/dependencies.ts";
import { findRunRow, patchRun, type RunRef, type StopRequest } from "../../store/runs.ts";
import { StoreError } from "../../store/store.ts";
import { QUEUED_REASON } from "../../store/submissions.ts";
import type { RunRow } from "../../store/tables.ts";
import type { SlotRequest, SlotResult } from "./activity-slots.ts";
import { createAdmitFunction } from "./admit.ts";
import { listAgentEndpoints } from "./agent-digest.ts";
import { createRoutedExecutor } from "./routed-executor.ts";
import type { WorkerState } from "./worker-state.ts";
import type { PoolWorker } from "./worker-status.ts";

/** For judges that the config does not name, which are selected by the keys in the environment. */
const UNCONFIGURED_SLOT_COUNT = 16;

export interface RoutingContext {
  /** This worker, with its current config snapshot. */
  getSelf(): PoolWorker;
  /** Reloads a key that has just changed, and publishes the worker's status. */
  onRefusal(): Promise<void>;
  acquireSlot(request: SlotRequest): SlotResult;
}

/** The runner's dependencies for `state`. A failure that may be specific to this worker does not stop the run. */
export function withRefusals(
  base: Omit<RunnerDependencies, "admit">,
  state: WorkerState,
  { getSelf, onRefusal }: RoutingContext,
): RunnerDependencies {
  const { store, log } = base;
  async function refuseRun(runId: string, stop: StopRequest, failure?: CallFailure): Promise<void> {
    const run = await findRunRow(store, runId);
    if (!run || state.hasRefused(run)) return;
    log.warn({ run_id: runId, agent: run.name, cause: stop.cause }, "this worker cannot serve the run");
    const { parameters = {} } = getOwnEntry(state.snapshot.config.config.agents, run.name) ?? {};
    // A URL with a submitter's value can reject a valid key, which says nothing about this worker.
    const isSubmittedUrl = failure?.role !== "judge" && Object.keys(parameters).length > 0;
    state.recordRefusal(run, stop, Boolean(failure?.error.isCredentialError) && !isSubmittedUrl);
    await onRefusal();
  }
  const admit = (runId: string): ReturnType<RunnerDependencies["admit"]> =>
    createAdmitFunction(
      store,
      state.snapshot,
      getSelf().pool,
    )(runId).catch(async (error) => {
      if (error instanceof StoreError || !(error instanceof UserError)) throw error;
      await refuseRun(runId, { cause: "refused", reason: error.message });
      throw new RunStoppedError(runId);
    });
  return { ...base, admit, refuseRun };
}

function buildSlotRequest({ snapshot }: WorkerState, run: RunRow): SlotRequest {
  const { config } = snapshot.config;
  const agent = getOwnEntry(config.agents, run.name);
  const endpoints = agent ? listAgentEndpoints(config, agent) : [];
  const slotCount = sumBy(endpoints, getMaxConcurrency) + (endpoints.length > 1 ? 0 : UNCONFIGURED_SLOT_COUNT);
  return {
    ...{ runId: run.id, team: run.team, endpoint: agent?.endpoint ?? "" },
    ...{ maxBatches: computeBatchCount(slotCount), hasStarted: run.planned > 0 },
  };
}

/** A run's activities, each of which executes only if this is the best worker for it and has a slot for its team. */
export function createRoutedActivities(
  dependencies: RunnerDependencies,
  state: WorkerState,
  { getSelf, acquireSlot }: RoutingContext,
): Activities {
  const { store } = dependencies;
  const activities = createActivities(dependencies);
  const wrapActivity = createActivityWrapper(dependencies);

  const executeRouted = createRoutedExecutor(dependencies, state, getSelf);

  const executeWithSlot = <Value>(
    ref: RunRef,
    execute: (run: RunRow) => Promise<ResultPayload<Value>>,
  ): Promise<ResultPayload<Value>> =>
    executeRouted(ref, async (run) => {
      const slot = acquireSlot(buildSlotRequest(state, run));
      const isQueued = "delayMs" in slot && run.planned === 0;
      try {
        if (isQueued !== (run.paused === QUEUED_REASON))
          await wrapActivity(ref, () => patchRun(store, ref, { paused: isQueued ? QUEUED_REASON : null }));
        if ("release" in slot) return await execute(run);
        // A batch returns to its workflow, which then schedules fewer at a time.
        return isQueued ? deferActivity(slot.delayMs) : { deferred: { delayMs: slot.delayMs, isBusy: true } };
      } finally {
        if ("release" in slot) slot.release();
      }
    });

  return {
    ...activities,
    prepare: (ref) =>
      executeWithSlot(ref, async (run) => {
        const result = await activities.prepare(ref);
        if ("done" in result && result.done && run.planned === 0) state.clearCredentialError(run.name);
        return result;
      }),
    probe: (ref, batchIndex) => executeWithSlot(ref, () => activities.probe(ref, batchIndex)),
    pause: (ref, outage, isTimedOut) => executeRouted(ref, () => activities.pause(ref, outage, isTimedOut)),
    pollJudgeBatches: (ref) => executeRouted(ref, () => activities.pollJudgeBatches(ref)),
    recheck: (ref, outage) => executeRouted(ref, () => activities.recheck(ref, outage)),
  };
}
