import type { Endpoint } from "../engine/endpoint.ts";
import type { EndpointObservation } from "../store/responses.ts";

export const getObservedValues = (
  observations: EndpointObservation[],
  { name }: Endpoint,
  kind: EndpointObservation["kind"],
): string[] =>
  observations
    .filter((observation) => observation.endpoint === name && observation.kind === kind)
    .map(({ value }) => value);

/** Returns `endpoint` without the parameters that it rejected, and with the first of its models that still exists. */
export function applyEndpointOverrides(endpoint: Endpoint, observations: EndpointObservation[]): Endpoint {
  const missingModels = getObservedValues(observations, endpoint, "model_missing");
  const model = [endpoint.model, ...(endpoint.fallback_models ?? [])].find(
    (name) => name && !missingModels.includes(name),
  );
  return {
    ...endpoint,
    model: model ?? endpoint.model,
    unsupported: getObservedValues(observations, endpoint, "unsupported"),
  };
}
