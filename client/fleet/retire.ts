import { UserError } from "../../engine/errors.ts";
import { listLiveWorkers, listRegisteredAgents, replaceAgentRegistrations } from "../../store/fleet.ts";
import { syncSchedules } from "../../workers/fleet/schedules.ts";
import { openTemporal } from "../../workers/fleet/temporal.ts";
import type { Workspace } from "../../workers/workspace.ts";

/** Deletes the agent registrations and schedules of `pool`, and returns the agent names. Runs are kept. */
export async function retirePool({ store, env }: Workspace, pool: string): Promise<string[]> {
  const agents = (await listRegisteredAgents(store)).flatMap((registration) =>
    registration.pool === pool ? registration.name : [],
  );
  if (agents.length === 0) throw new UserError(`The fleet has no agent in a pool ${JSON.stringify(pool)}.`);
  if ((await listLiveWorkers(store)).some((worker) => worker.pool === pool))
    throw new UserError(`A worker still serves the pool ${pool}. Stop its workers first.`);
  const temporal = openTemporal(env);
  try {
    await temporal.checkConnection();
    await replaceAgentRegistrations(store, pool, []);
    await syncSchedules(temporal.client, store, pool, agents);
    return agents;
  } finally {
    await temporal.close();
  }
}
