import {
  CancellationScope,
  executeChild,
  ParentClosePolicy,
  proxyActivities,
  startChild,
  uuid4,
  workflowInfo,
} from "@temporalio/workflow";
import type { FleetActivities } from "../activities/fleet/index.ts";
import { createRunId } from "../engine/run-id.ts";
import type { RunRef } from "../store/runs.ts";
import { audit } from "./audit.ts";
import { getWorkflowId } from "./ids.ts";
import { traceAudit } from "./traces.ts";

const CONCURRENT_SHARDS = 4;

const {
  isOpen: isRunOpen,
  closeRun,
  openScheduled: createScheduledRun,
} = proxyActivities<FleetActivities>({
  startToCloseTimeout: "10 minutes",
  heartbeatTimeout: "15s",
  retry: { initialInterval: "200ms", maximumInterval: "30s" },
});
const { sendAlert } = proxyActivities<FleetActivities>({
  startToCloseTimeout: "10 minutes",
  heartbeatTimeout: "30s",
  scheduleToCloseTimeout: "1 day",
  retry: { initialInterval: "1s", maximumInterval: "1 hour" },
});

/** An earlier workflow for the same attempt may have left a child that is still ending. */
const getChildWorkflowId = (type: string, run: RunRef): string => `${getWorkflowId(type, run)}/${workflowInfo().runId}`;

/** Started only when `closeRun` returns true, as it did in 0.1.0. */
export const alert = (run: RunRef): Promise<void> => sendAlert(run);

/** An audit, and what the fleet does after it. */
export async function fleetAudit(run: RunRef): Promise<void> {
  const openKind = await isRunOpen(run);
  if (!openKind) return;
  const workflowId = getChildWorkflowId("audit", run);
  // However it ends, the store says how far it got.
  await (openKind === "traces"
    ? executeChild(traceAudit, { args: [run, CONCURRENT_SHARDS], workflowId })
    : executeChild(audit, { args: [run], workflowId })
  ).catch(() => {});
  await CancellationScope.nonCancellable(async () => {
    if (!(await closeRun(run))) return;
    await startChild(alert, {
      args: [run],
      workflowId: getChildWorkflowId("alert", run),
      parentClosePolicy: ParentClosePolicy.ABANDON,
    });
  });
}

/** What a schedule starts. It lasts as long as the audit, so the schedule can detect an overlap. */
export async function scheduledAudit(agent: string): Promise<void> {
  const run = await createScheduledRun(agent, createRunId(Date.now(), uuid4()));
  if (!run) return;
  await executeChild(fleetAudit, {
    args: [run],
    workflowId: getWorkflowId("fleetAudit", run),
    // In a backlog, submitted runs (priority 3) go first, since somebody waits for them.
    priority: { priorityKey: 4, fairnessKey: agent },
  });
}
