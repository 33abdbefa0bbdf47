import type { Client } from "@temporalio/client";
import type { WorkerDeploymentOptions } from "@temporalio/worker";
import pRetry from "p-retry";
import { getTaskQueue } from "../start-workflow.ts";

// Values of the protobuf enums `TaskQueueType` and `VersioningBehavior`.
const WORKFLOW_TASK_QUEUE_TYPE = 1;
const PINNED_BEHAVIOR = 1;

/** Temporal reserves `.` in a deployment's name. */
const getDeploymentName = (pool: string): string => `remit-${pool.replaceAll(".", "~")}`;

/** `audit` pins itself. The other workflows only wait for it, and must not depend on a build that may be stopped. */
export const getDeploymentOptions = (pool: string, buildId: string): WorkerDeploymentOptions => ({
  version: { deploymentName: getDeploymentName(pool), buildId },
  useWorkerVersioning: true,
  defaultVersioningBehavior: "AUTO_UPGRADE",
});

/** The build that Temporal gives the new workflows of `pool`, or null if there is none. */
export async function getCurrentBuildId(client: Client, pool: string): Promise<string | null> {
  const { versioningInfo } = await client.workflowService.describeTaskQueue({
    namespace: client.options.namespace,
    taskQueue: { name: getTaskQueue(pool) },
    taskQueueType: WORKFLOW_TASK_QUEUE_TYPE,
  });
  return versioningInfo?.currentDeploymentVersion?.buildId ?? null;
}

/** Makes `buildId` the current build of `pool`. Temporal refuses until it has registered a poll by that build. */
export async function setCurrentBuild(
  client: Client,
  pool: string,
  buildId: string,
  signal: AbortSignal,
): Promise<void> {
  const { namespace, identity } = client.options;
  const request = { namespace, identity, buildId, deploymentName: getDeploymentName(pool) };
  await pRetry(() => client.workflowService.setWorkerDeploymentCurrentVersion(request), {
    retries: 4,
    minTimeout: 200,
    signal,
  });
}

/** The build that the workflow `workflowId` is pinned to, or null. */
export async function getPinnedBuildId(client: Client, workflowId: string): Promise<string | null> {
  const { raw } = await client.workflow.getHandle(workflowId).describe();
  const { behavior, deploymentVersion } = raw.workflowExecutionInfo?.versioningInfo ?? {};
  return behavior === PINNED_BEHAVIOR ? (deploymentVersion?.buildId ?? null) : null;
}
