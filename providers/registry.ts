import type { Endpoint, Secrets } from "../engine/endpoint.ts";
import type { BatchApi } from "./batch/types.ts";
import { connectChat, connectHooks } from "./connect.ts";
import type { Protocol } from "./protocol-traits.ts";
import { getProvider } from "./provider-table.ts";
import type { Chat, Hooks } from "./types.ts";

/** Opens endpoints. Opening one sends no request. */
export interface Connector {
  connectChat(endpoint: Endpoint, role: "agent" | "judge"): Promise<Chat>;
  connectHooks(endpoint: Endpoint): Promise<Hooks>;
}

export interface ProviderRegistry extends Connector {
  /** For an endpoint that has a batch API. `signal` aborts its requests. */
  connectBatch(endpoint: Endpoint, signal: AbortSignal): Promise<BatchApi>;
}

/** Dispatches on the endpoint's protocol. `connectors` supplies the protocols that are implemented elsewhere. */
export function createProviderRegistry(
  secrets: Secrets,
  connectors: Partial<Record<Protocol, Connector>>,
): ProviderRegistry {
  const builtIn: Connector = {
    connectChat: (endpoint) => connectChat(endpoint, secrets),
    connectHooks: (endpoint) => connectHooks(endpoint, secrets),
  };
  const getConnector = ({ provider }: Endpoint): Connector => connectors[getProvider(provider).protocol] ?? builtIn;
  return {
    connectChat: (endpoint, role) => getConnector(endpoint).connectChat(endpoint, role),
    connectHooks: (endpoint) => getConnector(endpoint).connectHooks(endpoint),
    connectBatch: async (endpoint, signal) =>
      (await import("./batch/connect.ts")).connectBatch(endpoint, secrets, signal),
  };
}
