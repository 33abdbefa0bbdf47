import { listRunsById } from "../store/fleet.ts";
import { isRunActive, type RunRef } from "../store/runs.ts";
import type { RunnerDependencies } from "./dependencies.ts";
import { createRunContext, type RunContext } from "./run-context.ts";

const POLL_INTERVAL_MS = 1000;
const IDLE_TIMEOUT_MS = 60_000;

export type WithRunContext = <Result>(ref: RunRef, operation: (run: RunContext) => Promise<Result>) => Promise<Result>;

interface CacheEntry {
  runId: string;
  context: Promise<RunContext>;
  referenceCount: number;
  lastUsedAtMs: number;
}

/** Shares one context among a run's operations on this worker. Polls the store for stops, and evicts idle contexts. */
export function createRunContextCache(dependencies: RunnerDependencies): WithRunContext {
  const entries = new Map<string, CacheEntry>();
  let pollTimer: NodeJS.Timeout | undefined;

  /** A worker creates a cache for each config that it loads, and a timer would keep the old ones in memory. */
  function stopPolling(): void {
    clearInterval(pollTimer);
    pollTimer = undefined;
  }

  async function pollRuns(): Promise<void> {
    const polled = [...entries];
    if (polled.length === 0) return stopPolling();
    const runIds = polled.map(([, { runId }]) => runId);
    const rowsById = new Map((await listRunsById(dependencies.store, runIds)).map((row) => [row.id, row]));
    for (const [key, { runId, context, referenceCount, lastUsedAtMs }] of polled) {
      const row = rowsById.get(runId);
      if (referenceCount > 0) context.then((run) => run.abortIfStopped(row)).catch(() => {});
      // A run that has ended can be deleted, and its id reused.
      else if (!row || !isRunActive(row) || performance.now() - lastUsedAtMs > IDLE_TIMEOUT_MS) entries.delete(key);
    }
  }

  return async (ref, operation) => {
    pollTimer ??= setInterval(() => pollRuns().catch(() => {}), POLL_INTERVAL_MS).unref();
    const key = `${ref.epoch} ${ref.runId}`;
    const entry = entries.getOrInsertComputed(key, () => {
      const context = createRunContext(dependencies, ref);
      context.catch(() => entries.delete(key));
      return { runId: ref.runId, context, referenceCount: 0, lastUsedAtMs: 0 };
    });
    entry.referenceCount++;
    try {
      return await operation(await entry.context);
    } finally {
      entry.referenceCount--;
      entry.lastUsedAtMs = performance.now();
    }
  };
}
