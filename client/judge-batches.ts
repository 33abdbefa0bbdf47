import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Runner } from "../runner/runner.ts";
import type { RunRef } from "../store/runs.ts";

const TIMEOUT_MS = 5000;
const POLL_INTERVAL_MS = 500;

/** An interrupt abandons the workflow, so this process cancels the judges' batches. A resume collects late results. */
export async function cancelBatchesOnInterrupt(runner: Runner, ref: RunRef, log: Logger): Promise<void> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    while ((await runner.cancelJudgeBatches(ref, signal)) !== null)
      await sleep(POLL_INTERVAL_MS, undefined, { signal });
  } catch (err) {
    if (!signal.aborted) log.warn({ err, run_id: ref.runId }, "the judges' batches were not cancelled");
  }
}
