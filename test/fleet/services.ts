import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { resolveTemporalExecutable } from "../../workers/temporal-executable.ts";
import { startTemporalServer } from "../../workers/temporal-server.ts";
import { startPostgres } from "../support/postgres.ts";

/** As in deploy/temporal/dynamic-config.yaml. */
const FAIRNESS_SETTINGS = ["enableFairness=true", "numTaskqueueReadPartitions=1", "numTaskqueueWritePartitions=1"];

/** PostgreSQL and Temporal for up to `fleets` fleets, each with a database and a namespace of its own. */
export async function startServices({ fleets = 1, durable = false } = {}) {
  const directory = mkdtempSync(join(tmpdir(), "remit-temporal-"));
  const namespaces = Array.from({ length: fleets }, (_, index) => `fleet-${index}`);
  const args = [
    ...namespaces.flatMap((name) => ["--namespace", name]),
    ...FAIRNESS_SETTINGS.flatMap((setting) => ["--dynamic-config-value", `matching.${setting}`]),
    ...(durable ? ["--db-filename", join(directory, "temporal.db"), "--sqlite-pragma", "journal_mode=wal"] : []),
  ];
  const executable = await resolveTemporalExecutable(process.env, console.error);
  let [postgres, temporal] = await Promise.all([startPostgres(), startTemporalServer(executable, { args })]);
  return {
    postgres,
    /** Kills it and starts it again. Unless it is `durable`, it has then forgotten every workflow. */
    async restartTemporal() {
      await temporal.stop();
      temporal = await startTemporalServer(executable, { port: temporal.port, args });
    },
    newFleet: async () => ({
      REMIT_STORE: await postgres.createDatabase(),
      TEMPORAL_ADDRESS: temporal.address,
      TEMPORAL_NAMESPACE: namespaces.shift(),
    }),
    async stop() {
      await Promise.all([postgres.stop(), temporal.stop()]);
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
