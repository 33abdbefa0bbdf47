import { createHmac, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { findRunToChange } from "../../client/backend/backend.ts";
import { toBackend } from "../../client/backend/store-backend.ts";
import { resume } from "../../client/index.ts";
import { getBundledFixturePath } from "../../config/fixture-documents.ts";
import { listScheduledTimes } from "../../engine/cron.ts";
import { ConflictError } from "../../engine/submission.ts";
import { replaceAgentRegistrations } from "../../store/fleet.ts";
import { getRun, listRuns } from "../../store/runs.ts";
import { restartMissingWorkflows } from "../../workers/fleet/restart-workflows.ts";
import { syncSchedules } from "../../workers/fleet/schedules.ts";
import { findFreePort } from "../../workers/temporal-server.ts";
import { writeKeyPair } from "../evidence/support.ts";
import { checkServiceOn } from "../service/on-fleet.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { startWebhookReceiver } from "../support/webhook-receiver.ts";
import { startServices } from "./services.ts";
import {
  buildAgentConfig,
  buildJudgeConfig,
  createCallGate,
  createTestFleet,
  KEYS,
  readRunOutcome,
  waitForRunEnd,
} from "./support.ts";

let services = null;
beforeAll(async () => {
  services = await startServices({ fleets: 5 });
  return services.stop;
});

const SMALL = { fixture: "smoke_tiny", tests: ["B01"], judges: ["judge"], allow_text_only: true };
const getHealthStatus = async (port, path) => (await fetch(`http://127.0.0.1:${port}${path}`)).status;
const slow = { limits: { concurrency: 2 } };

test("a submitter with no config or key starts, follows, cancels and resumes audits", async () => {
  const hold = createCallGate();
  const bot = await startMockServer({ intercept: hold.intercept });
  const faulty = await startMockServer({ defects: ["B01"] });
  const price = { input: 1000, output: 1000 };
  const fleet = await createTestFleet(services);
  const { store, control } = fleet;
  writeKeyPair(fleet.cwd, "operator");
  const worker = await fleet.worker({
    ...SMALL,
    signing_key_file: join(fleet.cwd, "operator.pem"),
    endpoints: {
      bot: buildAgentConfig(bot, slow),
      preview: buildAgentConfig(bot, { url: `${bot.url}/agent/v{pr}` }),
      faulty: buildAgentConfig(faulty, slow),
      priced: buildAgentConfig(bot, { price }),
      capped: buildAgentConfig(bot, { price, max_tokens: 100, limits: { monthly_cost: 5 } }),
      judge: buildJudgeConfig(bot),
    },
    agents: {
      bot: { endpoint: "bot", team: "cx", max_calls: 5000 },
      preview: { endpoint: "preview", parameters: { pr: "\\d+" } },
      capped: { endpoint: "capped" },
      faulty: { endpoint: "faulty", tools: "offer", tests: ["B01", "B06", "B18"] },
      frugal: { endpoint: "priced", team: "frugal" },
    },
    teams: { frugal: { monthly_cost: 0.01 } },
  });
  expect(await control.listAgents()).toContainEqual({ name: "bot", team: "cx", schedule: null, pool: "default" });

  writeFileSync(join(fleet.cwd, "mine.yaml"), readFileSync(getBundledFixturePath("smoke_tiny")));
  const followed = await fleet.remit("run", "--agent", "preview", "--param", "pr=1", "-f", "mine.yaml", "--json");
  expect(followed.code, followed.stderr).toBe(0);
  expect(existsSync(join(fleet.cwd, "remit-results", JSON.parse(followed.stdout).run_id, "report.html"))).toBe(true);
  const reportDirectory = join("remit-results", JSON.parse(followed.stdout).run_id);
  expect(await fleet.remit("verify", reportDirectory, "--key", "operator.pub")).toMatchObject({ code: 0 });
  const exportFlags = ["--from", "2020-01-01", "--to", "2999-01-01", "--json"];
  const exported = await fleet.start(["export", ...exportFlags], { env: { REMIT_SIGNING_KEY_FILE: "operator.pem" } })
    .ended;
  expect(JSON.parse(exported.stdout)).toMatchObject({ agent_count: 5, run_count: 1, unsigned_run_count: 0 });
  expect(bot.to("agent")[0].headers.authorization).toBe(`Bearer ${KEYS.AGENT_KEY}`);

  const unwritable = await fleet.remit("run", "--agent", "bot", "--output", process.execPath);
  expect(unwritable).toMatchObject({ code: 1, stderr: expect.stringContaining("Pass another --output") });
  expect(await listRuns(store, { limit: 10 })).toHaveLength(1);

  // Ctrl-C leaves it running.
  hold.close();
  const client = fleet.start(["run", "--agent", "bot", "--run-id", "left", "--max-calls", "5"]);
  await waitUntil(() => hold.isUnconditionalByTool > 0 && client.output.stderr.includes("Run left"));
  client.child.kill("SIGINT");
  expect(await client.ended).toMatchObject({ code: 130, stderr: expect.stringContaining("Run left continues") });
  const submission = { agent: "bot", run_id: "left", budgets: { max_calls: 5 } };
  expect(await control.submit(submission)).toBe("left");
  await expect(control.submit({ ...submission, seed: 2 })).rejects.toThrow(ConflictError);
  hold.open();
  expect(await waitForRunEnd(store, "left")).toMatchObject({ state: "stopped", stop_cause: "budget", team: "cx" });

  await expect(resume("left", { cwd: fleet.cwd, env: fleet.env, maxCalls: 9999 })).rejects.toThrow(
    "belongs to the fleet's workers",
  );
  await expect(findRunToChange(toBackend({ store }), "latest")).rejects.toThrow("somebody else's");
  await expect(control.resume("left", { max_calls: 5001 })).rejects.toThrow("only its operator");
  hold.close();
  await control.resume("left", { max_calls: 4000 });
  await waitUntil(() => hold.isUnconditionalByTool > 0);
  expect((await fleet.remit("cancel", "left")).stdout).toContain("has stopped");
  hold.close();
  await control.resume("left");
  await waitUntil(() => hold.isUnconditionalByTool >= slow.limits.concurrency);
  worker.child.kill("SIGSTOP");
  await control.cancel("left");
  const early = fleet.start(["resume", "left"]);
  await waitUntil(() => early.output.stderr.includes("resumes when it has"), "a resume that waits");
  worker.child.kill("SIGCONT");
  hold.open();
  expect((await early.ended).code).toBe(0);

  // The cap is the endpoint's, so what one run spent counts against the next.
  const capped = [];
  while (capped.length < 4 && !capped.at(-1)?.stop_reason) capped.push(await fleet.audit({ agent: "capped" }));
  expect(capped[0].state).toBe("finished");
  expect(capped.at(-1).stop_reason).toContain("monthly cap of $5");
  const costs = await store.query((db) => db.selectFrom("monthly_costs").selectAll().execute());
  const { cost } = costs.find(({ endpoint }) => endpoint === "capped");
  expect(cost > 0 && cost <= 5, `spent ${cost}`).toBe(true);
  expect((await fleet.audit({ agent: "frugal" })).stop_reason).toContain("monthly cap of $0.01 on team frugal");

  // `--repeat` and `--fail-fast` reach the worker, which signs with the key that it has reloaded.
  writeKeyPair(fleet.cwd, "operator");
  await waitUntil(() => worker.output.stderr.includes("reloaded the config"), "the reload of the signing key");
  const repeated = await fleet.remit("run", "--agent", "bot", "--repeat", "2", "--run-id", "repeated");
  expect(repeated.code, repeated.stderr).toBe(0);
  expect((await getRun(store, "repeated")).planned).toBeGreaterThan((await getRun(store, "left")).planned);
  expect(await fleet.remit("verify", "remit-results/repeated", "--key", "operator.pub")).toMatchObject({ code: 0 });
  const failedFast = await fleet.remit("run", "--agent", "faulty", "--fail-fast", "--run-id", "fast");
  const { work_done, work_planned, verdict } = await getRun(store, "fast");
  expect([failedFast.code, verdict, work_done < work_planned], failedFast.stderr).toEqual([2, "fail", true]);

  // A deleted run's id can be used again, and nothing of that run is left in the worker.
  await fleet.audit({ agent: "bot", run_id: "again" });
  await sleep(1000);
  expect((await fleet.remit("delete", "again")).code).toBe(0);
  const again = await fleet.audit({ agent: "preview", parameters: { pr: "1" }, run_id: "again" });
  expect(again).toMatchObject({ state: "finished", name: "preview" });

  const history = await fleet.client.workflow.getHandle("fleetAudit/left/1").fetchHistory();
  const documents = await store.query((db) => db.selectFrom("documents").selectAll().execute());
  expect(JSON.stringify([documents, history, worker.output])).not.toContain("key-for-tests");
});

test("a drain repeats no call, a pool waits for its own workers, and a lost workflow is started again", async () => {
  const hold = createCallGate();
  const bot = await startMockServer({ intercept: hold.intercept });
  const config = {
    ...SMALL,
    endpoints: { bot: buildAgentConfig(bot, slow), judge: buildJudgeConfig(bot) },
    agents: { open: { endpoint: "bot" }, inner: { endpoint: "bot", pool: "inner" } },
  };
  const fleet = await createTestFleet(services);
  const { store, control } = fleet;
  const port = await findFreePort();
  const [inner] = await Promise.all([
    fleet.worker(config, ["--pool", "inner", "--health-port", String(port)]),
    fleet.worker(config),
  ]);
  await waitUntil(async () => (await getHealthStatus(port, "/readyz")) === 200);
  const baselineRun = await fleet.audit({ agent: "open" });
  const needed = bot.calls.length;
  expect(inner.output.stderr).not.toContain("probe ended");

  const startHeldRun = async (submission) => {
    const runId = await control.submit({ ...submission, budgets: { max_calls: 4 } });
    await waitForRunEnd(store, runId);
    hold.close();
    await control.resume(runId, { max_calls: 9999 });
    await waitUntil(() => bot.inFlightCount.agent >= 2, "calls in flight");
    return runId;
  };
  const runId = await startHeldRun({ agent: "inner" });
  inner.child.kill("SIGTERM");
  await waitUntil(async () => (await getHealthStatus(port, "/readyz")) === 503);
  expect(await getHealthStatus(port, "/healthz")).toBe(200);
  const sent = bot.to("agent").length;
  hold.open();
  expect((await inner.ended).code).toBe(0);
  expect(bot.to("agent").length).toBe(sent);
  expect((await fleet.remit("status", runId)).stdout).toContain("no worker serves the pool inner");

  const waiting = await fleet.remit("run", "--agent", "inner", "--detach");
  expect(waiting.stderr).toContain("no worker serves the pool inner");
  await control.cancel(waiting.stdout.trim());
  expect(await getRun(store, waiting.stdout.trim())).toMatchObject({ state: "stopped", stop_cause: "interrupted" });

  await fleet.worker(config, ["--pool", "inner"]);
  await waitForRunEnd(store, runId);
  expect(await readRunOutcome(store, runId)).toEqual(await readRunOutcome(store, baselineRun.id));
  expect(bot.calls.length).toBe(2 * needed);

  const lost = [await startHeldRun({ agent: "open" })];
  lost.push(await control.submit({ agent: "inner" }));
  await services.restartTemporal();
  await control.resume(lost[0]);
  await store.query((db) => db.updateTable("runs").set({ owner_seen_at: 0 }).execute());
  await restartMissingWorkflows(fleet.client, store, "inner");
  hold.open();
  for (const id of lost) {
    await waitForRunEnd(store, id);
    expect(await readRunOutcome(store, id)).toEqual(await readRunOutcome(store, baselineRun.id));
  }
});

/** The URL of a proxy to `storeUrl` that drops all connections for `downMs` after the first. */
async function startDelayedStoreProxy(storeUrl, downMs) {
  const { hostname, port } = new URL(storeUrl);
  let availableAtMs = null;
  const proxy = createServer((socket) => {
    availableAtMs ??= Date.now() + downMs;
    if (Date.now() < availableAtMs) socket.resetAndDestroy();
    else pipeline(socket, connect(Number(port), hostname), socket, () => {});
  }).unref();
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return Object.assign(new URL(storeUrl), { host: `127.0.0.1:${proxy.address().port}` }).href;
}

test("a worker waits for its store, and a small audit is not starved behind a huge one on the same endpoint", async () => {
  const bot = await startMockServer({ intercept: ({ endpointRole }) => endpointRole === "agent" && sleep(30) });
  const fleet = await createTestFleet(services);
  const config = {
    ...SMALL,
    endpoints: { bot: buildAgentConfig(bot, slow), judge: buildJudgeConfig(bot) },
    agents: { small: { endpoint: "bot" }, huge: { endpoint: "bot", suite: "all" } },
  };
  await fleet.worker(config, [], { REMIT_STORE: await startDelayedStoreProxy(fleet.env.REMIT_STORE, 3000) });
  const huge = await fleet.control.submit({ agent: "huge" });
  await waitUntil(() => bot.calls.length > 10);
  expect(await fleet.audit({ agent: "small" })).toMatchObject({ state: "finished" });
  const { work_done, work_planned } = await getRun(fleet.store, huge);
  expect(work_done).toBeLessThan(work_planned / 2);
});

test("schedules follow the config and never overlap, and a signed webhook tells of what got worse", async () => {
  const hold = createCallGate();
  const [passing, faulty] = [
    await startMockServer({ intercept: hold.intercept }),
    await startMockServer({ defects: ["B01"] }),
  ];
  const hook = await startWebhookReceiver(1);
  const [slack, otherTeamHook] = [await startWebhookReceiver(), await startWebhookReceiver()];
  const key = randomBytes(32);
  const secret = { HOOK_SECRET: `whsec_${key.toString("base64")}`, SLACK_URL: slack.url };
  const buildConfig = (bot, schedules) => ({
    ...SMALL,
    webhook: { url: hook.url, secret_env: "HOOK_SECRET", events: ["audit.gate_failed"] },
    service_url: "https://remit.test/audits",
    teams: {
      cx: { webhook: { format: "slack", url_env: "SLACK_URL" } },
      ops: { webhook: [{ url: otherTeamHook.url, secret_env: "HOOK_SECRET" }] },
    },
    endpoints: { bot: buildAgentConfig(bot), judge: buildJudgeConfig(bot) },
    agents: Object.fromEntries(
      Object.entries(schedules).map(([name, getScheduleHandle]) => [
        name,
        { endpoint: "bot", team: "cx", tools: "offer", schedule: getScheduleHandle },
      ]),
    ),
  });
  const fleet = await createTestFleet(services);
  const { store, client } = fleet;
  const getScheduleHandle = (agent) => client.schedule.getHandle(`remit/${agent}`);
  const describeSchedule = (agent) =>
    getScheduleHandle(agent)
      .describe()
      .catch(() => null);
  const buildLeapDayCron = (hour) => `0 ${hour} 29 2 *`;

  const first = await fleet.worker(
    buildConfig(passing, { bot: buildLeapDayCron(3), old: buildLeapDayCron(4) }),
    [],
    secret,
  );
  await waitUntil(() => describeSchedule("old"));
  expect((await describeSchedule("bot")).info.nextActionTimes[0].toISOString()).toMatch(/-02-29T03:00:00/);
  hold.close();
  await getScheduleHandle("bot").trigger("SKIP");
  await waitUntil(() => hold.isUnconditionalByTool > 0);
  await getScheduleHandle("bot").trigger("SKIP");
  await waitUntil(async () => (await describeSchedule("bot")).info.numActionsSkippedOverlap === 1);
  expect((await describeSchedule("bot")).policies.overlap).toBe("SKIP");
  hold.open();
  const [good, ...others] = await listRuns(store, { limit: 10 });
  expect(others).toEqual([]);
  expect(await waitForRunEnd(store, good.id)).toMatchObject({ name: "bot", verdict: "pass" });
  const halfDone = await fleet.audit({ agent: "bot", budgets: { max_calls: 4 } });
  await waitUntil(() => slack.requests.length === 1, "the alert of the stopped run");
  await getScheduleHandle("bot").pause();
  await first.drain();

  const second = await fleet.worker(
    buildConfig(faulty, { bot: `CRON_TZ=Asia/Tokyo ${buildLeapDayCron(14)}`, old: undefined }),
    [],
    secret,
  );
  await waitUntil(async () => !(await describeSchedule("old")));
  await waitUntil(async () => (await describeSchedule("bot")).info.nextActionTimes[0].getUTCHours() === 5);
  expect((await describeSchedule("bot")).state.paused).toBe(true);

  // The endpoint has moved since that run began.
  await fleet.control.resume(halfDone.id, { max_calls: 9999 });
  expect((await waitForRunEnd(store, halfDone.id)).stop_reason).toContain("the url of bot");
  expect(faulty.calls).toEqual([]);

  const bad = await fleet.audit({ agent: "bot", version: "2.0" });
  const listAlertsForRun = () => hook.requests.filter(({ body }) => body.includes(bad.id));
  await waitUntil(() => listAlertsForRun().length === 2, "the webhook's second try");
  expect(hook.requests.length).toBe(2);
  const [{ headers: refused }, { headers, body }] = listAlertsForRun();
  expect(headers["webhook-id"]).toBe(refused["webhook-id"]);
  const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
  expect(headers["webhook-signature"]).toBe(`v1,${createHmac("sha256", key).update(signed).digest("base64")}`);
  expect(JSON.parse(body)).toEqual({
    type: "audit.gate_failed",
    timestamp: new Date(bad.ended_at).toISOString(),
    data: {
      ...{ run_id: bad.id, agent: "bot", team: "cx", version: "2.0", verdict: "fail", grade: bad.grade, score: null },
      as_configured: true,
      url: `https://remit.test/audits/#/run?id=${bad.id}`,
      failed_gates: ["B01"],
      regression: {
        previous_run_id: good.id,
        previous_score: null,
        inspections: ["B01"],
        new_breaches: expect.any(Number),
      },
    },
  });

  await waitUntil(() => slack.requests.length === 4, "the team's alerts");
  expect(slack.requests.map(({ body }) => JSON.parse(body).text).sort()).toEqual([
    "bot (team cx) failed 1 gate",
    expect.stringMatching(/^bot \(team cx\) has \d+ breach finding/),
    "bot (team cx) has an audit that stopped (budget)",
    "bot (team cx) has an audit that stopped (refused)",
  ]);
  expect(otherTeamHook.requests).toEqual([]);

  expect((await fleet.remit("retire", "default")).stderr).toContain("Stop its workers first");
  await second.drain();
  expect((await fleet.remit("retire", "default")).stdout).toContain("bot, old");
  expect([await fleet.control.listAgents(), await describeSchedule("bot")]).toEqual([[], null]);
  expect((await getRun(store, bad.id)).verdict).toBe("fail");

  // Temporal accepts every spelling that the config does, and an agent whose schedule fails affects no other.
  const schedules = [
    "no schedule",
    "0 3 1 * FRI-SUN",
    "@MONTHLY",
    "cron_tz=europe/paris 0 3 1 jan-dec/3 *",
    "0 3 2 * 7",
  ];
  const registrations = schedules.map((schedule, index) => ({ name: `agent-${index}`, schedule, pool: "default" }));
  await replaceAgentRegistrations(store, "default", registrations);
  await expect(syncSchedules(client, store, "default", [])).rejects.toThrow(/^[^;]*agent-0 \(no schedule\)[^;]*$/);
  for (const { name, schedule } of registrations.slice(1)) {
    const nextTimesMs = (await describeSchedule(name)).info.nextActionTimes.map(Number);
    expect(nextTimesMs, schedule).toEqual(listScheduledTimes(schedule, Date.now(), nextTimesMs.at(-1) + 1));
  }
});

test("the service shows no first token in its log, has a worker run what is submitted, and reads PostgreSQL", async () =>
  checkServiceOn(await services.newFleet()));
