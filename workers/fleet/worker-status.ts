import type { AgentRegistration } from "../../engine/submission.ts";
import { listLiveWorkers, type WorkerRow } from "../../store/fleet.ts";
import type { StopRequest } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { RunRow } from "../../store/tables.ts";

/** What a worker publishes with each heartbeat. It holds no key. */
export interface WorkerStatus {
  config_digest: string;
  /** The digest of each agent's settings, by agent name. */
  agent_digests: Record<string, string>;
  /** Why the worker's own config or credentials fail, by agent name. */
  agent_errors: Record<string, string>;
  /** The attempts that failed on this worker, by `getAttemptKey`. */
  refusals: Record<string, StopRequest>;
  /** True while the config on disk is invalid and the worker uses the previous one. */
  has_invalid_config: boolean;
}

export type PoolWorker = Pick<WorkerRow, "name" | "pool" | "version" | "catalog"> & WorkerStatus;

export interface WorkerProblem {
  /** The name of the readiness check that it belongs to. */
  check: "version" | "config" | "agents";
  /** The agents that the worker leaves to other workers. Null means all. */
  agents: string[] | null;
  reason: string;
}

export const getBuildId = ({ version, catalog }: Pick<WorkerRow, "version" | "catalog">): string =>
  `${version}-${catalog.slice(0, 12)}`;

/** Includes `created_at`, since the id of a deleted run can be reused. */
export const getAttemptKey = ({ id, epoch, created_at }: RunRow): string => `${id}/${epoch}/${created_at}`;

export async function listPoolWorkers(store: Store, pool?: string): Promise<PoolWorker[]> {
  return (await listLiveWorkers(store))
    .filter((row) => pool === undefined || row.pool === pool)
    .map(({ status, seen_at, ...row }) => ({
      ...{ config_digest: "", agent_digests: {}, agent_errors: {}, refusals: {}, has_invalid_config: false },
      ...row,
      ...JSON.parse(status),
    }));
}

export const hasRegisteredSettings = (worker: PoolWorker, { name, source }: AgentRegistration): boolean =>
  worker.agent_digests[name] === source?.agent_digest;

/** What `worker` cannot serve of its pool's `registrations`, and why. */
export function listWorkerProblems(worker: PoolWorker, registrations: AgentRegistration[]): WorkerProblem[] {
  const poolRegistrations = registrations.filter(({ pool }) => pool === worker.pool);
  const currentBuildId = poolRegistrations[0]?.source?.build_id;
  if (currentBuildId && currentBuildId !== getBuildId(worker))
    return [
      {
        check: "version",
        agents: null,
        reason: `Its build is ${getBuildId(worker)}, and the pool's is ${currentBuildId}.`,
      },
    ];

  const differingAgents = poolRegistrations.flatMap((item) => (hasRegisteredSettings(worker, item) ? [] : item.name));
  const registeredNames = new Set(poolRegistrations.map(({ name }) => name));
  differingAgents.push(...Object.keys(worker.agent_digests).filter((name) => !registeredNames.has(name)));
  const problems: WorkerProblem[] =
    differingAgents.length > 0
      ? [{ check: "config", agents: differingAgents, reason: "Its config differs from the pool's." }]
      : [];
  for (const [reason, entries] of Map.groupBy(Object.entries(worker.agent_errors), ([, message]) => message))
    problems.push({ check: "agents", agents: entries.map(([name]) => name), reason });
  return problems;
}

/**
 * The readiness checks that `problems` fail. An agent that no worker in `poolWorkers` can serve fails none: replacing
 * the worker would not help, and an orchestrator would take out the whole pool, with its other agents.
 */
export function listFailingChecks(problems: WorkerProblem[], poolWorkers: PoolWorker[]): WorkerProblem["check"][] {
  const isServed = (agent: string): boolean =>
    poolWorkers.some(
      (worker) => Object.hasOwn(worker.agent_digests, agent) && !Object.hasOwn(worker.agent_errors, agent),
    );
  return problems.filter(({ check, agents }) => check !== "agents" || agents?.some(isServed)).map(({ check }) => check);
}
