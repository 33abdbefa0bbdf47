import { setTimeout as sleep } from "node:timers/promises";
import type { Endpoint } from "../../engine/endpoint.ts";
import { CallError, mayHaveRun } from "../../providers/types.ts";
import { type EndpointState, MAX_INLINE_WAIT_MS } from "../endpoint-state.ts";
import type { CallContext, EndpointMiddleware, EndpointRequest } from "../types.ts";

/** A late or malformed response may be billed each time, so it gets few attempts. */
const MAX_ATTEMPTS = { timeout: 3, malformed: 3, unavailable: 12 };
/** After this many failures of one call over this long, a health check tells an outage from a failing request. */
const HEALTH_CHECK_AFTER = { failureCount: 3, durationMs: 500 };
const MIN_OUTAGE_MS = 1000;
/** An endpoint that has only throttled for this long is in an outage. */
const MAX_THROTTLED_MS = 10_000;
const MIN_THROTTLE_WAIT_MS = 50;
const MAX_BACKOFF_MS = { throttled: 5000, failed: 1000 };

type TransientFailureKind = keyof typeof MAX_ATTEMPTS;

/**
 * Under a high error rate calls fail many times and then succeed, which a request that the endpoint cannot handle never
 * does. So the limit on server errors grows with the most that any call has recovered from.
 */
export const getMaxAttempts = (state: EndpointState, kind: TransientFailureKind): number =>
  MAX_ATTEMPTS[kind] + (kind === "unavailable" ? 3 * state.maxRecoveredFailures : 0);

const computeBackoffMs = (failureCount: number, maxMs: number): number => Math.min(maxMs, 100 * 2 ** failureCount);

const sleepWithJitter = (durationMs: number, { waitSignal }: CallContext): Promise<void> =>
  sleep(durationMs * (1 + Math.random() / 4), undefined, { signal: waitSignal });

/** The only layer that retries. Each handler below returns when the call should be sent again, and throws otherwise. */
export function createRetryMiddleware<Api>(
  state: EndpointState,
  isHealthy: (context: CallContext) => Promise<boolean>,
): EndpointMiddleware<EndpointRequest<Api>> {
  function getFailureDurationMs(): number {
    state.firstFailureAtMs ??= performance.now();
    return performance.now() - state.firstFailureAtMs;
  }

  async function handleThrottling(error: CallError, failureCount: number, context: CallContext): Promise<void> {
    const backoffMs = computeBackoffMs(failureCount, MAX_BACKOFF_MS.throttled);
    const waitMs = Math.max(error.retryAfterMs ?? backoffMs, MIN_THROTTLE_WAIT_MS);
    if (getFailureDurationMs() > MAX_THROTTLED_MS || waitMs > MAX_INLINE_WAIT_MS)
      throw state.startOutage(Math.max(waitMs, MIN_OUTAGE_MS));
    await sleepWithJitter(waitMs, context);
  }

  async function handleTransientFailure(
    error: CallError & { kind: TransientFailureKind },
    failureCount: number,
    { call, context, maxAttempts }: EndpointRequest<Api>,
  ): Promise<void> {
    const { kind, retryAfterMs = 0 } = error;
    const detectsOutage = maxAttempts === undefined;
    const isLongWait = retryAfterMs > MAX_INLINE_WAIT_MS;
    if (detectsOutage && isLongWait) throw state.startOutage(retryAfterMs);
    const isPersistent =
      getFailureDurationMs() > HEALTH_CHECK_AFTER.durationMs && failureCount >= HEALTH_CHECK_AFTER.failureCount;
    const isExhausted =
      call.nonIdempotent || failureCount >= Math.min(maxAttempts ?? Infinity, getMaxAttempts(state, kind));
    if (detectsOutage && (isExhausted || isPersistent) && !(await isHealthy(context)))
      throw state.startOutage(MIN_OUTAGE_MS);
    if (isExhausted) throw error;
    const backoffMs = computeBackoffMs(failureCount, MAX_BACKOFF_MS.failed);
    await sleepWithJitter(Math.max(backoffMs, isLongWait ? 0 : retryAfterMs), context);
  }

  /** Drops an unsupported parameter, or moves a judge to its next fallback model. */
  async function handleRejection(error: CallError, attempted: Endpoint): Promise<void> {
    const { kind, parameter } = error;
    if (kind === "unsupported" && parameter && !attempted.unsupported?.includes(parameter))
      return state.recordObservation("unsupported", parameter);
    const lastModel = state.endpoint.fallback_models?.at(-1) ?? state.endpoint.model;
    if (kind === "model_missing" && state.role === "judge" && attempted.model && attempted.model !== lastModel)
      return state.recordObservation("model_missing", attempted.model);
    if (kind === "fatal" || kind === "model_missing")
      await state.run.stopRun({ cause: "endpoint", reason: error.message }, { role: state.role, error });
    throw error;
  }

  return (next) => async (request) => {
    const failureCounts = { timeout: 0, malformed: 0, unavailable: 0, throttled: 0 };
    for (;;) {
      const attempted = state.effectiveEndpoint;
      try {
        const result = await next(request);
        state.recordRecovery(failureCounts.unavailable);
        return result;
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        if (error.kind === "throttled") await handleThrottling(error, ++failureCounts.throttled, request.context);
        else if (mayHaveRun(error)) await handleTransientFailure(error, ++failureCounts[error.kind], request);
        else await handleRejection(error, attempted);
      }
    }
  };
}
