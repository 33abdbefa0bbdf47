import pLimit from "p-limit";
import type { Logger } from "pino";
import type { AgentRegistration } from "../../engine/submission.ts";
import { listRegisteredAgents, replaceAgentRegistrations, saveWorkerHeartbeat } from "../../store/fleet.ts";
import type { Store } from "../../store/store.ts";
import { buildRegistrations, shouldRegister } from "./pool-registration.ts";
import type { WorkerState } from "./worker-state.ts";
import {
  getBuildId,
  listFailingChecks,
  listPoolWorkers,
  listWorkerProblems,
  type PoolWorker,
  type WorkerProblem,
} from "./worker-status.ts";

interface PoolMemberOptions {
  store: Store;
  log: Logger;
  getSelf(): PoolWorker;
  getState(): WorkerState;
  /** Called after this worker has replaced `previous`, the registrations of all pools. */
  onRegistered(previous: AgentRegistration[]): void;
  /** Called when a build has gained its first live worker or lost its last. */
  onBuildsChanged(): void;
}

export interface PoolMember {
  /** Publishes the worker's status, and registers its config if that decides. */
  sendHeartbeat(): Promise<void>;
  /** As of the last heartbeat. */
  listProblems(): WorkerProblem[];
  listFailingChecks(): string[];
}

export function createPoolMember(options: PoolMemberOptions): PoolMember {
  const { store, log, getSelf, getState, onRegistered, onBuildsChanged } = options;
  const heartbeatLock = pLimit(1);
  let publishedDigest: string | null = null;
  let liveBuildIds = "";
  let problems: WorkerProblem[] = [];
  let failingChecks: string[] = [];

  async function sendHeartbeat(): Promise<void> {
    const [self, state] = [getSelf(), getState()];
    const { name, pool, version, catalog, ...status } = self;
    await saveWorkerHeartbeat(store, { name, pool, version, catalog, status: JSON.stringify(status) });
    // A worker publishes its status before it registers, so in this order a registration's worker is listed.
    let registrations = await listRegisteredAgents(store);
    const workers = await listPoolWorkers(store, pool);
    if (shouldRegister(self, publishedDigest !== self.config_digest, workers, registrations)) {
      const previous = registrations;
      registrations = buildRegistrations(self, state);
      await replaceAgentRegistrations(store, pool, registrations);
      log.info({ config: self.config_digest, build: getBuildId(self) }, "registered the pool's config");
      onRegistered(previous);
    }
    publishedDigest = self.config_digest;

    const previousProblems = JSON.stringify(problems);
    problems = listWorkerProblems(self, registrations);
    failingChecks = listFailingChecks(problems, workers);
    if (JSON.stringify(problems) !== previousProblems)
      if (problems.length > 0) log.warn({ problems }, "this worker leaves runs to other workers");
      else log.info("this worker serves all of the pool's agents again");

    const previousBuildIds = liveBuildIds;
    liveBuildIds = [...new Set(workers.map(getBuildId))].toSorted().join();
    if (liveBuildIds !== previousBuildIds) onBuildsChanged();
  }

  return {
    sendHeartbeat: () => heartbeatLock(sendHeartbeat),
    listProblems: () => problems,
    listFailingChecks: () => failingChecks,
  };
}
