import { setTimeout as sleep } from "node:timers/promises";
import { NativeConnection } from "@temporalio/worker";
import type { Logger } from "pino";
import { createFleetActivities } from "../../activities/fleet/index.ts";
import { validateWebhooks } from "../../activities/fleet/webhook.ts";
import { createLimiterRegistry } from "../../calls/limits/limiter-registry.ts";
import type { Context } from "../../config/options.ts";
import { getRemitVersion } from "../../platform/package-files.ts";
import { createProcessId } from "../../platform/processes.ts";
import { getCatalogDigest } from "../../runner/catalog-version.ts";
import { deleteWorker } from "../../store/fleet.ts";
import { createConnector } from "../connector.ts";
import { type PeriodicTask, startPeriodicTask } from "../periodic-task.ts";
import { getTaskQueue } from "../start-workflow.ts";
import { createWorker, installRuntime, MAX_CONCURRENT_ACTIVITIES } from "../worker.ts";
import type { Workspace } from "../workspace.ts";
import { createSlotAllocator } from "./activity-slots.ts";
import { type ConfigReloader, createConfigReloader } from "./config-reloader.ts";
import { serveHealth } from "./health.ts";
import { startOperationTasks } from "./operations.ts";
import { createPoolMember } from "./pool-member.ts";
import { restartMissingWorkflows } from "./restart-workflows.ts";
import { createRoutedActivities, type RoutingContext, withRefusals } from "./routed-activities.ts";
import { createRoutedTraceActivities } from "./routed-trace-activities.ts";
import { syncSchedules } from "./schedules.ts";
import { openTemporal, readTemporalSettings, type TemporalConnection, type TemporalSettings } from "./temporal.ts";
import { getCurrentBuildId, getDeploymentOptions, setCurrentBuild } from "./versioning.ts";
import { WorkerState } from "./worker-state.ts";
import { getBuildId } from "./worker-status.ts";

const INTERVALS_MS = { heartbeat: 2000, restartWorkflows: 30_000, schedules: 300_000, reconnect: 1000, reload: 1000 };
/** A worker often starts at the same time as its store and its Temporal service. */
export const START_TIMEOUT_MS = 30_000;

export interface FleetWorkerOptions extends Workspace {
  /** Unlike `env`, it does not include `.env`, which a reload reads again. */
  processContext: Context;
  configPath: string | undefined;
  /** Dispatches `reload`. */
  reloadRequests: EventTarget;
  pool: string;
  log: Logger;
  health: { host: string; port: number } | null;
  drain: AbortSignal;
}

/** What the worker derives from one config snapshot. */
interface LoadedSnapshot {
  state: WorkerState;
  activities: Record<string, (...args: never[]) => Promise<unknown>>;
}

