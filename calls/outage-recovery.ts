import { setTimeout as sleep } from "node:timers/promises";
import type { EndpointClient } from "./endpoint-client.ts";
import { EndpointOutageError } from "./errors.ts";
import { createOutageStop, formatPauseReason, type OutageActions, waitForRecovery } from "./outage-policy.ts";
import type { CallContext } from "./types.ts";

export interface OutageOptions {
  timeoutSeconds: number;
  /** `reason` is null when the pause ends. */
  onPauseChange(reason: string | null): void | Promise<void>;
}

export type RetryUntilRecovered = <Result>(operation: () => Promise<Result>) => Promise<Result>;

/** Applies the outage policy in this process, for calls outside a workflow. Concurrent operations share one wait. */
export function createOutageRecovery<Api>(
  client: EndpointClient<Api>,
  context: CallContext,
  { timeoutSeconds, onPauseChange }: OutageOptions,
): RetryUntilRecovered {
  let deadlineMs: number | null = null;
  let recovery: Promise<void> | null = null;

  const actions: OutageActions = {
    async pause(outage, isTimedOut) {
      if (isTimedOut) await client.state.run.stopRun(createOutageStop(outage, timeoutSeconds));
      await onPauseChange(formatPauseReason(outage, timeoutSeconds));
      return true;
    },
    sleep: (durationMs) => sleep(durationMs, true, { signal: context.waitSignal }),
    async recheck() {
      const outage = await client.recheckOutage(context);
      if (!outage) await onPauseChange(null);
      return outage;
    },
  };

  return async (operation) => {
    for (;;) {
      try {
        const result = await operation();
        if (!recovery) deadlineMs = null;
        return result;
      } catch (error) {
        if (!(error instanceof EndpointOutageError)) throw error;
        deadlineMs ??= Date.now() + timeoutSeconds * 1000;
        recovery ??= waitForRecovery(error.outage, deadlineMs, actions).finally(() => {
          recovery = null;
        });
        await recovery;
      }
    }
  };
}
