import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";

export interface PeriodicTask {
  /** True if the last iteration succeeded, and did so within three intervals. */
  isHealthy(): boolean;
  /** Starts the next iteration without waiting for the interval. */
  trigger(): void;
  /** Resolves once `signal` has aborted and the last iteration has ended. */
  ended: Promise<void>;
}

/** Runs `callback` now, then `intervalMs` after each iteration. Logs only the first of consecutive failures. */
export function startPeriodicTask(
  name: string,
  intervalMs: number,
  signal: AbortSignal,
  log: Logger,
  callback: () => Promise<unknown>,
): PeriodicTask {
  let lastSuccessAtMs: number | null = performance.now();
  let triggerController = new AbortController();
  async function runLoop(): Promise<void> {
    while (!signal.aborted) {
      triggerController = new AbortController();
      try {
        await callback();
        if (lastSuccessAtMs === null) log.info({ task: name }, "a periodic task recovered");
        lastSuccessAtMs = performance.now();
      } catch (err) {
        if (lastSuccessAtMs !== null && !signal.aborted)
          log.warn({ err, task: name }, "a periodic task failed, and will be retried");
        lastSuccessAtMs = null;
      }
      await sleep(intervalMs, undefined, { signal: AbortSignal.any([signal, triggerController.signal]) }).catch(
        () => {},
      );
    }
  }
  return {
    isHealthy: () => lastSuccessAtMs !== null && performance.now() - lastSuccessAtMs < 3 * intervalMs,
    trigger: () => triggerController.abort(),
    ended: runLoop(),
  };
}
