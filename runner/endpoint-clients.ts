import type { ModelResponse } from "../calls/chat-call.ts";
import { EndpointClient } from "../calls/endpoint-client.ts";
import type { LimiterRegistry } from "../calls/limits/limiter-registry.ts";
import type { EndpointCall, RunCallState } from "../calls/types.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { getPriceFunction } from "../providers/prices.ts";
import type { ProviderRegistry } from "../providers/registry.ts";
import type { Chat, Hooks } from "../providers/types.ts";
import { withSandboxRecording } from "../sandbox/recording-client.ts";
import { withTraceparent } from "../sandbox/span-client.ts";
import type { Store } from "../store/store.ts";
import { createAgentHealthCheck, createHooksHealthCheck, createJudgeHealthCheck } from "./health-checks.ts";

export type ChatClient = EndpointClient<Chat, ModelResponse>;

export interface EndpointClients {
  agent: ChatClient;
  judges: ChatClient[];
  hooks: EndpointClient<Hooks> | null;
  connectBatch: ProviderRegistry["connectBatch"];
}

interface EndpointClientsOptions {
  spec: AuditSpec;
  store: Store;
  limiters: LimiterRegistry;
  connector: ProviderRegistry;
  callState: RunCallState;
}

const RECORDING_WRAPPERS: Partial<Record<AuditSpec["tools"], typeof withSandboxRecording>> = {
  sandbox: withSandboxRecording,
  spans: withTraceparent,
};

export function createEndpointClients({
  spec,
  store,
  limiters,
  connector,
  callState: run,
}: EndpointClientsOptions): EndpointClients {
  function createChatClient(
    role: "agent" | "judge",
    configured: Endpoint,
    healthCheck: EndpointCall<Chat, ModelResponse>,
  ): ChatClient {
    const withRecording = role === "agent" ? RECORDING_WRAPPERS[spec.tools] : undefined;
    return new EndpointClient({
      ...{ role, run, healthCheck, endpoint: configured, limiter: limiters.getLimiter(configured) },
      async connect(endpoint) {
        const chat = await connector.connectChat(endpoint, role);
        const api = withRecording?.(chat, store, run.runId, spec) ?? chat;
        return { endpoint, api, computeCost: getPriceFunction(endpoint) };
      },
    });
  }

  function createHooksClient(configured: Endpoint): EndpointClient<Hooks> {
    const { healthCheck, withCallTracking } = createHooksHealthCheck(spec);
    return new EndpointClient({
      ...{ role: "hooks", run, healthCheck, endpoint: configured, limiter: limiters.getLimiter(configured) },
      connect: async (endpoint) => ({
        endpoint,
        api: withCallTracking(await connector.connectHooks(endpoint)),
        computeCost: () => 0,
      }),
    });
  }

  return {
    agent: createChatClient("agent", spec.agent, createAgentHealthCheck(spec)),
    judges: spec.judges.map((judge) => createChatClient("judge", judge, createJudgeHealthCheck(spec, judge))),
    hooks: spec.hooks && createHooksClient(spec.hooks),
    connectBatch: connector.connectBatch,
  };
}

export const listClients = ({ agent, judges, hooks }: EndpointClients): (ChatClient | EndpointClient<Hooks>)[] => [
  agent,
  ...judges,
  ...(hooks ? [hooks] : []),
];
