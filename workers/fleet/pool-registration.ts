import { compare } from "compare-versions";
import type { AgentRegistration } from "../../engine/submission.ts";
import type { WorkerState } from "./worker-state.ts";
import { getBuildId, type PoolWorker } from "./worker-status.ts";

/**
 * Whether `self` should replace its pool's `registrations`. It does after it starts or its config changes (`isNew`), and
 * when no live worker has the registered config and build. It never does beside a live worker of a newer version.
 */
export function shouldRegister(
  self: PoolWorker,
  isNew: boolean,
  poolWorkers: PoolWorker[],
  registrations: AgentRegistration[],
): boolean {
  if (poolWorkers.some(({ version }) => compare(version, self.version, ">"))) return false;
  if (isNew) return true;
  const registration = registrations.find(({ pool }) => pool === self.pool);
  // Without one, all of the pool's agents have moved to other pools, whose config is newer.
  if (!registration) return false;
  const { config_digest, build_id } = registration.source ?? {};
  return ![self, ...poolWorkers].some(
    (worker) => worker.config_digest === config_digest && getBuildId(worker) === build_id,
  );
}

export const buildRegistrations = (self: PoolWorker, { snapshot }: WorkerState): AgentRegistration[] =>
  snapshot.registrations.map((registration) => ({
    ...registration,
    source: {
      agent_digest: self.agent_digests[registration.name] as string,
      config_digest: self.config_digest,
      build_id: getBuildId(self),
    },
  }));
