import { setTimeout as sleep } from "node:timers/promises";
import type { LiveFinding } from "../engine/live-finding.ts";
import type { Usage } from "../engine/scorecard.ts";
import { listLiveFindings } from "../store/live-findings.ts";
import { getRun, listUsage } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { RunRow } from "../store/tables.ts";

export const POLL_INTERVAL_MS = 250;

export interface Progress extends Pick<RunRow, "state" | "paused" | "planned" | "passed" | "failed" | "unscored"> {
  run_id: string;
  /** Null until a completion rate has been measured. */
  seconds_left: number | null;
  usage: Usage[];
  /** Up to 50 of the findings so far, breaches first. */
  findings: LiveFinding[];
}

type ProgressSource = Omit<Progress, "run_id" | "seconds_left"> & Pick<RunRow, "id" | "work_done" | "work_planned">;

export const streamProgress = (
  store: Store,
  runId: string,
  signal?: AbortSignal,
): AsyncGenerator<{ progress: Progress; run: RunRow }> =>
  pollProgress(
    async () => ({
      ...(await getRun(store, runId)),
      usage: await listUsage(store, runId),
      findings: await listLiveFindings(store, runId),
    }),
    POLL_INTERVAL_MS,
    signal,
  );

/** Yields the run's progress every `intervalMs`, until the caller stops iterating or `signal` aborts. */
export async function* pollProgress<Run extends ProgressSource>(
  loadRun: () => Promise<Run>,
  intervalMs: number,
  signal?: AbortSignal,
): AsyncGenerator<{ progress: Progress; run: Run }> {
  let firstSample: { timestampMs: number; workDone: number } | null = null;
  while (!signal?.aborted) {
    const run = await loadRun();
    const {
      id: runId,
      usage,
      findings,
      state,
      paused,
      planned,
      passed,
      failed,
      unscored,
      work_done,
      work_planned,
    } = run;
    // Excludes start-up and paused time from the completion rate.
    if (planned === 0 || paused) firstSample = null;
    else firstSample ??= { timestampMs: Date.now(), workDone: work_done };
    const workPerMs = firstSample ? (work_done - firstSample.workDone) / (Date.now() - firstSample.timestampMs) : 0;
    const seconds_left = workPerMs > 0 ? Math.ceil((work_planned - work_done) / workPerMs / 1000) : null;
    yield {
      run,
      progress: { run_id: runId, state, paused, planned, passed, failed, unscored, seconds_left, usage, findings },
    };
    await sleep(intervalMs, undefined, { signal }).catch(() => {});
  }
}
