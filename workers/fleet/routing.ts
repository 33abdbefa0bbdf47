import type { AgentRegistration } from "../../engine/submission.ts";
import type { StopRequest } from "../../store/runs.ts";
import type { RunRow } from "../../store/tables.ts";
import { getAttemptKey, getBuildId, hasRegisteredSettings, type PoolWorker } from "./worker-status.ts";

export type RoutingDecision =
  | { action: "execute" }
  /** A better worker is live. */
  | { action: "hand-off" }
  /** No live worker of this build has the registered config. One takes over, or the run moves to the current build. */
  | { action: "wait" }
  | { action: "stop"; stop: StopRequest };

/** 0 for a worker with no problem, higher for a worse one, and Infinity for one that must not execute `run`. */
export function rankWorker(worker: PoolWorker, run: RunRow, registration: AgentRegistration): number {
  if (Object.hasOwn(worker.refusals, getAttemptKey(run))) return Infinity;
  const errorRank = Object.hasOwn(worker.agent_errors, run.name) ? 1 : 0;
  if (hasRegisteredSettings(worker, registration)) return errorRank;
  // A planned run's probes and scoring settings are frozen, so another config cannot change its verdict.
  return run.planned > 0 ? 2 + errorRank : Infinity;
}

/** Decides what `self` does with an activity of `run`. Only workers of the same build receive the run's activities. */
export function routeActivity(
  self: PoolWorker,
  liveWorkers: PoolWorker[],
  run: RunRow,
  registration: AgentRegistration,
): RoutingDecision {
  const peers = liveWorkers.filter((worker) => worker.name !== self.name && getBuildId(worker) === getBuildId(self));
  const ownRank = rankWorker(self, run, registration);
  if (peers.some((worker) => rankWorker(worker, run, registration) < ownRank)) return { action: "hand-off" };
  if (ownRank < Infinity) return { action: "execute" };
  const stop = [self, ...peers].map(({ refusals }) => refusals[getAttemptKey(run)]).find(Boolean);
  return stop ? { action: "stop", stop } : { action: "wait" };
}
