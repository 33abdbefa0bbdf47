import { type Client, WorkflowNotFoundError } from "@temporalio/client";
import { getStoreTime } from "../../store/clock.ts";
import { listRegisteredAgents } from "../../store/fleet.ts";
import { listRuns, type RunRef } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { getWorkflowId } from "../../workflows/ids.ts";
import { getTaskQueue, startWorkflow } from "../start-workflow.ts";
import { getCurrentBuildId, getPinnedBuildId } from "./versioning.ts";
import { getBuildId, listPoolWorkers } from "./worker-status.ts";

/** The submitter of a run newer than this may still be starting its workflow. */
const START_GRACE_PERIOD_MS = 10_000;
const MAX_LISTED_RUNS = 10_000;

function ignoreNotFound(error: unknown): undefined {
  if (!(error instanceof WorkflowNotFoundError)) throw error;
}

/**
 * Starts the workflow of `ref` on the task queue of `pool`, unless it is running there. Returns true if it did. A workflow
 * is replaced if `shouldLeaveBuild` is true for the build that its audit is pinned to.
 */
export async function ensureWorkflow(
  client: Client,
  ref: RunRef,
  pool: string,
  team: string | null,
  shouldLeaveBuild?: (buildId: string) => boolean,
): Promise<boolean> {
  const workflowId = getWorkflowId("fleetAudit", ref);
  const description = await client.workflow.getHandle(workflowId).describe().catch(ignoreNotFound);
  if (description?.status.name === "RUNNING") {
    const auditId = description.raw.pendingChildren?.[0]?.workflowId;
    const buildId = shouldLeaveBuild && auditId && (await getPinnedBuildId(client, auditId).catch(ignoreNotFound));
    const isInPool = description.taskQueue === getTaskQueue(pool);
    if (isInPool && !(buildId && shouldLeaveBuild(buildId))) return false;
    // By run id, since another worker may have replaced it already.
    await client.workflow
      .getHandle(workflowId, description.runId)
      .terminate(
        isInPool ? `Its audit moves from build ${buildId} to the current one.` : "Its agent has moved to another pool.",
      )
      .catch(ignoreNotFound);
  }
  await startWorkflow(client, ref, getTaskQueue(pool), "fleetAudit", team ?? ref.runId);
  return true;
}

/** Starts a workflow for each active run of `pool` that has none, or none that a live worker can execute. Returns the ids of those runs. */
export async function restartMissingWorkflows(client: Client, store: Store, pool: string): Promise<string[]> {
  const agents = new Set(
    (await listRegisteredAgents(store)).flatMap((registration) =>
      registration.pool === pool ? registration.name : [],
    ),
  );
  const liveBuildIds = new Set((await listPoolWorkers(store, pool)).map(getBuildId));
  const currentBuildId = await getCurrentBuildId(client, pool);
  const canMove = currentBuildId !== null && liveBuildIds.has(currentBuildId);
  const restartedRunIds: string[] = [];
  for (const run of await listRuns(store, { state: "underway", limit: MAX_LISTED_RUNS })) {
    if (run.owner !== null || !agents.has(run.name) || getStoreTime() - run.owner_seen_at < START_GRACE_PERIOD_MS)
      continue;
    // An unplanned run moves too, since the workers of its build may have an outdated config.
    const shouldLeaveBuild = (buildId: string): boolean =>
      canMove && buildId !== currentBuildId && (run.planned === 0 || !liveBuildIds.has(buildId));
    if (await ensureWorkflow(client, { runId: run.id, epoch: run.epoch }, pool, run.team, shouldLeaveBuild))
      restartedRunIds.push(run.id);
  }
  return restartedRunIds;
}
