import type { Client, WorkflowHandle } from "@temporalio/client";
import type { RunRef } from "../store/runs.ts";
import { getWorkflowId } from "../workflows/ids.ts";

export const TASK_QUEUE = "remit";

export const getTaskQueue = (pool: string): string => `${TASK_QUEUE}/${pool}`;

/** Idempotent: the same `ref` starts at most one running workflow. */
export const startWorkflow = (
  client: Client,
  ref: RunRef,
  taskQueue = TASK_QUEUE,
  type: "audit" | "fleetAudit" | "traceAudit" = "audit",
  fairnessKey = ref.runId,
): Promise<WorkflowHandle> =>
  client.workflow.start(type, {
    args: [ref],
    taskQueue,
    workflowId: getWorkflowId(type, ref),
    workflowIdConflictPolicy: "USE_EXISTING",
    priority: { fairnessKey },
  });
