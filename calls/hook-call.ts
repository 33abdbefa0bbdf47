import type { Hooks } from "../providers/types.ts";
import type { EndpointCall } from "./types.ts";

/** Hooks use no tokens. */
export const createHookCall = <Response>(
  invoke: (hooks: Hooks, signal: AbortSignal) => Promise<Response>,
): EndpointCall<Hooks, Response> => ({
  estimatedUsage: { input_tokens: 0, output_tokens: 0 },
  send: async (hooks, signal) => ({ response: await invoke(hooks, signal) }),
});

/** Its response is those of the named hooks that the agent implements. */
export const createHookDiscoveryCall = (getHookNames: () => string[]): EndpointCall<Hooks, string[]> =>
  createHookCall((hooks, signal) => hooks.discover(getHookNames(), signal));
