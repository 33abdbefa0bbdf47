import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openStore } from "../../store/store.ts";
import { resolveTemporalExecutable } from "../../workers/temporal-executable.ts";
import { startTemporalServer } from "../../workers/temporal-server.ts";
import { startPgBouncer } from "../support/pgbouncer.ts";
import { startPostgres } from "../support/postgres.ts";
import { COMMON_FAULTS } from "./faults.ts";
import { createWorkerFaults } from "./worker-faults.ts";
import { startWorkerPool } from "./workers.ts";

const TRIGGERS = ["start-up", "first call", "mid-run", "scoring"];
const STORE_UNAVAILABLE = /Cannot open the store/;

async function startDurableTemporal() {
  const directory = mkdtempSync(join(tmpdir(), "remit-temporal-"));
  const executable = await resolveTemporalExecutable(process.env, console.error);
  let histories = 0;
  const buildArguments = () => [
    "--db-filename",
    join(directory, `${histories}.db`),
    "--sqlite-pragma",
    "journal_mode=wal",
  ];
  let server = await startTemporalServer(executable, { args: buildArguments() });
  return {
    address: server.address,
    async restart({ forget, downMs }) {
      await server.stop();
      if (forget) histories++;
      await sleep(downMs);
      server = await startTemporalServer(executable, { port: server.port, args: buildArguments() });
    },
    async stop() {
      await server.stop();
      rmSync(directory, { recursive: true });
    },
  };
}

/**
 * Two workers on one PostgreSQL and one Temporal server. The commands only submit, follow and write reports. They and
 * the first worker reach PostgreSQL through PgBouncer.
 */
export async function createFleetHarness({ config, keys }) {
  const [postgres, temporal] = await Promise.all([startPostgres(), startDurableTemporal()]);
  const directUrl = await postgres.createDatabase();
  const pgBouncer = await startPgBouncer(directUrl, { poolSize: 8 });
  const pooledUrl = `postgres://remit@127.0.0.1:${pgBouncer.port}/remit?sslmode=require`;
  const environments = [pooledUrl, directUrl].map((url) => ({ REMIT_STORE: url, TEMPORAL_ADDRESS: temporal.address }));
  const store = await openStore({ kind: "postgres", url: directUrl });
  const pool = await startWorkerPool(environments, { config, keys });
  const { faults: workerFaults, restoreConfig } = createWorkerFaults(pool, config);

  const killTemporal = (forget) => ({
    inject: (_context, random) => temporal.restart({ forget, downMs: random.int(0, 3000) }),
    expectedMessage: /Cannot use namespace|Temporal did not accept its workflow/,
  });
  const fleetFaults = {
    ...workerFaults,
    "kill -9 of Temporal, history kept": killTemporal(false),
    "kill -9 of Temporal, history lost": killTemporal(true),
    "crash of PostgreSQL": { inject: () => postgres.restart(), expectedMessage: STORE_UNAVAILABLE },
    "kill -9 of PgBouncer": {
      inject: (_context, random) => pgBouncer.restart(random.int(0, 3000)),
      expectedMessage: STORE_UNAVAILABLE,
    },
  };
  const defineFault = ({ inject, expectedMessage, triggers = TRIGGERS, extraLatencyMs = 0 }) => ({
    triggers,
    async inject(context, random) {
      if (expectedMessage) context.command.expectedMessages.push(expectedMessage);
      await restoreConfig();
      // Keeps the audit active for as long as a slow fault lasts.
      context.endpoints.extraLatencyMs = extraLatencyMs;
      const isInjected = (await inject(context, random)) !== false;
      context.endpoints.extraLatencyMs = 0;
      return isInjected;
    },
  });
  return {
    env: environments[0],
    // The audit goes on while a fault lasts, so fewer fit into one.
    faultsPerAudit: 4,
    faults: {
      ...Object.fromEntries(["kill -9 of the client", "Ctrl-C"].map((name) => [name, COMMON_FAULTS[name]])),
      ...Object.fromEntries(Object.entries(fleetFaults).map(([name, fault]) => [name, defineFault(fault)])),
    },
    storedReplies: ({ runId }) =>
      store.query((db) => db.selectFrom("responses").selectAll().where("run_id", "=", runId).execute()),
    async close() {
      const problems = await pool.close();
      await store.close();
      await Promise.all([pgBouncer.stop(), postgres.stop(), temporal.stop()]);
      return problems;
    },
  };
}
