import { type Config, getOwnEntry, getTeamSettings } from "../../engine/config.ts";
import { parseDurationMs } from "../../engine/duration.ts";
import { getStoreTime } from "../../store/clock.ts";
import { listRegisteredAgents } from "../../store/fleet.ts";
import { deleteRun, findRunsInUse, listAllRuns, vacuumStore } from "../../store/removal.ts";
import { isRunActive } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { RunRow } from "../../store/tables.ts";

/**
 * Deletes the runs of `pool` that ended longer ago than their team's retention period, and returns their ids. It keeps
 * the runs that an active run reads, and the baselines that `config` names.
 */
export async function applyRetention(
  store: Store,
  config: Config,
  pool: string,
  signal?: AbortSignal,
): Promise<string[]> {
  const { retention, teams = {}, agents } = config;
  if (!retention && !Object.values(teams).some((team) => team.retention)) return [];
  const poolsByAgent = new Map((await listRegisteredAgents(store)).map((agent) => [agent.name, agent.pool]));
  const agentTeams = new Set(Object.values(agents).map(({ team }) => team));
  const baselineIds = new Set([config, ...Object.values(agents)].map(({ baseline }) => baseline));

  // Pools can have different configs, so a removed agent's runs follow a config that knows their team.
  const isGoverned = ({ name, team }: RunRow): boolean =>
    poolsByAgent.has(name)
      ? poolsByAgent.get(name) === pool
      : team === null || agentTeams.has(team) || getOwnEntry(teams, team) !== undefined;
  function isExpired({ team, ended_at }: RunRow): boolean {
    const period = getTeamSettings(config, team).retention ?? retention;
    return period !== undefined && ended_at !== null && ended_at < getStoreTime() - parseDurationMs(period);
  }

  const runs = await listAllRuns(store);
  const inUse = await findRunsInUse(store, runs.filter(isRunActive));
  const deletedIds: string[] = [];
  for (const run of runs.filter((run) => isGoverned(run) && isExpired(run))) {
    if (signal?.aborted) break;
    if (!inUse.has(run.id) && !baselineIds.has(run.id) && (await deleteRun(store, run, "applyRetention")))
      deletedIds.push(run.id);
  }
  if (deletedIds.length > 0) await vacuumStore(store);
  return deletedIds;
}
