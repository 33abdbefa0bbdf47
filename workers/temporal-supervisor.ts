import { UserError } from "../engine/errors.ts";
import { startTemporalServer, type TemporalServer } from "./temporal-server.ts";

/** Crashes count as consecutive if the server's uptime between them is at most `STABLE_UPTIME_MS`. */
const MAX_CONSECUTIVE_CRASHES = 10;
const STABLE_UPTIME_MS = 60_000;

/** A single audit needs none of the server's background workers, which take a sixth of its start-up time. */
const DISABLE_BACKGROUND_WORKERS_ARGS = [
  "worker.taskQueueScannerEnabled=false",
  "worker.historyScannerEnabled=false",
  "worker.perNamespaceWorkerCount=0",
  "system.enableParentClosePolicyWorker=false",
].flatMap((setting) => ["--dynamic-config-value", setting]);

interface ServerInstance {
  server: TemporalServer;
  exited: Promise<"died">;
}

export interface SupervisedServer {
  address: string;
  /** Resolves with the running instance, or rejects if the server cannot be restarted. */
  waitForInstance(): Promise<ServerInstance>;
  stop(): Promise<void>;
}

/** Restarts the server on the same port after each crash. A worker needs a server even to shut down promptly. */
export async function superviseTemporalServer(executable: string, onCrash: () => void): Promise<SupervisedServer> {
  let isStopping = false;

  async function startInstance(port: number | undefined, crashCount: number): Promise<ServerInstance> {
    if (crashCount === MAX_CONSECUTIVE_CRASHES)
      throw new UserError(`The Temporal server (${executable}) crashed ${MAX_CONSECUTIVE_CRASHES} times in a row.`);
    const server = await startTemporalServer(executable, { port, args: DISABLE_BACKGROUND_WORKERS_ARGS });
    const startedAtMs = Date.now();
    const exited = server.exited.then(() => {
      if (!isStopping) {
        onCrash();
        currentInstance = startInstance(server.port, Date.now() - startedAtMs > STABLE_UPTIME_MS ? 1 : crashCount + 1);
        currentInstance.catch(() => {});
      }
      return "died" as const;
    });
    return { server, exited };
  }
  let currentInstance = startInstance(undefined, 0);

  return {
    address: (await currentInstance).server.address,
    waitForInstance: () => currentInstance,
    async stop() {
      isStopping = true;
      await (await currentInstance.catch(() => null))?.server.stop();
    },
  };
}
