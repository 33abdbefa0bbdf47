import type { Logger } from "pino";
import { deleteDeliveriesBefore } from "../../store/alerts.ts";
import { getStoreTime } from "../../store/clock.ts";
import { DAY_MS } from "../../store/overview.ts";
import type { Store } from "../../store/store.ts";
import { startPeriodicTask } from "../periodic-task.ts";
import { deliverAlerts } from "./alert-delivery.ts";
import type { ConfigSnapshot } from "./config-snapshot.ts";
import { checkOverdueAudits } from "./overdue.ts";
import { applyRetention } from "./retention.ts";

const INTERVALS_MS = { alerts: 1000, overdue: 30_000, retention: 3_600_000 };
const DELIVERY_RETENTION_MS = 2 * DAY_MS;

interface OperationOptions {
  store: Store;
  pool: string;
  log: Logger;
  drain: AbortSignal;
  getSnapshot(): ConfigSnapshot;
  /** False while the worker's config or build differs from the one that decides for its pool. */
  hasPoolConfig(): boolean;
}

/** Starts a worker's periodic tasks for alerts and retention. Resolves once `drain` has aborted and they have ended. */
export async function startOperationTasks({
  store,
  pool,
  log,
  drain,
  getSnapshot,
  hasPoolConfig,
}: OperationOptions): Promise<void> {
  const tasks = [
    startPeriodicTask("alerts", INTERVALS_MS.alerts, drain, log, () => {
      const { env, config } = getSnapshot();
      return deliverAlerts({ store, env, log }, config.config);
    }),
    startPeriodicTask("overdue", INTERVALS_MS.overdue, drain, log, async () => {
      if (hasPoolConfig()) await checkOverdueAudits(store, getSnapshot().config.config, pool);
    }),
    startPeriodicTask("retention", INTERVALS_MS.retention, drain, log, async () => {
      await deleteDeliveriesBefore(store, getStoreTime() - DELIVERY_RETENTION_MS);
      if (!hasPoolConfig()) return;
      for (const run_id of await applyRetention(store, getSnapshot().config.config, pool, drain))
        log.info({ run_id }, "deleted a run after its retention period");
    }),
  ];
  await Promise.all(tasks.map(({ ended }) => ended));
}
