import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { getRunDocument } from "../../store/documents.ts";
import { getRun, listRuns } from "../../store/runs.ts";
import { QUEUED_REASON } from "../../store/submissions.ts";
import { listPoolWorkers } from "../../workers/fleet/worker-status.ts";
import { findFreePort } from "../../workers/temporal-server.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { startServices } from "./services.ts";
import {
  buildAgentConfig,
  buildJudgeConfig,
  createCallGate,
  createConfigDirectory,
  createPackageCopy,
  createTestFleet,
  readRunOutcome,
  waitForRunEnd,
} from "./support.ts";

let services = null;
beforeAll(async () => {
  services = await startServices({ fleets: 2 });
  return services.stop;
});

const SMALL = { fixture: "smoke_tiny", tests: ["B01"], judges: ["judge"], allow_text_only: true };

async function startMonitoredWorker(fleet, config, options) {
  const port = await findFreePort();
  const worker = await fleet.worker(config, ["--health-port", String(port)], {}, options);
  const listFailingChecks = async () => (await (await fetch(`http://127.0.0.1:${port}/readyz`)).json()).failing;
  return {
    ...worker,
    writeFile: (name, text) => writeFileSync(join(worker.directory, name), text),
    waitForFailingChecks: (...expected) =>
      waitUntil(async () => `${await listFailingChecks()}` === `${expected}`, `the failing checks [${expected}]`),
  };
}

test("a worker with a stale key or another config leaves runs to the others, and a reload brings it back", async () => {
  let validKey = "first-key-for-tests";
  const bot = await startMockServer({
    intercept: ({ endpointRole, headers, path }) =>
      (endpointRole === "judge" ? headers.authorization !== `Bearer ${validKey}` : path.includes("/v401/")) && {
        status: 401,
      },
  });
  const judge = buildJudgeConfig(bot, { api_key_env: undefined, api_key_file: "judge.key" });
  const config = {
    ...SMALL,
    endpoints: { bot: buildAgentConfig(bot), preview: buildAgentConfig(bot, { url: `${bot.url}/agent/v{pr}` }), judge },
    agents: { bot: { endpoint: "bot" }, preview: { endpoint: "preview", parameters: { pr: "\\d+" } } },
  };
  const fleet = await createTestFleet(services);
  const startWorkerWithKey = (key) => {
    const cwd = createConfigDirectory(config);
    writeFileSync(join(cwd, "judge.key"), `${key}\n`);
    return startMonitoredWorker(fleet, config, { cwd });
  };
  const first = await startWorkerWithKey(validKey);
  const auditBot = () => fleet.audit({ agent: "bot" });

  const listAgentErrors = async () =>
    (await listPoolWorkers(fleet.store)).flatMap(({ agent_errors }) => Object.keys(agent_errors));

  // A submitter's URL that rejects the key stops only that run.
  expect((await fleet.audit({ agent: "preview", parameters: { pr: "401" } })).stop_reason).toContain("HTTP 401");
  expect(await listAgentErrors()).toEqual([]);

  const second = await startWorkerWithKey("stale-key-for-tests");
  await waitUntil(async () => {
    expect(await auditBot()).toMatchObject({ state: "finished", verdict: "pass" });
    return second.output.stderr.includes("cannot serve the run");
  }, "a call with the stale key");
  await Promise.all([first.waitForFailingChecks(), second.waitForFailingChecks("agents")]);
  const { stdout } = await fleet.remit("status");
  expect(stdout).toMatch(new RegExp(`Worker \\S+ ${second.child.pid} cannot serve bot.*HTTP 401`));
  expect(stdout).not.toMatch(new RegExp(`Worker \\S+ ${first.child.pid}`));

  // Only when no worker has a valid key does a run stop.
  validKey = "second-key-for-tests";
  const stopped = await auditBot();
  expect(stopped).toMatchObject({ state: "stopped", stop_reason: expect.stringContaining("HTTP 401") });
  // Both are ready, since they serve the other agents and a replacement would fail too.
  await Promise.all([first.waitForFailingChecks(), second.waitForFailingChecks()]);
  expect(await listAgentErrors()).toEqual(["bot", "bot"]);
  for (const worker of [first, second]) worker.writeFile("judge.key", validKey);
  await waitUntil(async () => (await listAgentErrors()).length === 0, "the reload of both keys");
  await fleet.control.resume(stopped.id);
  expect(await waitForRunEnd(fleet.store, stopped.id)).toMatchObject({ state: "finished", verdict: "pass" });

  // The config that changed last decides, whichever worker receives the run.
  second.writeFile("remit.yaml", JSON.stringify({ ...config, must_pass: ["B01"] }));
  second.child.kill("SIGHUP");
  await Promise.all([first.waitForFailingChecks("config"), second.waitForFailingChecks()]);
  second.writeFile("remit.yaml", JSON.stringify({ ...config, fixture: "./missing.yaml" }));
  second.child.kill("SIGHUP");
  await waitUntil(() => second.output.stderr.includes("keeping the previous one"));
  for (const { id } of await Promise.all([auditBot(), auditBot(), auditBot()]))
    expect((await getRunDocument(fleet.store, id, "spec")).must_pass).toEqual(["B01"]);
  const { workers } = JSON.parse((await fleet.remit("status", "--json")).stdout);
  expect(Object.fromEntries(workers.map((worker) => [worker.pid, worker]))).toMatchObject({
    [first.child.pid]: { has_invalid_config: false, problems: [{ check: "config", agents: ["bot", "preview"] }] },
    [second.child.pid]: { has_invalid_config: true, problems: [] },
  });
  const workerRows = await fleet.store.query((db) => db.selectFrom("workers").selectAll().execute());
  expect(JSON.stringify([workerRows, first.output, second.output])).not.toContain("key-for-tests");

  await second.drain();
  await first.waitForFailingChecks();
});

