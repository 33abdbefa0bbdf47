import { setMaxListeners } from "node:events";
import { CallError } from "./types.ts";

const MAX_TIMER_MS = 2 ** 31 - 1;

/** Aborts `operation` and rejects when `timeoutSeconds` elapse or `parentSignal` aborts. */
export function withDeadline<T>(
  timeoutSeconds: number,
  parentSignal: AbortSignal,
  operation: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (parentSignal.aborted) return Promise.reject(parentSignal.reason);
  const controller = new AbortController();
  const { promise: aborted, reject } = createRejectablePromise();
  const abortCall = (reason: unknown): void => {
    reject(reason);
    controller.abort(reason);
  };
  const onAbort = (): void => abortCall(parentSignal.reason);
  const timer = setTimeout(
    () =>
      abortCall(
        new CallError(
          "timeout",
          `no complete response arrived within ${timeoutSeconds} s. Raise its timeout if it is slow`,
        ),
      ),
    Math.min(timeoutSeconds * 1000, MAX_TIMER_MS),
  );
  // Many calls share `parentSignal`, and Node warns of a leak above ten listeners.
  setMaxListeners(0, parentSignal);
  parentSignal.addEventListener("abort", onAbort);
  return Promise.race([aborted, operation(controller.signal)]).finally(() => {
    clearTimeout(timer);
    parentSignal.removeEventListener("abort", onAbort);
  });
}

function createRejectablePromise(): { promise: Promise<never>; reject: (reason: unknown) => void } {
  let reject: (reason: unknown) => void = () => {};
  const promise = new Promise<never>((_, fail) => {
    reject = fail;
  });
  return { promise, reject };
}
