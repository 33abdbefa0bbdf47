import {
  ActivityFailure,
  CancellationScope,
  continueAsNew,
  isCancellation,
  setWorkflowOptions,
  sleep,
  workflowInfo,
} from "@temporalio/workflow";
import { type OutageActions, waitForRecovery } from "../calls/outage-policy.ts";
import { takeNextBatch } from "../engine/plan/batch-groups.ts";
import type { RunRef } from "../store/runs.ts";
import { drainJudgeBatches, waitForJudgeBatches } from "./judge-batches.ts";
import {
  aggregateRun,
  type BatchResult,
  listPendingBatches,
  pauseRun,
  prepareRun,
  recheckOutage,
  runProbeBatch,
} from "./run-activities.ts";

/** At about six events per batch, a history stays under a fifth of Temporal's limit. */
const BATCHES_PER_ROUND = 1000;
const MAX_HISTORY_LENGTH = 2000;
/** Deferrals add events without finishing a batch, so they end a round at this length. */
const MAX_DEFERRED_HISTORY_LENGTH = 10_000;
/** How often a paused workflow checks whether its run was cancelled. */
const STOP_POLL_INTERVAL_MS = 30_000;

interface Round {
  /** Why it ended early. A stop takes precedence over an outage. */
  interruption: Extract<BatchResult, { status: "stopped" | "outage" }> | null;
  finishedCount: number;
  maxConcurrentBatches: number;
}

/** Keeps up to `maxConcurrentBatches` running, and starts no more once one is interrupted. */
async function runRound(run: RunRef, pending: number[], maxConcurrentBatches: number): Promise<Round> {
  const round: Round = { interruption: null, finishedCount: 0, maxConcurrentBatches };
  const running = new Map<number, Promise<void>>();
  let hasDeferrals = false;
  const runBatch = async (batchIndex: number): Promise<void> => {
    const result = await runProbeBatch(run, batchIndex);
    if (result.status === "deferred") {
      hasDeferrals = true;
      // The next batch that finishes restores the limit.
      if (result.deferral.isBusy) round.maxConcurrentBatches = 1;
      await sleep(result.deferral.delayMs);
    }
    running.delete(batchIndex);
    if (result.status === "deferred") {
      pending.splice(pending.findLastIndex((index) => index < batchIndex) + 1, 0, batchIndex);
    } else if (result.status === "finished") {
      round.finishedCount++;
      round.maxConcurrentBatches = result.maxConcurrentBatches ?? round.maxConcurrentBatches;
    } else if (!round.interruption || result.status === "stopped") round.interruption = result;
  };
  for (;;) {
    const isHistoryFull = hasDeferrals && workflowInfo().historyLength > MAX_DEFERRED_HISTORY_LENGTH;
    while (!round.interruption && !isHistoryFull && running.size < round.maxConcurrentBatches) {
      const batchIndex = takeNextBatch(pending, [...running.keys()]);
      if (batchIndex === undefined) break;
      running.set(batchIndex, runBatch(batchIndex));
    }
    if (running.size === 0) return round;
    await Promise.race(running.values());
  }
}

/** The workflow waits on durable timers, so an outage holds no worker slot. */
const createOutageActions = (run: RunRef): OutageActions => ({
  pause: (outage, isTimedOut) => pauseRun(run, outage, isTimedOut),
  recheck: (outage) => recheckOutage(run, outage),
  async sleep(durationMs) {
    const endsAtMs = Date.now() + durationMs;
    while (Date.now() < endsAtMs) {
      await sleep(Math.min(endsAtMs - Date.now(), STOP_POLL_INTERVAL_MS));
      if (Date.now() < endsAtMs && (await listPendingBatches(run, 1)).length === 0) return false;
    }
    return true;
  },
});

async function runAllBatches(
  run: RunRef,
  outageStartedAtMs: number | null,
  cleanup: { hasJudgeBatches: boolean },
): Promise<void> {
  const continueIfHistoryIsLong = async (): Promise<void> => {
    if (workflowInfo().historyLength > MAX_HISTORY_LENGTH) await continueAsNew<typeof audit>(run, outageStartedAtMs);
  };
  let settings = await prepareRun(run);
  for (; settings && "delayMs" in settings; settings = await prepareRun(run)) {
    await sleep(settings.delayMs);
    await continueIfHistoryIsLong();
  }
  if (!settings) return;
  cleanup.hasJudgeBatches = settings.usesJudgeBatches === true;
  let { maxConcurrentBatches } = settings;
  for (;;) {
    const pending = await listPendingBatches(run, BATCHES_PER_ROUND);
    if (pending.length === 0 && !(settings.usesJudgeBatches && (await waitForJudgeBatches(run)))) return;
    const round = await runRound(run, pending, maxConcurrentBatches);
    const { interruption } = round;
    if (interruption?.status === "stopped") return;
    maxConcurrentBatches = round.maxConcurrentBatches;
    if (round.finishedCount > 0) outageStartedAtMs = null;
    if (interruption) {
      outageStartedAtMs ??= Date.now();
      await waitForRecovery(
        interruption.outage,
        outageStartedAtMs + settings.outageTimeoutMs,
        createOutageActions(run),
      );
    }
    await continueIfHistoryIsLong();
  }
}

/** Plans, probes and scores one run. It carries ids and counts only; the store is the source of truth. */
export async function audit(run: RunRef, outageStartedAtMs: number | null = null): Promise<void> {
  let hasFailed = false;
  const cleanup = { hasJudgeBatches: false };
  try {
    await runAllBatches(run, outageStartedAtMs, cleanup);
  } catch (error) {
    if (!(error instanceof ActivityFailure) && !isCancellation(error)) throw error;
    hasFailed = !isCancellation(error);
  }
  if (cleanup.hasJudgeBatches) await CancellationScope.nonCancellable(() => drainJudgeBatches(run));
  await CancellationScope.nonCancellable(() => aggregateRun(run, hasFailed));
}

// On a fleet an audit is a child workflow, and stays on the build that started it. Embedded workers are unversioned.
setWorkflowOptions(() => (workflowInfo().parent ? { versioningBehavior: "PINNED" } : {}), audit);