test("a team's backlog waits without slots, and an upgrade lets running audits finish", async () => {
  const gates = { slow: createCallGate(), early: createCallGate(), late: createCallGate() };
  const bot = await startMockServer({ intercept: ({ body }) => gates[body.model]?.intercept() });
  const teams = { slow: "a", early: "b", late: "b", fast: "b" };
  const mapAgents = (build) => Object.fromEntries(Object.keys(teams).map((name) => [name, build(name)]));
  const config = {
    ...SMALL,
    endpoints: {
      ...mapAgents((model) => buildAgentConfig(bot, { model, vendor: "meta" })),
      judge: buildJudgeConfig(bot),
    },
    agents: mapAgents((name) => ({ endpoint: name, team: teams[name] })),
  };
  const fleet = await createTestFleet(services);
  const { store, control } = fleet;
  const oldWorker = await startMonitoredWorker(fleet, config, { script: createPackageCopy("0.1.9") });

  gates.slow.close();
  const backlog = await Promise.all(Array.from({ length: 11 }, () => control.submit({ agent: "slow" })));
  const listQueuedRuns = async () =>
    (await listRuns(store, { limit: 20 })).filter(({ paused }) => paused === QUEUED_REASON);
  await waitUntil(async () => (await listQueuedRuns()).length === 3, "the runs beyond eight to be queued");
  const reference = await fleet.audit({ agent: "fast" });
  expect(reference.verdict).toBe("pass");
  const [cancelled, admitted] = await listQueuedRuns();
  await control.cancel(cancelled.id);
  expect((await getRun(store, cancelled.id)).state).toBe("stopped");
  for (const runId of backlog) if (runId !== admitted.id) await control.cancel(runId);
  gates.slow.open();
  expect((await waitForRunEnd(store, admitted.id)).verdict).toBe("pass");

  async function startBlockedRun(agent) {
    const { id } = await fleet.audit({ agent, budgets: { max_calls: 4 } });
    gates[agent].close();
    await control.resume(id, { max_calls: 9999 });
    await waitUntil(() => gates[agent].isUnconditionalByTool > 0, "a call in flight");
    return id;
  }
  const [early, late] = await Promise.all(["early", "late"].map(startBlockedRun));
  const newWorker = await startMonitoredWorker(fleet, config);
  await Promise.all([newWorker.waitForFailingChecks(), oldWorker.waitForFailingChecks("version")]);
  const getScoringVersion = async (runId) => (await getRunDocument(store, runId, "summary")).metadata.remit_version;
  expect(await getScoringVersion((await fleet.audit({ agent: "fast" })).id)).not.toBe("0.1.9");
  gates.early.open();
  await waitForRunEnd(store, early);
  expect(await getScoringVersion(early)).toBe("0.1.9");

  // An audit whose build has no worker left moves to the current build.
  await store.query((db) => db.updateTable("runs").set({ owner_seen_at: 0 }).execute());
  const drained = oldWorker.drain();
  await waitUntil(() => oldWorker.output.stderr.includes("draining"));
  gates.late.open();
  await drained;
  await waitForRunEnd(store, late);
  expect(await getScoringVersion(late)).not.toBe("0.1.9");
  for (const runId of [early, late])
    expect(await readRunOutcome(store, runId)).toEqual(await readRunOutcome(store, reference.id));
});
