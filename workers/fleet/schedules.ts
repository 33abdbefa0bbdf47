import {
  type Client,
  ScheduleAlreadyRunning,
  ScheduleNotFoundError,
  type ScheduleOptions,
  ScheduleOverlapPolicy,
} from "@temporalio/client";
import { normalizeSchedule } from "../../engine/cron.ts";
import { getErrorMessage } from "../../engine/errors.ts";
import { listRegisteredAgents } from "../../store/fleet.ts";
import { saveSchedulePause } from "../../store/missed-schedules.ts";
import type { Store } from "../../store/store.ts";
import { getTaskQueue } from "../start-workflow.ts";

const SCHEDULE_ID_PREFIX = "remit/";

const getScheduleId = (agent: string): string => SCHEDULE_ID_PREFIX + agent;

const ignoreError =
  (expected: abstract new (...args: never[]) => Error) =>
  (error: unknown): null => {
    if (error instanceof expected) return null;
    throw error;
  };

/** Returns whether the schedule is paused. */
async function upsertSchedule(client: Client, agent: string, cron: string, pool: string): Promise<boolean> {
  const scheduleId = getScheduleId(agent);
  const desired = {
    spec: { cronExpressions: [cron] },
    policies: { overlap: ScheduleOverlapPolicy.SKIP },
    action: {
      type: "startWorkflow",
      workflowType: "scheduledAudit",
      workflowId: `scheduledAudit/${agent}`,
      args: [agent],
      taskQueue: getTaskQueue(pool),
      // Temporal returns the cron expression only in a normalized form, so the memo keeps the original.
      memo: { cron },
    },
  } satisfies Partial<ScheduleOptions>;
  const handle = client.schedule.getHandle(scheduleId);
  const description = await handle.describe().catch(ignoreError(ScheduleNotFoundError));
  if (!description) await client.schedule.create({ scheduleId, ...desired }).catch(ignoreError(ScheduleAlreadyRunning));
  else if (description.action.memo?.cron !== cron || description.action.taskQueue !== desired.action.taskQueue)
    // Preserves `state`, so a schedule that an operator paused stays paused.
    await handle.update(({ state }) => ({ ...desired, state }));
  return description?.state.paused ?? false;
}

/**
 * Syncs Temporal's schedules with the registered agents, not with the local config, which may be outdated. Temporal's
 * list is eventually consistent, so `previouslyScheduledAgents` names agents whose schedules it may not include yet.
 */
export async function syncSchedules(
  client: Client,
  store: Store,
  pool: string,
  previouslyScheduledAgents: string[],
): Promise<void> {
  const staleScheduleIds = new Set(previouslyScheduledAgents.map(getScheduleId));
  for await (const { scheduleId } of client.schedule.list())
    if (scheduleId.startsWith(SCHEDULE_ID_PREFIX)) staleScheduleIds.add(scheduleId);
  const failures: string[] = [];
  for (const { name, schedule, pool: agentPool } of await listRegisteredAgents(store)) {
    if (!schedule) continue;
    staleScheduleIds.delete(getScheduleId(name));
    if (agentPool !== pool) continue;
    // One rejected schedule must not leave the later agents without theirs.
    try {
      await saveSchedulePause(store, name, await upsertSchedule(client, name, normalizeSchedule(schedule), pool));
    } catch (error) {
      failures.push(`${name} (${schedule}): ${getErrorMessage(error)}`);
    }
  }
  for (const id of staleScheduleIds)
    await client.schedule.getHandle(id).delete().catch(ignoreError(ScheduleNotFoundError));
  if (failures.length > 0) throw new Error(`Cannot save the schedule of ${failures.join("; ")}`);
}
