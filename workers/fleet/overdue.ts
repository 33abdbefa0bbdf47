// Finds the scheduled audits that did not finish in time. It reads only the store, so it works while Temporal is down.
import { buildAlertUrl } from "../../activities/fleet/alert.ts";
import { buildDeliveries } from "../../activities/fleet/webhook.ts";
import { type Config, getOwnEntry } from "../../engine/config.ts";
import { listScheduledTimes } from "../../engine/cron.ts";
import { parseDurationMs } from "../../engine/duration.ts";
import type { Delivery } from "../../store/alerts.ts";
import { getStoreTime } from "../../store/clock.ts";
import { listLiveWorkers, listRegisteredAgents } from "../../store/fleet.ts";
import {
  completeScheduleCheck,
  deleteScheduleCheck,
  listConfiguredRuns,
  listScheduleChecks,
  type MissedSchedule,
  type ScheduleCheck,
  type ScheduledRun,
  saveScheduleCheck,
} from "../../store/missed-schedules.ts";
import { DAY_MS } from "../../store/overview.ts";
import type { Store } from "../../store/store.ts";

const DEFAULT_DEADLINE = "2h";
/** Temporal's clock may be ahead of the store's. This is under a minute, the shortest interval of a schedule. */
const EARLY_START_TOLERANCE_MS = 30_000;
/** Bounds the work of one check after a long outage. The next check continues. */
const MAX_CHECKED_PERIOD_MS = 7 * DAY_MS;

/** Null when one of `runs` had a result by `deadlineAtMs`. */
function classifyMiss(
  runs: ScheduledRun[],
  deadlineAtMs: number,
  isPaused: boolean,
): Pick<MissedSchedule, "reason" | "run_id"> | null {
  const hasEndedInTime = ({ ended_at }: ScheduledRun): boolean => ended_at !== null && ended_at <= deadlineAtMs;
  if (runs.some((run) => hasEndedInTime(run) && run.state === "finished" && run.verdict !== "incomplete")) return null;
  const lastRun = runs.at(-1);
  if (!lastRun) return { reason: isPaused ? "paused" : "not_started", run_id: null };
  return { reason: hasEndedInTime(lastRun) ? "stopped" : "not_finished", run_id: lastRun.id };
}

/** One alert for all of `misses`, which describes the latest. */
function buildOverdueDeliveries(
  config: Config,
  { schedule, deadline_ms }: ScheduleCheck,
  misses: MissedSchedule[],
): Delivery[] {
  const lastMiss = misses.at(-1);
  if (!lastMiss) return [];
  const { agent, team, scheduled_at, reason, run_id } = lastMiss;
  const data = {
    ...{ agent, team, schedule, scheduled_at: new Date(scheduled_at).toISOString(), reason, run_id },
    ...{ missed_count: misses.length, url: buildAlertUrl(config, agent, run_id) },
  };
  const timestamp = new Date(scheduled_at + deadline_ms).toISOString();
  return buildDeliveries(config, { type: "audit.overdue", timestamp, data }, [agent, scheduled_at]);
}

async function checkSchedule(store: Store, config: Config, check: ScheduleCheck, team: string | null): Promise<void> {
  const { agent, schedule, deadline_ms, checked_until } = check;
  const checkedUntilMs = Math.min(getStoreTime() - deadline_ms, checked_until + MAX_CHECKED_PERIOD_MS);
  if (checkedUntilMs <= checked_until) return;
  const dueTimesMs = listScheduledTimes(schedule, checked_until, checkedUntilMs);
  if (dueTimesMs.length === 0 && checkedUntilMs - checked_until < DAY_MS) return;
  const [followingTimeMs = Infinity] = listScheduledTimes(
    schedule,
    checkedUntilMs,
    checkedUntilMs + deadline_ms + EARLY_START_TOLERANCE_MS,
  );
  const runs = await listConfiguredRuns(store, agent, checked_until - EARLY_START_TOLERANCE_MS);
  const misses = dueTimesMs.flatMap((scheduled_at, index) => {
    // A run counts only for the last scheduled time before its start.
    const startsAtMs = scheduled_at - EARLY_START_TOLERANCE_MS;
    const endsAtMs = Math.min(
      (dueTimesMs[index + 1] ?? followingTimeMs) - EARLY_START_TOLERANCE_MS,
      scheduled_at + deadline_ms,
    );
    const startedRuns = runs.filter(({ created_at }) => created_at >= startsAtMs && created_at < endsAtMs);
    const miss = classifyMiss(startedRuns, scheduled_at + deadline_ms, check.is_paused === 1);
    return miss ? { agent, team, scheduled_at, ...miss } : [];
  });
  const unexpectedMisses = misses.filter(({ reason }) => reason !== "paused");
  const deliveries = buildOverdueDeliveries(config, check, unexpectedMisses);
  await completeScheduleCheck(store, check, { checkedUntilMs, misses, deliveries });
}

/** Stores the missed schedules of `pool`, and of each pool that has no live worker, and queues their alerts. */
export async function checkOverdueAudits(store: Store, config: Config, pool: string): Promise<void> {
  const checks = new Map((await listScheduleChecks(store)).map((check) => [check.agent, check]));
  const servedPools = new Set((await listLiveWorkers(store)).map((worker) => worker.pool));
  for (const { name: agent, team, schedule, pool: agentPool } of await listRegisteredAgents(store)) {
    if (!schedule) continue;
    const check = checks.get(agent);
    checks.delete(agent);
    if (agentPool === pool) {
      const deadline_ms = parseDurationMs(
        getOwnEntry(config.agents, agent)?.deadline ?? config.deadline ?? DEFAULT_DEADLINE,
      );
      if (check?.schedule !== schedule || check.deadline_ms !== deadline_ms)
        await saveScheduleCheck(store, { agent, schedule, deadline_ms });
      if (check) check.deadline_ms = deadline_ms;
    } else if (servedPools.has(agentPool)) continue;
    if (check?.schedule === schedule) await checkSchedule(store, config, check, team);
  }
  for (const unscheduledAgent of checks.keys()) await deleteScheduleCheck(store, unscheduledAgent);
}
