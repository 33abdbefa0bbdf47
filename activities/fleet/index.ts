import type { Config } from "../../engine/config.ts";
import { computeDigest } from "../../engine/digest.ts";
import { isTraceRunName } from "../../engine/traces/trace-run.ts";
import type { RunnerDependencies } from "../../runner/dependencies.ts";
import { insertDeliveries } from "../../store/alerts.ts";
import { getRunDocument } from "../../store/documents.ts";
import { listRegisteredAgents } from "../../store/fleet.ts";
import { endRun, findRunRow, isRunActive, listRuns, type RunRef, stopRun } from "../../store/runs.ts";
import { storeSubmission } from "../../store/submissions.ts";
import type { RunRow } from "../../store/tables.ts";
import { createActivityWrapper } from "../activity-wrapper.ts";
import { buildRunAlerts } from "./alert.ts";
import { buildDeliveries, selectWebhooks } from "./webhook.ts";

/** The method names are released activity types. */
export interface FleetActivities {
  /** "traces" for an open trace run. */
  isOpen(run: RunRef): Promise<boolean | "traces">;
  /** Ends an attempt that its audit left open. Queues the run's alerts, so it returns false: no `alert` workflow is needed. */
  closeRun(run: RunRef): Promise<boolean>;
  /** Stores a scheduled run. Null when none should start. */
  openScheduled(agent: string, runId: string): Promise<RunRef | null>;
  /** Queues the run's alerts, for an `alert` workflow that 0.1.0 started. */
  sendAlert(run: RunRef): Promise<void>;
}

export function createFleetActivities(dependencies: RunnerDependencies, config: Config): FleetActivities {
  const { store, log } = dependencies;
  const wrapActivity = createActivityWrapper(dependencies);

  async function findCurrentRun({ runId, epoch }: RunRef): Promise<RunRow | null> {
    const run = await findRunRow(store, runId);
    return run?.epoch === epoch ? run : null;
  }

  async function isRunOpen(ref: RunRef): Promise<boolean | "traces"> {
    const run = await findCurrentRun(ref);
    return run !== null && isRunActive(run) && (isTraceRunName(run.name) ? "traces" : true);
  }

  async function closeRun(ref: RunRef): Promise<boolean> {
    if (await isRunOpen(ref)) {
      await stopRun(store, ref, { cause: "fault", reason: "Its workflow failed or was ended; Temporal says why." });
      await endRun(store, ref, "stopped");
    }
    await queueAlerts(ref);
    return false;
  }

  async function createScheduledRun(agent: string, runId: string): Promise<RunRef | null> {
    const [offer] = await listRegisteredAgents(store, agent);
    if (!offer?.schedule) return null;
    // The schedule knows nothing of a run that was resumed, or whose workflow was started again.
    for (const { id } of await listRuns(store, { name: agent, state: "underway", limit: 100 })) {
      if (id === runId || computeDigest(await getRunDocument(store, id, "submission")) !== computeDigest({ agent }))
        continue;
      log.warn({ agent, run_id: id }, "skipping a scheduled audit, since the same one is still going");
      return null;
    }
    return { runId, epoch: (await storeSubmission(store, runId, { agent }, offer.team)).epoch };
  }

  async function queueAlerts(ref: RunRef): Promise<void> {
    const run = await findCurrentRun(ref);
    if (!run || selectWebhooks(config, run.team).length === 0) return;
    const alerts = await buildRunAlerts(store, run, config);
    const deliveries = alerts.flatMap((alert) => buildDeliveries(config, alert, [ref, run.created_at]));
    await store.query((db) => insertDeliveries(db, deliveries));
  }

  return {
    isOpen: (ref) => wrapActivity(ref, () => isRunOpen(ref)),
    closeRun: (ref) => wrapActivity(ref, () => closeRun(ref)),
    openScheduled: (agent, runId) => wrapActivity({ runId }, () => createScheduledRun(agent, runId)),
    sendAlert: (ref) => wrapActivity(ref, () => queueAlerts(ref)),
  };
}
