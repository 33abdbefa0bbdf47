import type { RunCallbacks } from "../../client/audit.ts";
import { createProgressDisplay } from "./progress.ts";

export const EXIT_INTERRUPTED = 130;

/** Displays progress while `callback` runs. The first SIGINT or SIGTERM aborts its `signal`; the second exits. */
export async function runWithProgress<T>(
  quiet: boolean | undefined,
  callback: (callbacks: RunCallbacks) => Promise<T>,
): Promise<T> {
  const interruptController = new AbortController();
  const display = createProgressDisplay(quiet ?? false);
  const onSignal = (): void => {
    if (interruptController.signal.aborted) process.exit(EXIT_INTERRUPTED);
    process.exitCode = EXIT_INTERRUPTED;
    interruptController.abort();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  try {
    return await callback({ ...display, signal: interruptController.signal });
  } finally {
    display.end();
    process.off("SIGINT", onSignal).off("SIGTERM", onSignal);
  }
}