async function waitForTemporal(temporal: TemporalConnection, { drain }: FleetWorkerOptions): Promise<void> {
  for (const deadline = Date.now() + START_TIMEOUT_MS; !drain.aborted; await sleep(INTERVALS_MS.reconnect)) {
    try {
      return await temporal.checkConnection(INTERVALS_MS.heartbeat);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Polls the pool's task queue until the worker has drained or the SDK fails. */
async function pollTaskQueue(
  { namespace, connection: options }: TemporalSettings,
  { pool, drain }: FleetWorkerOptions,
  buildId: string,
  activities: object,
  onPolling: () => void,
): Promise<void> {
  const connection = await NativeConnection.connect(options);
  try {
    const worker = await createWorker(connection, { namespace, taskQueue: getTaskQueue(pool) }, activities, {
      // Each call is bounded by its endpoint's timeout, and the process supervisor enforces its own deadline.
      shutdownGraceTime: "1 day",
      // How long a workflow task waits for its previous worker, which may have crashed.
      stickyQueueScheduleToStartTimeout: "2s",
      workerDeploymentOptions: getDeploymentOptions(pool, buildId),
    });
    const running = worker.run();
    const shutDownWorker = (): void => void (worker.getState() === "RUNNING" && worker.shutdown());
    if (drain.aborted) shutDownWorker();
    drain.addEventListener("abort", shutDownWorker);
    onPolling();
    await running.finally(() => drain.removeEventListener("abort", shutDownWorker));
  } finally {
    await connection.close();
  }
}

/** Executes the audits of `pool` until `drain` aborts and the responses of in-flight calls are stored. */
export async function runFleetWorker(worker: FleetWorkerOptions): Promise<void> {
  const { store, env, pool, log, drain } = worker;
  const settings = readTemporalSettings(env);
  const identity = { name: createProcessId(), pool, version: getRemitVersion(), catalog: getCatalogDigest() };
  const buildId = getBuildId(identity);
  const limiters = createLimiterRegistry(store, log);
  const routing: RoutingContext = {
    getSelf: () => ({
      ...identity,
      ...reloader.current.state.getStatus(),
      has_invalid_config: reloader.hasInvalidConfig,
    }),
    onRefusal() {
      reloader.reloadIfChanged();
      return member.sendHeartbeat();
    },
    acquireSlot: createSlotAllocator(MAX_CONCURRENT_ACTIVITIES),
  };
  const reloader: ConfigReloader<LoadedSnapshot> = createConfigReloader({
    ...worker,
    load(snapshot) {
      validateWebhooks(snapshot.config.config, snapshot.env);
      for (const warning of snapshot.config.warnings) log.warn(warning);
      const state = new WorkerState(snapshot);
      const dependencies = withRefusals(
        { mode: "fleet", store, limiters, log, createConnector, drain, signingKey: snapshot.signingKey },
        state,
        routing,
      );
      const activities = {
        ...createRoutedActivities(dependencies, state, routing),
        ...createRoutedTraceActivities(dependencies, state, routing.getSelf),
        ...createFleetActivities(dependencies, snapshot.config.config),
      };
      return { state, activities };
    },
  });
  worker.reloadRequests.addEventListener("reload", reloader.reload);

  const tasks: Partial<Record<"schedules" | "restartWorkflows", PeriodicTask>> = {};
  const previouslyScheduledAgents: string[] = [];
  const member = createPoolMember({
    ...{ store, log, getSelf: routing.getSelf, getState: () => reloader.current.state },
    onRegistered(previous) {
      previouslyScheduledAgents.push(...previous.flatMap(({ name, schedule }) => (schedule ? name : [])));
      tasks.schedules?.trigger();
    },
    onBuildsChanged: () => tasks.restartWorkflows?.trigger(),
  });
  installRuntime(log);

  let isPolling = false;
  let getChecks = (): Record<string, boolean> => ({ started: false });
  const healthServer = worker.health && (await serveHealth(worker.health.host, worker.health.port, () => getChecks()));
  const temporal = openTemporal(env);
  // The heartbeat continues during a drain, so that no other build takes over audits with calls in flight.
  const exitController = new AbortController();
  try {
    await waitForTemporal(temporal, worker);
    if (drain.aborted) return;
    await member.sendHeartbeat();
    const storeHeartbeat = startPeriodicTask(
      "store",
      INTERVALS_MS.heartbeat,
      exitController.signal,
      log,
      member.sendHeartbeat,
    );
    const temporalHeartbeat = startPeriodicTask("temporal", INTERVALS_MS.heartbeat, drain, log, () =>
      temporal.checkConnection(INTERVALS_MS.heartbeat),
    );
    startPeriodicTask("reload", INTERVALS_MS.reload, drain, log, async () => reloader.poll());
    let isRouted = false;
    const isOutdated = (): boolean => member.listProblems().some(({ check }) => check === "version");
    const versioning = startPeriodicTask("versioning", INTERVALS_MS.heartbeat, drain, log, async () => {
      if (!isPolling || isOutdated()) return;
      if ((await getCurrentBuildId(temporal.client, pool)) !== buildId) {
        // A newer build may have registered since the last heartbeat, and must not be reverted.
        await member.sendHeartbeat();
        if (isOutdated()) return;
        await setCurrentBuild(temporal.client, pool, buildId, drain);
      }
      isRouted = true;
    });
    tasks.schedules = startPeriodicTask("schedules", INTERVALS_MS.schedules, drain, log, () =>
      syncSchedules(temporal.client, store, pool, previouslyScheduledAgents.splice(0)),
    );
    tasks.restartWorkflows = startPeriodicTask(
      "restart-workflows",
      INTERVALS_MS.restartWorkflows,
      drain,
      log,
      async () => {
        for (const run_id of await restartMissingWorkflows(temporal.client, store, pool))
          log.warn({ run_id }, "restarted a run's workflow");
      },
    );
    const operationsEnded = startOperationTasks({
      ...{ store, pool, log, drain, getSnapshot: () => reloader.current.state.snapshot },
      hasPoolConfig: () => !member.listProblems().some(({ check }) => check !== "agents"),
    });
    getChecks = () => ({
      store: storeHeartbeat.isHealthy(),
      temporal: temporalHeartbeat.isHealthy(),
      polling: isPolling && !drain.aborted,
      version: isRouted,
      ...Object.fromEntries(member.listFailingChecks().map((check) => [check, false])),
    });

    // Each activity uses the snapshot that is current when it starts.
    const activities = Object.fromEntries(
      Object.keys(reloader.current.activities).map((name) => [
        name,
        (...args: never[]) => reloader.current.activities[name]?.(...args),
      ]),
    );
    while (!drain.aborted) {
      await pollTaskQueue(settings, worker, buildId, activities, () => {
        isPolling = true;
        versioning.trigger();
        log.info({ pool, build: buildId, agents: reloader.current.state.snapshot.registrations.length }, "serving");
      }).catch((err) => log.error({ err }, "lost the Temporal connection; reconnecting"));
      isPolling = false;
      await sleep(INTERVALS_MS.reconnect, undefined, { signal: drain }).catch(() => {});
    }
    await operationsEnded;
    exitController.abort();
    await storeHeartbeat.ended;
    await deleteWorker(store, identity.name);
    log.info("drained");
  } finally {
    exitController.abort();
    await limiters.close();
    await temporal.close();
    healthServer?.close().closeAllConnections();
  }
}
