import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { sumBy } from "../../engine/collections.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { startServices } from "./services.ts";
import { buildAgentConfig, buildJudgeConfig, createTestFleet, readRunOutcome } from "./support.ts";

const LIMITS = { sound: 20, faulty: 4, judge: 8 };
const SLOTS = LIMITS.sound + LIMITS.faulty + LIMITS.judge;

test("20 audits on three workers survive a kill, a freeze, and restarts of Temporal and PostgreSQL", async () => {
  const services = await startServices({ durable: true });
  onTestFinished(services.stop);
  let latencyMs = 100;
  const intercept = ({ endpointRole }) => sleep(endpointRole === "agent" ? latencyMs : latencyMs / 10);
  const [passing, faulty] = [
    await startMockServer({ intercept }),
    await startMockServer({ intercept, defects: ["B01"] }),
  ];
  const names = Array.from({ length: 20 }, (_, index) => `agent-${index}`);
  const getAgentKind = (name) => (names.indexOf(name) % 5 === 4 ? "faulty" : "sound");
  // A frozen worker keeps its slots until its calls time out.
  const timeout = 10;
  const config = {
    ...{ fixture: "smoke_tiny", tests: ["B01"], judges: ["judge"] },
    endpoints: {
      sound: buildAgentConfig(passing, { timeout, limits: { concurrency: LIMITS.sound } }),
      faulty: buildAgentConfig(faulty, { timeout, limits: { concurrency: LIMITS.faulty } }),
      judge: buildJudgeConfig(passing, { timeout, limits: { concurrency: LIMITS.judge } }),
    },
    agents: Object.fromEntries(names.map((name) => [name, { endpoint: getAgentKind(name), tools: "offer" }])),
  };
  const fleet = await createTestFleet(services);
  const { store } = fleet;
  const workers = await Promise.all([1, 2, 3].map(() => fleet.worker(config)));
  const countCalls = () => passing.calls.length + faulty.calls.length;
  const readTable = (name) => store.query((db) => db.selectFrom(name).selectAll().execute());

  // Fault-free, in the same mix of four to one.
  const baselineRun = await Promise.all(names.slice(0, 5).map((agent) => fleet.audit({ agent })));
  const expected = {
    sound: await readRunOutcome(store, baselineRun[0].id),
    faulty: await readRunOutcome(store, baselineRun[4].id),
  };
  expect([expected.sound.overall.verdict, expected.faulty.overall.verdict]).toEqual(["pass", "fail"]);
  for (const { output } of workers) expect(output.stderr).toContain("probe ended");
  expect(passing.peak.agent).toBeLessThanOrEqual(LIMITS.sound);
  expect(passing.peak.agent).toBeGreaterThan(LIMITS.sound / 2);
  expect(passing.peak.judge).toBeLessThanOrEqual(LIMITS.judge);
  const [before, needed] = [countCalls(), countCalls() * 4];

  const all = fleet.start(["run", "--all-agents", "--json", "--format", "json"]);
  const faults = [];
  async function injectFault(fault, operation) {
    const from = countCalls();
    await waitUntil(() => countCalls() > from + needed / 20, `calls before ${fault}`);
    const inFlight = sumBy([passing, faulty], (item) => item.inFlightCount.agent + item.inFlightCount.judge);
    faults.push({ fault, sent: countCalls() - before, inFlightCount: inFlight });
    await operation();
  }
  const holdsSlot = async ({ child }) =>
    (await readTable("concurrency_leases")).some(({ holder }) => holder.startsWith(`${child.pid} `));
  const [killed, frozen] = workers;
  await waitUntil(async () => (await holdsSlot(killed)) && (await holdsSlot(frozen)), "both workers to have a share");
  await injectFault("kill", () => killed.child.kill("SIGKILL"));
  await injectFault("freeze", async () => {
    frozen.child.kill("SIGSTOP");
    // Slow enough that most of the work is still to do when the frozen worker comes back.
    latencyMs = 1000;
    const leases = (await readTable("batches")).filter(({ lease }) => lease > 0);
    await waitUntil(async () => !(await holdsSlot(killed)) && !(await holdsSlot(frozen)), "the shares to come back");
    const isTakenOver = (now) =>
      leases.some(
        (item) => item.run_id === now.run_id && item.batch_index === now.batch_index && item.lease < now.lease,
      );
    await waitUntil(async () => (await readTable("batches")).some(isTakenOver), "a slice to be taken over");
    await sleep(2000);
    frozen.child.kill("SIGCONT");
  });
  latencyMs = 100;
  await injectFault("PostgreSQL restart", services.postgres.restart);
  await injectFault("Temporal restart", services.restartTemporal);
  latencyMs = 10;

  const { code, stdout, stderr } = await all.ended;
  expect(code, stderr + stdout).toBe(2);
  const summary = JSON.parse(stdout);
  expect(summary).toMatchObject({ passed: 16, failed: 4, incomplete: 0, going: 0 });
  for (const { agent, run_id } of summary.runs)
    expect(await readRunOutcome(store, run_id)).toEqual(expected[getAgentKind(agent)]);

  const repeated = countCalls() - before - needed;
  console.log(JSON.stringify({ needed, repeated, faults }));
  for (const { sent } of faults) expect(sent).toBeLessThan(needed);
  expect(repeated).toBeGreaterThanOrEqual(0);
  // No more can be in flight than the limits allow. A restart of the store costs none, as replies wait to be stored.
  expect(repeated).toBeLessThanOrEqual(3 * SLOTS);
  for (const { code } of await Promise.all(workers.slice(1).map((worker) => worker.drain()))) expect(code).toBe(0);
}, 240_000);
