import { computeCacheSaving } from "../../engine/tokens.ts";
import { CallError } from "../../providers/types.ts";
import type { EndpointState } from "../endpoint-state.ts";
import type { CallResult, EndpointMiddleware, ReservedAttempt } from "../types.ts";

/** Replaces the reservation with the actual usage, in the transaction that stores the response. */
export function createUsageMiddleware<Api>(state: EndpointState): EndpointMiddleware<ReservedAttempt<Api>> {
  const { role, endpoint, run } = state;

  async function releaseReservation({ reservedCost }: ReservedAttempt<Api>, error: CallError): Promise<void> {
    const counts = error.kind === "throttled" && { calls: -1, throttled: 1 };
    const cost = reservedCost && -reservedCost;
    await run.usageTracker.settle({ endpoint, role, cost, unsettledCost: cost, ...counts }, null);
  }

  async function commitResult(attempt: ReservedAttempt<Api>, result: CallResult): Promise<CallResult> {
    const { call, connection, reservedCost, createCacheEntry } = attempt;
    const { response, usage, model, build, callsPath } = result;
    const [expectedBuild = build] = state.getObservedValues("build");
    const hasBuildChanged = build !== undefined && build !== expectedBuild;
    if (model && state.expectedModels?.includes(model)) state.expectedModels = null;
    const unexpectedModel = state.expectedModels ? model : undefined;
    const { computeCost } = connection;
    const cost = computeCost && reservedCost !== null ? computeCost(usage ?? call.estimatedUsage) - reservedCost : null;
    const cache_saving = computeCost && usage ? computeCacheSaving(computeCost, usage) : 0;
    const charge = { endpoint, role, ...usage, cost, cache_saving, unsettledCost: reservedCost && -reservedCost };
    const entry = createCacheEntry && !hasBuildChanged && !unexpectedModel ? createCacheEntry(response) : null;
    const [storedResponse] = await Promise.all([
      run.usageTracker.settle(charge, entry),
      model && !unexpectedModel && state.recordObservation("model", model),
      callsPath?.isMatched && state.recordObservation("calls_path", "matched"),
      callsPath?.isMatched === false &&
        state.getObservedValues("response_keys").length === 0 &&
        state.recordObservation("response_keys", callsPath.responseKeys),
      build && !hasBuildChanged && state.recordObservation("build", build),
    ]);
    if (hasBuildChanged) {
      const reason = `Endpoint ${endpoint.name} changed from build ${expectedBuild} to ${build}. Restore it, or start a new run.`;
      await run.stopRun({ cause: "endpoint", reason });
    }
    // When two attempts race, both continue with the response that was stored first.
    return entry ? { ...result, response: storedResponse } : { ...result, unexpectedModel };
  }

  return (next) => async (attempt) => {
    const result = await next(attempt).catch(async (error: unknown) => {
      if (error instanceof CallError && !error.billed) await releaseReservation(attempt, error);
      throw error;
    });
    state.firstFailureAtMs = null;
    return commitResult(attempt, result);
  };
}
