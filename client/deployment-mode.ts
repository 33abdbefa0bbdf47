import type { DeploymentMode } from "../runner/dependencies.ts";
import type { Store } from "../store/store.ts";

/** A PostgreSQL store is shared with other machines, so it selects the fleet. */
export const getDeploymentMode = ({ kind }: Pick<Store, "kind">): DeploymentMode =>
  kind === "postgres" ? "fleet" : "embedded";
