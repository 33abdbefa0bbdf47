// Runs many audits on one Temporal server, worker and SQLite store. `remit run` would start a server for each.
import { once } from "node:events";
import { createActivities } from "../../activities/index.ts";
import { createLimiterRegistry } from "../../calls/limits/limiter-registry.ts";
import { generateRunId, openWorkspace } from "../../client/runs.ts";
import { writeRunReports } from "../../client/write-reports.ts";
import { resolveAudit } from "../../config/audit.ts";
import { createLog } from "../../platform/log.ts";
import { createProcessId } from "../../platform/processes.ts";

import { streamEvidence } from "../../store/evidence.ts";
import { createRun } from "../../store/runs.ts";
import { createConnector } from "../../workers/connector.ts";
import { withEmbeddedWorker } from "../../workers/embedded.ts";
import { startWorkflow, TASK_QUEUE } from "../../workers/start-workflow.ts";
import { startTemporalServer } from "../../workers/temporal-server.ts";

const context = { cwd: process.cwd(), env: process.env };
const workspace = await openWorkspace(context);
const { store } = workspace;
const log = createLog({ REMIT_LOG_LEVEL: "error" });
const resolvedRuns = new Map();
const dependencies = {
  ...{ mode: "embedded", store, log, createConnector },
  limiters: createLimiterRegistry(store, log),
  admit: async (runId) => resolvedRuns.get(runId),
};

/** `options` are those of the library's `audit()`. */
async function runAudit(client, options) {
  const resolved = resolveAudit(options, context);
  const { spec, outputs } = resolved;
  const id = generateRunId();
  resolvedRuns.set(id, resolved);
  const ref = await createRun(store, { id, name: spec.name, team: spec.team, owner: createProcessId() }, { spec });
  await (await startWorkflow(client, ref)).result();
  const { results, exitCode } = await writeRunReports(workspace, id, { ...outputs, formats: [] });
  const evidence = await Promise.all(options.tests.map((testId) => Array.fromAsync(streamEvidence(store, id, testId))));
  return { exitCode, summary: results.summary, evidence: evidence.flat() };
}

const disconnected = once(process, "disconnect");
const server = await startTemporalServer(process.env.REMIT_TEMPORAL);
const address = { address: server.address, taskQueue: TASK_QUEUE };
await withEmbeddedWorker(address, log, createActivities(dependencies), async (client) => {
  process.on("message", ({ requestId, options }) =>
    runAudit(client, options).then(
      (result) => process.send({ requestId, result }),
      (error) => process.send({ requestId, error: error.stack }),
    ),
  );
  process.send({ requestId: "ready" });
  await disconnected;
  await server.stop();
  process.exit();
});
