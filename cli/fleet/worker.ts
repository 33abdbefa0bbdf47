import { isFleetConfigured } from "../../client/control.ts";
import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import { UserError } from "../../engine/errors.ts";
import { DEFAULT_POOL } from "../../engine/submission.ts";
import { createLog } from "../../platform/log.ts";
import { runFleetWorker, START_TIMEOUT_MS } from "../../workers/fleet/worker.ts";
import { withTelemetry } from "../../workers/telemetry.ts";
import type { Workspace } from "../../workers/workspace.ts";
import { EXIT_INTERRUPTED } from "../run/run-with-progress.ts";

interface WorkerFlags {
  config?: string;
  pool?: string;
  healthPort?: number;
  healthHost: string;
}

/** The first SIGINT or SIGTERM drains the worker; the second exits immediately. SIGHUP reloads the config. */
export async function workerCommand({
  config: configPath,
  pool = DEFAULT_POOL,
  healthPort,
  healthHost,
}: WorkerFlags): Promise<void> {
  if (!isFleetConfigured(getProcessContext()))
    throw new UserError(
      "A worker needs the fleet's store: set REMIT_STORE to a postgres:// URL, and TEMPORAL_ADDRESS.",
    );
  const runWorker = (workspace: Workspace): Promise<void> => {
    const log = createLog(workspace.env);
    const drainController = new AbortController();
    const onSignal = (): void => {
      if (drainController.signal.aborted) process.exit(EXIT_INTERRUPTED);
      drainController.abort();
      log.info("draining");
    };
    process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
    const reloadRequests = new EventTarget();
    process.on("SIGHUP", () => reloadRequests.dispatchEvent(new Event("reload")));
    const health = healthPort === undefined ? null : { host: healthHost, port: healthPort };
    return withTelemetry({ ...workspace, warn: (message) => log.warn(message) }, () =>
      runFleetWorker({
        ...workspace,
        processContext: getProcessContext(),
        configPath,
        pool,
        log,
        health,
        reloadRequests,
        drain: drainController.signal,
      }),
    );
  };
  await withWorkspace(getProcessContext(), runWorker, START_TIMEOUT_MS);
}
