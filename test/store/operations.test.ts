import { sql } from "kysely";
import { pino } from "pino";
import { describe, expect, onTestFinished, test } from "vitest";
import { formatSlackMessage } from "../../activities/fleet/slack.ts";
import { resolveAudit } from "../../config/audit.ts";
import { configSchema } from "../../engine/config.ts";
import { upsertRunDocuments } from "../../store/documents.ts";
import { replaceAgentRegistrations, saveWorkerHeartbeat } from "../../store/fleet.ts";
import { listMissedSchedules, saveSchedulePause } from "../../store/missed-schedules.ts";
import { DAY_MS, sumUsageBy } from "../../store/overview.ts";
import { deleteRun, listAllRuns, vacuumStore } from "../../store/removal.ts";
import { createRunWriter } from "../../store/run-writer.ts";
import { createRun, getRun, patchRun } from "../../store/runs.ts";
import { listTrends } from "../../store/trends.ts";
import { listConfiguredAgents } from "../../workers/fleet/agent-registry.ts";
import { deliverAlerts } from "../../workers/fleet/alert-delivery.ts";
import { checkOverdueAudits } from "../../workers/fleet/overdue.ts";
import { applyRetention } from "../../workers/fleet/retention.ts";
import { startPgBouncer } from "../support/pgbouncer.ts";
import { createTempDirectory } from "../support/remit.ts";
import { startWebhookReceiver } from "../support/webhook-receiver.ts";
import { createTestRun, openTestStore, runConcurrently, STORE_KINDS, useDatabases } from "./support.ts";

const { createAddress, createStore } = useDatabases();
const HOUR_MS = 3_600_000;
const CHARGE = { endpoint: { id: "bot", name: "bot" }, role: "agent", calls: 1, cost: 0.5 };
const log = pino({ level: "silent" });

async function registerConfig(store, settings) {
  const agents = Object.entries(settings.agents).map(([name, agent]) => [name, { endpoint: "bot", ...agent }]);
  const config = configSchema.parse({
    ...settings,
    endpoints: { bot: { provider: "mock" } },
    agents: Object.fromEntries(agents),
  });
  for (const pool of ["default", "inner"])
    await replaceAgentRegistrations(store, pool, listConfiguredAgents(config, pool));
  return config;
}

/** Stores a run with one call, which by default started and passed at `created_at`. */
async function addRun(store, id, { name = "bot", team = "cx", created_at, documents, ...columns }) {
  const ref = await createRun(store, { id, name, team, owner: null }, { submission: { agent: name }, ...documents });
  await createRunWriter(store, ref, {}).reserve(null, CHARGE);
  await patchRun(store, ref, { state: "finished", verdict: "pass", created_at, ended_at: created_at, ...columns });
}

