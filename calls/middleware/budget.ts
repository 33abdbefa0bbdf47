import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { EndpointState } from "../endpoint-state.ts";
import { LeaseLostError, RunStoppedError } from "../errors.ts";
import type { Attempt, Connection, EndpointMiddleware, ReservedAttempt } from "../types.ts";
import { observeCall } from "./observe-call.ts";

/** What an agent that adds its own prompt may bill for one call: a whole context window. */
const MAX_HIDDEN_INPUT_TOKENS = 1_000_000;

/** Reserves one call and its maximum cost before the attempt is sent. Stops the run when a budget is spent. */
export function createBudgetMiddleware<Api>(
  state: EndpointState,
): EndpointMiddleware<Attempt<Api>, ReservedAttempt<Api>> {
  const { role, endpoint, run } = state;
  const { usageTracker, callsInFlight } = run;
  /** The most tokens that any call used beyond its estimate, as when an agent adds a long prompt of its own. */
  const overrun = { inputTokens: 0, outputTokens: 0 };
  let overrunLoaded: Promise<void> | undefined;
  let inFlightCount = 0;
  /** The probes' calls that have been billed. A greeting says little about the bill of a probe. */
  let billedCount = 0;

  /**
   * Each call in flight may bill more than it reserved, by an amount that shrinks as bills are seen. Another starts only
   * if the budget covers that, so a large budget never waits. Remit writes a judge's whole prompt, so it needs no margin.
   */
  function computeCostMargin({ computeCost }: Connection<Api>, otherCallCount: number): number {
    if (role !== "agent" || !computeCost) return 0;
    const input_tokens = Math.ceil(MAX_HIDDEN_INPUT_TOKENS / (billedCount + 1));
    return otherCallCount * computeCost({ input_tokens, output_tokens: 0 });
  }

  function recordOverrun(inputTokens: number, outputTokens: number): void {
    overrun.inputTokens = Math.ceil(Math.max(overrun.inputTokens, inputTokens));
    overrun.outputTokens = Math.ceil(Math.max(overrun.outputTokens, outputTokens));
  }

  /** After a resume, or on another worker, the run's average call is the only estimate of the overrun. */
  async function loadOverrun(): Promise<void> {
    const usage = (await usageTracker.usage()).find((row) => row.role === role && row.endpoint === endpoint.name);
    if (usage?.calls) recordOverrun(usage.input_tokens / usage.calls, usage.output_tokens / usage.calls);
  }

  function computeMaxCost({ call: { estimatedUsage }, connection }: Attempt<Api>): number | null {
    const input_tokens = estimatedUsage.input_tokens + overrun.inputTokens;
    const output_tokens = estimatedUsage.output_tokens + overrun.outputTokens;
    return connection.computeCost?.({ ...estimatedUsage, input_tokens, output_tokens }) ?? null;
  }

  /**
   * Returns the reserved cost. A call in flight may release part of its reservation, so the budget is spent only when
   * there is none.
   */
  async function reserveCall(attempt: Attempt<Api>): Promise<number | null> {
    const { lease } = attempt.context;
    let hasMargin = false;
    function getCostMargin(acceptedCount: number): number {
      const margin = computeCostMargin(attempt.connection, inFlightCount + acceptedCount);
      hasMargin = margin > 0;
      return margin;
    }
    for (;;) {
      const cost = computeMaxCost(attempt);
      const previousInFlightCount = callsInFlight.size;
      const denial = await usageTracker.reserve(lease, {
        endpoint,
        role,
        calls: 1,
        cost,
        unsettledCost: cost,
        getCostMargin,
      });
      if (!denial) return cost;
      if (denial.kind !== "budget")
        throw denial.kind === "lease" ? new LeaseLostError(run.runId, lease) : new RunStoppedError(run.runId);
      // Lets the calls that were reserved in the same transaction enter `callsInFlight`.
      await yieldToEventLoop();
      if (!hasMargin && previousInFlightCount + callsInFlight.size === 0)
        await run.stopRun({ cause: "budget", reason: denial.reason });
      if (callsInFlight.size > 0) await Promise.race(callsInFlight).catch(() => {});
    }
  }

  return (next) => async (attempt) => {
    const { call } = attempt;
    const { input_tokens, output_tokens } = call.estimatedUsage;
    overrunLoaded ??= loadOverrun();
    await overrunLoaded;
    const reservedCost = await reserveCall(attempt);
    inFlightCount++;

    const observedCall = observeCall(call, {
      onResult({ usage }) {
        if (!call.isHealthCheck) billedCount++;
        if (usage) recordOverrun(usage.input_tokens - input_tokens, usage.output_tokens - output_tokens);
      },
    });
    const pendingResult = next({ ...attempt, call: observedCall, reservedCost });
    callsInFlight.add(pendingResult);
    return pendingResult.finally(() => {
      inFlightCount--;
      callsInFlight.delete(pendingResult);
    });
  };
}
