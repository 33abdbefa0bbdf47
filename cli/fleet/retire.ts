import { isFleetConfigured } from "../../client/control.ts";
import { retirePool } from "../../client/fleet/retire.ts";
import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import { UserError } from "../../engine/errors.ts";
import { printLines } from "../print.ts";

export async function retireCommand(pool: string): Promise<void> {
  if (!isFleetConfigured(getProcessContext()))
    throw new UserError("Only a fleet has pools. Set REMIT_STORE and TEMPORAL_ADDRESS.");
  const agents = await withWorkspace(getProcessContext(), (workspace) => retirePool(workspace, pool));
  printLines(
    `Retired the pool ${pool}, with these agents and their schedules: ${agents.join(", ")}. Their runs are kept.`,
  );
}
