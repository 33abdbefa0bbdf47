import { type Connector, createProviderRegistry } from "../providers/registry.ts";
import type { ConnectorFactory, PlanInputs } from "../runner/dependencies.ts";
import type { Sample } from "../sample/index.ts";

/** Loads the sample on first use. */
function createMockConnector(planInputs: PlanInputs): Connector {
  let sample: Promise<Sample> | undefined;
  const loadSample = (): Promise<Sample> =>
    (sample ??= import("../sample/index.ts").then(({ createSample }) => createSample(planInputs)));
  return {
    connectChat: async (_endpoint, role) => (await loadSample())[role],
    connectHooks: async () => (await loadSample()).hooks,
  };
}

/** Every provider, with the sample registered as `mock`. */
export const createConnector: ConnectorFactory = (secrets, planInputs) =>
  createProviderRegistry(secrets, { mock: createMockConnector(planInputs) });