describe.each(STORE_KINDS)("on %s", (kind) => {
  test("retention deletes each team's expired runs, and spend and trends stay", async () => {
    const store = await createStore(kind);
    const config = await registerConfig(store, {
      retention: "30d",
      teams: { legal: { retention: "52w" } },
      agents: { bot: { team: "cx", baseline: "pinned" }, counsel: { team: "legal" }, inner: { pool: "inner" } },
    });
    const getPastTime = (dayCount) => Date.now() - dayCount * DAY_MS;
    const runs = {
      expired: { created_at: getPastTime(45), score: 0.5 },
      variant: { documents: { variant: "narrow" } },
      stopped: { state: "stopped" },
      removed_agent: { name: "removed" },
      pinned: { created_at: getPastTime(46) },
      resumed: { ended_at: getPastTime(29) },
      active: { state: "running", ended_at: null },
      read_by_active: { created_at: getPastTime(47) },
      longer_period: { name: "counsel", team: "legal" },
      other_pool: { name: "inner", team: null },
      unknown_team: { name: "unknown", team: "unknown" },
    };
    for (const [id, run] of Object.entries(runs)) await addRun(store, id, { created_at: getPastTime(40), ...run });
    const { spec } = resolveAudit({ provider: "mock", fixture: "smoke_tiny" }, { cwd: createTempDirectory(), env: {} });
    await store.query((db) => upsertRunDocuments(db, "active", { spec: { ...spec, baseline: "read_by_active" } }));
    const readSpend = () =>
      Promise.all(["agent", "endpoint", "day"].map((key) => sumUsageBy(store, key, { team: "cx", from: 0, to: 2e12 })));
    const spend = await readSpend();
    expect(spend[1]).toMatchObject([{ key: "bot", calls: 8, cost: 4 }]);

    expect(await applyRetention(store, { ...config, retention: undefined, teams: {} }, "default")).toEqual([]);
    expect((await applyRetention(store, config, "default")).sort()).toEqual([
      "expired",
      "removed_agent",
      "stopped",
      "variant",
    ]);
    expect(await listAllRuns(store)).toHaveLength(7);
    expect(await readSpend()).toEqual(spend);
    expect((await listTrends(store, ["bot"], { team: "cx", count: 3 })).get("bot")).toMatchObject([
      { id: "pinned" },
      { id: "expired", score: 0.5, verdict: "pass", deleted: true },
      { id: "resumed" },
    ]);
    expect((await listTrends(store, ["bot"], { team: "legal", count: 3 })).size).toBe(0);
  });

  test("each missed schedule is stored, and alerts its team once, even when its pool has no worker", async () => {
    const store = await createStore(kind);
    const [teamHook, otherTeamHook] = [await startWebhookReceiver(), await startWebhookReceiver()];
    const env = { SECRET: `whsec_${"A".repeat(32)}` };
    // Hourly, 40 minutes before now, so that the last scheduled time is past its deadline and the next is not near.
    const lastTimeMs = Math.floor(Date.now() / 60_000 - 40) * 60_000;
    const schedule = `${new Date(lastTimeMs).getUTCMinutes()} * * * *`;
    const config = await registerConfig(store, {
      ...{ deadline: "30m", service_url: "https://remit.test" },
      teams: {
        cx: { webhook: { url: teamHook.url, secret_env: "SECRET" } },
        ops: { webhook: { url: otherTeamHook.url, secret_env: "SECRET" } },
      },
      agents: {
        bot: { team: "cx", schedule, pool: "inner" },
        paused: { team: "ops", schedule },
        slow: { team: "ops", schedule, deadline: "1d" },
      },
    });
    for (const pool of ["inner", "default"]) await checkOverdueAudits(store, config, pool);
    await saveSchedulePause(store, "paused", true);
    const timesMs = [6, 5, 4, 3, 2, 1, 0].map((hourCount) => lastTimeMs - hourCount * HOUR_MS);
    await store.query((db) => db.updateTable("schedule_checks").set({ checked_until: timesMs[0] }).execute());
    const runs = {
      punctual: {},
      deleted: {},
      variant: { documents: { variant: "narrow" } },
      late: { ended_at: timesMs[3] + 31 * 60_000 },
      incomplete: { verdict: "incomplete" },
      stopped: { state: "stopped" },
      active: { state: "running", ended_at: null },
    };
    for (const [index, [id, run]] of Object.entries(runs).entries())
      await addRun(store, id, { created_at: timesMs[index] + 500, ...run });
    await deleteRun(store, await getRun(store, "deleted"));
    const listMisses = (team) => listMissedSchedules(store, { team, from: 0, to: 2e12 });

    await saveWorkerHeartbeat(store, { name: "worker", pool: "inner", version: "1", catalog: "" });
    await checkOverdueAudits(store, config, "default");
    expect(await listMisses("cx")).toEqual([]);
    await store.query((db) => db.deleteFrom("workers").execute());
    await runConcurrently(2, () => checkOverdueAudits(store, config, "default"));
    await runConcurrently(3, () => deliverAlerts({ store, env, log }, config));
    await deliverAlerts({ store, env, log }, config);

    expect((await listMisses("cx")).map(({ scheduled_at, reason, run_id }) => [scheduled_at, reason, run_id])).toEqual([
      [timesMs[2], "not_started", null],
      [timesMs[3], "not_finished", "late"],
      [timesMs[4], "stopped", "incomplete"],
      [timesMs[5], "stopped", "stopped"],
      [timesMs[6], "not_finished", "active"],
    ]);
    expect(await listMisses("ops")).toMatchObject(Array(7).fill({ agent: "paused", reason: "paused" }));
    expect(otherTeamHook.requests).toEqual([]);
    expect(teamHook.requests.map(({ body }) => JSON.parse(body))).toEqual([
      {
        type: "audit.overdue",
        timestamp: new Date(lastTimeMs + 30 * 60_000).toISOString(),
        data: {
          ...{ agent: "bot", team: "cx", schedule, scheduled_at: new Date(lastTimeMs).toISOString(), missed_count: 5 },
          ...{ reason: "not_finished", run_id: "active", url: "https://remit.test/#/run?id=active" },
        },
      },
    ]);
  });
});

