import type { EndpointState } from "../endpoint-state.ts";
import type { CallContext, EndpointMiddleware, EndpointRequest } from "../types.ts";

/** A router may answer with any of its models, so one reply from another model proves no change. */
const MAX_GREETINGS = 5;

/**
 * Stops a resumed run whose agent now answers with another model, before a response of that model is stored.
 * `getGreetingModel` sends the request that the preflight sent, and returns the model that answered it.
 */
export function createModelCheckMiddleware<Api>(
  state: EndpointState,
  getGreetingModel: (context: CallContext) => Promise<string | undefined>,
): EndpointMiddleware<EndpointRequest<Api>> {
  let pendingCheck: Promise<void> | null = null;

  async function checkModel(model: string, context: CallContext): Promise<void> {
    const newModels = new Set([model]);
    for (let count = 0; count < MAX_GREETINGS && state.expectedModels; count++)
      newModels.add((await getGreetingModel(context)) ?? model);
    const { expectedModels } = state;
    const isRouter = expectedModels !== null && expectedModels.length > 1 && newModels.size > 1;
    if (expectedModels && !isRouter) {
      const change = `from model ${expectedModels.join(", ")} to ${[...newModels].join(", ")}`;
      const reason = `Endpoint ${state.endpoint.name} changed ${change}. Restore it, or start a new run.`;
      await state.run.stopRun({ cause: "endpoint", reason });
    }
    state.expectedModels = null;
  }

  return (next) => async (request) => {
    const result = await next(request);
    if (result.unexpectedModel === undefined || request.call.isHealthCheck) return result;
    pendingCheck ??= checkModel(result.unexpectedModel, request.context).finally(() => {
      pendingCheck = null;
    });
    await pendingCheck;
    await state.recordObservation("model", result.unexpectedModel);
    const entry = request.createCacheEntry?.(result.response);
    return entry ? { ...result, response: await state.run.usageTracker.settle(null, entry) } : result;
  };
}
