import { readEnvironment } from "../config/environment.ts";
import type { Context } from "../config/options.ts";
import { isServiceConfigured } from "../config/service-settings.ts";
import { resolveStoreAddress } from "../store/store.ts";
import { startTelemetry } from "../workers/telemetry.ts";
import type { Workspace } from "../workers/workspace.ts";
import type { AuditControl } from "./audit-control.ts";
import { getDeploymentMode } from "./deployment-mode.ts";

export const isFleet = ({ store }: Workspace): boolean => getDeploymentMode(store) === "fleet";

export const isFleetConfigured = ({ cwd, env }: Context): boolean =>
  resolveStoreAddress(cwd, readEnvironment(cwd, env)).kind === "postgres";

/** True if runs are submitted to a fleet or to the service, and not executed in this process. */
export const isBackendShared = (context: Context): boolean =>
  isServiceConfigured(readEnvironment(context.cwd, context.env)) || isFleetConfigured(context);

async function createControl(workspace: Workspace, config: string | undefined): Promise<AuditControl> {
  if (isFleet(workspace)) return (await import("./control-fleet.ts")).createFleetControl(workspace);
  return (await import("./control-embedded.ts")).createEmbeddedControl(workspace, config);
}

/** Submits to the fleet if the store is PostgreSQL. Otherwise runs the agents of `config` in this process. */
export async function openControl(
  workspace: Workspace,
  { config, warn = console.error }: { config?: string; warn?(message: string): void } = {},
): Promise<AuditControl> {
  const stopTelemetry = await startTelemetry({ env: workspace.env, warn });
  try {
    const control = await createControl(workspace, config);
    return { ...control, close: () => control.close().finally(stopTelemetry) };
  } catch (error) {
    await stopTelemetry();
    throw error;
  }
}
