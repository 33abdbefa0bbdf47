import type { Endpoint } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import type { Budget } from "../engine/spec.ts";
import { getPriceFunction } from "../providers/prices.ts";
import { CallError } from "../providers/types.ts";
import type { EndpointClient } from "./endpoint-client.ts";
import { createOutageRecovery, type OutageOptions } from "./outage-recovery.ts";
import type { CallContext, EndpointCall } from "./types.ts";

const PREFLIGHT_ATTEMPTS = 4;

export function assertPricesKnown(endpoints: Endpoint[], budget: Budget, teamMonthlyCost?: number): void {
  const unpriced = endpoints
    .filter(({ limits }) => budget.max_cost !== undefined || teamMonthlyCost || limits?.monthly_cost)
    .filter((endpoint) =>
      [endpoint.model, ...(endpoint.fallback_models ?? [])].some((model) => !getPriceFunction({ ...endpoint, model })),
    );
  if (unpriced.length === 0) return;
  const names = unpriced.map(({ name }) => name).join(" and ");
  throw new UserError(
    `A cost cap needs prices, and that of ${names} is unknown. Give the endpoint a \`price\` in the config.`,
  );
}

/** Stops the run on a wrong key, URL or model before any probe is sent. Waits for an endpoint that only throttles. */
export async function sendPreflightCall<Api, Response>(
  client: EndpointClient<Api>,
  call: EndpointCall<Api, Response>,
  context: CallContext,
  outageOptions: OutageOptions,
): Promise<Response> {
  const retryUntilRecovered = createOutageRecovery(client, context, outageOptions);
  try {
    return await retryUntilRecovered(() => client.call(call, context, { maxAttempts: PREFLIGHT_ATTEMPTS }));
  } catch (error) {
    if (error instanceof CallError)
      return client.state.run.stopRun({ cause: "endpoint", reason: error.message }, { role: client.state.role, error });
    throw error;
  }
}