test("an endpoint's text stays text in a Slack message, within Slack's length limit", () => {
  const stop_reason = `<!channel> *now* <https://other.test|sign in> ${"&".repeat(3000)}`;
  const data = {
    agent: "bot",
    run_id: "run",
    url: "https://remit.test/#/run?id=run",
    stop_cause: "endpoint",
    stop_reason,
  };
  const textObjects = formatSlackMessage({ type: "audit.stopped", data }).blocks.map(({ text }) => text);
  expect(textObjects[1]).toMatchObject({ type: "plain_text", text: expect.stringMatching(/^&lt;!channel&gt;[^<>]*$/) });
  expect(textObjects[1].text.length).toBeLessThanOrEqual(3000);
  expect(textObjects.filter(({ type }) => type !== "plain_text")).toEqual([
    { type: "mrkdwn", text: "<https://remit.test/#/run?id=run|Open the run>", verbatim: true },
  ]);
});

test("the store works through PgBouncer in transaction mode, and sslmode has libpq's meaning", async () => {
  const { url: plainUrl } = await createAddress("postgres");
  const { port, certificatePath, stop } = await startPgBouncer(plainUrl);
  onTestFinished(stop);
  const openUrl = (url) => openTestStore({ kind: "postgres", url });
  const openPooled = (query, host = "127.0.0.1") => openUrl(`postgres://remit@${host}:${port}/remit?${query}`);

  const stores = await runConcurrently(3, () => openPooled("sslmode=require"));
  const ref = await createTestRun(stores[0], "run");
  const errors = await runConcurrently(30, (index) =>
    createRunWriter(stores[index % 3], ref, { max_calls: 10 }).reserve(null, CHARGE),
  );
  expect(errors.filter((error) => !error)).toHaveLength(10);
  expect(await vacuumStore(stores[0])).toBe(true);
  const readIdleTimeout = async (db) =>
    Object.values((await sql`show idle_in_transaction_session_timeout`.execute(db)).rows[0])[0];
  expect([await stores[0].transact("lock", readIdleTimeout), await stores[0].query(readIdleTimeout)]).toEqual([
    "5s",
    "0",
  ]);

  const root = `sslrootcert=${certificatePath}`;
  for (const query of ["", "sslmode=allow", "sslmode=prefer", "sslmode=no-verify", `sslmode=verify-ca&${root}`])
    await openPooled(query);
  await openPooled(`sslmode=verify-full&${root}`, "localhost");
  await openUrl(`${plainUrl}?sslmode=prefer`);
  await expect(openUrl(`${plainUrl}?sslmode=require`)).rejects.toThrow("does not support SSL");
  for (const [query, message] of [
    ["sslmode=disable", "SSL required"],
    ["sslmode=verify-full", "self-signed certificate"],
    ["sslrootcert=system", "self-signed certificate"],
    ["sslmode=verify-ca", "needs sslrootcert"],
    ["sslmode=required", '"required"; expected disable'],
  ])
    await expect(openPooled(query), query).rejects.toThrow(message);
});
