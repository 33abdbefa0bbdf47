// The workflow waits for the judges' batches on durable timers, so the wait holds no worker slot.
import { ActivityFailure, proxyActivities, sleep } from "@temporalio/workflow";
import type { Activities } from "../activities/contract.ts";
import type { RunRef } from "../store/runs.ts";

/** OpenAI takes up to ten minutes to cancel a batch. */
const CANCELLATION_TIMEOUT_MS = 15 * 60_000;

const { pollJudgeBatches, cancelJudgeBatches } = proxyActivities<Activities>({
  startToCloseTimeout: "1 day",
  heartbeatTimeout: "30s",
  retry: { initialInterval: "200ms", maximumInterval: "5s", maximumAttempts: 12 },
});

/** Polls once and waits for the next poll. Returns false when the run has stopped or has no work left. */
export async function waitForJudgeBatches(run: RunRef): Promise<boolean> {
  const result = await pollJudgeBatches(run);
  const delayMs = "deferred" in result ? result.deferred.delayMs : "done" in result ? result.done : null;
  if (delayMs) await sleep(delayMs);
  return delayMs !== null;
}

/** Cancels the batches that are still open and waits for their results. A failure leaves them to a resume. */
export async function drainJudgeBatches(run: RunRef): Promise<void> {
  const startedAtMs = Date.now();
  try {
    while (Date.now() - startedAtMs < CANCELLATION_TIMEOUT_MS) {
      const result = await cancelJudgeBatches(run);
      if (!("done" in result) || result.done === null) return;
      await sleep(Math.min(result.done, 1000 + (Date.now() - startedAtMs) / 4));
    }
  } catch (error) {
    if (!(error instanceof ActivityFailure)) throw error;
  }
}
