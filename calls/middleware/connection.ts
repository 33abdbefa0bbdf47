import type { Endpoint } from "../../engine/endpoint.ts";
import type { EndpointState } from "../endpoint-state.ts";
import type { Attempt, Connection, EndpointMiddleware, EndpointRequest } from "../types.ts";

/** Connects on first use, and again whenever the endpoint's overrides change. */
export function createConnectionMiddleware<Api>(
  state: EndpointState,
  connect: (endpoint: Endpoint) => Promise<Connection<Api>>,
): EndpointMiddleware<EndpointRequest<Api>, Attempt<Api>> {
  let current: { endpoint: Endpoint; connection: Promise<Connection<Api>> } | undefined;
  return (next) => async (request) => {
    const endpoint = state.effectiveEndpoint;
    if (current?.endpoint !== endpoint) current = { endpoint, connection: connect(endpoint) };
    return next({ ...request, connection: await current.connection });
  };
}
