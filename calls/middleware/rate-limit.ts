import { observer } from "../../platform/observer.ts";
import { CallError } from "../../providers/types.ts";
import { type EndpointState, MAX_INLINE_WAIT_MS } from "../endpoint-state.ts";
import type { EndpointLimiter } from "../limits/limiter.ts";
import type { Attempt, EndpointMiddleware } from "../types.ts";
import { observeCall } from "./observe-call.ts";

/** A response is seldom as long as its limit, and the tokens-per-minute count is corrected afterwards. */
const MAX_RESERVED_OUTPUT_TOKENS = 1024;

/** Holds a limiter slot for the attempt, and reports the endpoint's throttling and rate headers to the limiter. */
export function createRateLimitMiddleware<Api>(
  state: EndpointState,
  limiter: EndpointLimiter,
): EndpointMiddleware<Attempt<Api>> {
  return (next) => async (attempt) => {
    const { call, context } = attempt;
    const { input_tokens, output_tokens } = call.estimatedUsage;
    const tokens = input_tokens + Math.min(output_tokens, MAX_RESERVED_OUTPUT_TOKENS);
    if (!call.isHealthCheck) state.throwIfInOutage();
    const slot = await observer.measureLimitWait(state, () =>
      limiter.acquire(
        { runId: state.run.runId, team: state.run.team, priority: context.priority, tokens },
        context.waitSignal,
      ),
    );

    let limiterUpdate: Promise<void> | undefined;
    const observedCall = observeCall(call, {
      onResult({ usage, rate }) {
        const exhaustedForMs = rate?.exhaustedForMs ?? 0;
        const isOutage = exhaustedForMs > MAX_INLINE_WAIT_MS;
        if (isOutage) state.startOutage(exhaustedForMs);
        const usedTokens = usage && usage.input_tokens + usage.output_tokens;
        limiterUpdate = slot.recordResponse(usedTokens, isOutage ? { ...rate, exhaustedForMs: 0 } : rate);
        // It is awaited only after the commit, and a rejection before then must not count as unhandled.
        limiterUpdate.catch(() => {});
        // The next call is then reserved in the transaction that stores this response. An agent holds its slot until
        // the commit, so that the next turn of the same conversation is queued for it.
        if (state.role === "judge") slot.release();
      },
      onError(error) {
        if (!(error instanceof CallError) || error.kind !== "throttled") return;
        const { retryAfterMs = 0 } = error;
        slot.recordThrottle(retryAfterMs > MAX_INLINE_WAIT_MS ? 0 : retryAfterMs);
      },
    });

    try {
      // An outage may have started while the attempt was queued.
      if (!call.isHealthCheck) state.throwIfInOutage();
      const result = await next({ ...attempt, call: observedCall });
      await limiterUpdate;
      return result;
    } finally {
      slot.release();
    }
  };
}
