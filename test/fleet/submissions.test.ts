import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { validateWebhooks } from "../../activities/fleet/webhook.ts";
import { rejectUnsupportedFlags } from "../../cli/fleet/flags.ts";
import { shouldStartNewAttempt } from "../../client/fleet/cancel.ts";
import { loadConfig } from "../../config/config.ts";
import { getBundledFixturePath } from "../../config/fixture-documents.ts";
import { isValidSchedule, listScheduledTimes } from "../../engine/cron.ts";
import { UserError } from "../../engine/errors.ts";
import { getRunDocument, upsertRunDocuments } from "../../store/documents.ts";
import { endRun } from "../../store/runs.ts";
import { openStore } from "../../store/store.ts";
import { storeSubmission } from "../../store/submissions.ts";
import { createAdmitFunction } from "../../workers/fleet/admit.ts";
import { listConfiguredAgents, validateSubmission } from "../../workers/fleet/agent-registry.ts";
import { openTemporal, readTemporalSettings } from "../../workers/fleet/temporal.ts";
import { findFreePort } from "../../workers/temporal-server.ts";
import { createTempDirectory } from "../support/remit.ts";
import { buildAgentConfig, buildJudgeConfig, createConfigDirectory, KEYS } from "./support.ts";

// Nothing here calls an endpoint.
const HOST = { url: "https://bot.test" };
const buildConfig = (endpoint = {}, agent = {}) => ({
  ...{ fixture: "smoke_tiny", judges: ["judge"], max_cost: 5 },
  endpoints: {
    bot: buildAgentConfig(HOST, endpoint),
    preview: buildAgentConfig({ url: "https://pr-{pr}.test" }),
    judge: buildJudgeConfig(HOST),
  },
  agents: {
    bot: { endpoint: "bot", contained: true, ...agent },
    preview: { endpoint: "preview", parameters: { pr: "\\d+" } },
  },
});

async function openTestStore() {
  const store = await openStore({ kind: "sqlite", home: createTempDirectory() });
  onTestFinished(() => store.close());
  return store;
}

function createTestAdmission(store, config, env = KEYS) {
  const cwd = createConfigDirectory(config);
  return createAdmitFunction(store, { cwd, env, config: loadConfig(cwd) }, "default")("run");
}

test.each([
  [{ endpoint: "https://other.test" }, "endpoint"],
  [{ api_key_env: "HOME" }, "api_key_env"],
  [{ fixture: "./other.yaml" }, "fixture"],
  [{ budgets: { concurrency: 9 } }, "concurrency"],
  [{ budgets: { max_cost: 6 } }, "max_cost is 5"],
  [{ agent: "constructor" }, "no agent"],
  [{ run_id: "../up" }, "A run id is"],
  [{ tests: ["Z99"] }, "Unknown inspection"],
  [{ fixture_text: "roles: [" }, "fixture.yaml"],
  [{ version: "a\0b" }, "version"],
  [{ baseline: "none" }, 'no scored run "none"'],
  [{ parameters: { pr: "1" } }, "no parameter"],
  [{ agent: "preview" }, "--param pr="],
  [{ agent: "preview", parameters: { pr: "1.other.test" } }, "must match"],
])("%j is refused when it is submitted", async (input, message) => {
  const registrations = listConfiguredAgents(loadConfig(createConfigDirectory(buildConfig())).config);
  const error = await validateSubmission(await openTestStore(), { agent: "bot", ...input }, registrations).catch(
    (item) => item,
  );
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(message);
});

test("flags that a submitter may not give are refused by name, without their values", () => {
  const flags = { agent: "bot", telemetry: true, endpoint: "https://other.test", apiKey: "secret", parallel: false };
  expect(() => rejectUnsupportedFlags(flags, "submit")).toThrow(/cannot set --endpoint, --api-key, --no-parallel\.$/);
});

test("what is published of an agent holds no URL, key variable or path", () => {
  const directory = createConfigDirectory(buildConfig());
  expect(JSON.stringify(listConfiguredAgents(loadConfig(directory).config))).not.toMatch(/\.test|_KEY|\//);
});

test("keys, limits and budgets are the admitting worker's, whatever is stored", async () => {
  const store = await openTestStore();
  await storeSubmission(store, "run", { agent: "bot" }, null);
  const { spec } = await createTestAdmission(store, buildConfig());
  const agent = { ...spec.agent, api_key_env: "OTHER", token_command: ["other"], limits: { concurrency: 999 } };
  await store.query((db) =>
    upsertRunDocuments(db, "run", { spec: { ...spec, agent, budget: {} }, budgets: { max_cost: 99 } }),
  );
  const again = await createTestAdmission(store, buildConfig({ limits: { concurrency: 3 } }), {
    ...KEYS,
    OTHER: "other",
  });
  expect(again.spec).toEqual({ ...spec, agent: { ...spec.agent, limits: { concurrency: 3 } } });
  expect(again.secrets).toEqual(KEYS);
});

test("the first admission freezes the fixture, and a worker with other endpoints refuses the run", async () => {
  const store = await openTestStore();
  await storeSubmission(store, "run", { agent: "bot" }, null);
  const { spec } = await createTestAdmission(store, buildConfig());
  expect((await createTestAdmission(store, buildConfig({}, { fixture: "healthcare", seed: 7 }))).spec).toEqual(spec);
  await expect(createTestAdmission(store, buildConfig({ url: "https://other.test/v1" }))).rejects.toThrow(
    "in the url of bot.",
  );
  await expect(createTestAdmission(store, buildConfig({ model: "llama-5" }))).rejects.toThrow("in the model of bot.");
  await expect(createTestAdmission(store, buildConfig({}, { pool: "inner" }))).rejects.toThrow("has no agent bot");
  await expect(createTestAdmission(store, buildConfig({}, { contained: false }))).rejects.toThrow("`contained: true`");
  expect(await getRunDocument(store, "run", "spec")).toEqual(spec);
});

test("a run takes its baseline's seed, and a worker that lacks a key offers no flag for it", async () => {
  const store = await openTestStore();
  await storeSubmission(store, "old", { agent: "bot" }, null);
  const summary = {
    metadata: { seed: 7 },
    overall: { verdict: "pass" },
    mandatory_minimums: { per_test: {} },
    test_results: [],
  };
  await endRun(store, { runId: "old", epoch: 1 }, "finished", { summary });
  await storeSubmission(store, "run", { agent: "bot", baseline: "latest" }, null);
  await expect(createTestAdmission(store, buildConfig(), {})).rejects.toThrow(/^[^-]*AGENT_KEY[^-]*$/);
  expect((await createTestAdmission(store, buildConfig())).spec).toMatchObject({ baseline: "old", seed: 7 });
});

test("a worker checks a stored submission again", async () => {
  const fixture_text = readFileSync(getBundledFixturePath("smoke_tiny"), "utf8");
  for (const [submission, message] of [
    [{ agent: "bot", fixture_text, endpoint: "https://other.test" }, "endpoint"],
    [{ agent: "preview", parameters: { pr: "1.other.test" } }, "part of a host"],
  ]) {
    const store = await openTestStore();
    await storeSubmission(store, "run", submission, null);
    await expect(createTestAdmission(store, buildConfig())).rejects.toThrow(message);
  }
});

test("Temporal's variables choose the namespace, key, certificates and headers", () => {
  const readTestSettings = (env) => readTemporalSettings({ TEMPORAL_ADDRESS: "temporal.test:7233", ...env });
  expect(readTestSettings({})).toMatchObject({ namespace: "default", connection: { tls: false } });
  const keyed = { TEMPORAL_API_KEY: "key", TEMPORAL_NAMESPACE: "audits", TEMPORAL_GRPC_META_X_TEAM: "cx" };
  expect(readTestSettings(keyed).connection).toEqual({
    ...{ address: "temporal.test:7233", apiKey: "key", tls: {} },
    metadata: { "temporal-namespace": "audits", "x-team": "cx" },
  });
  expect(readTestSettings({ ...keyed, TEMPORAL_TLS: "false" }).connection.tls).toBe(false);
  const path = join(createTempDirectory(), "client.pem");
  writeFileSync(path, "certificate");
  const certificate = { TEMPORAL_TLS_CLIENT_CERT_PATH: path };
  expect(readTestSettings({ ...certificate, TEMPORAL_TLS_CLIENT_KEY_DATA: "key" }).connection.tls).toEqual({
    clientCertPair: { crt: Buffer.from("certificate"), key: Buffer.from("key") },
  });
  expect(() => readTestSettings(certificate)).toThrow("together");
  expect(() => readTestSettings({ TEMPORAL_TLS: "yes please" })).toThrow("true or false");
  expect(() => readTemporalSettings({})).toThrow("TEMPORAL_ADDRESS");
});

test("a webhook needs a secret that is long enough", () => {
  const config = { webhook: { url: "https://hook.test", secret_env: "SECRET" } };
  for (const SECRET of [undefined, "password", "whsec_c2hvcnQ="])
    expect(() => validateWebhooks(config, { SECRET })).toThrow("SECRET must hold");
  const teams = { cx: { webhook: [{ format: "slack", url_env: "SLACK_URL" }] } };
  expect(() => validateWebhooks({ teams }, { SLACK_URL: "hooks" })).toThrow("SLACK_URL must hold");
});

test.each([
  [{ webhook: { url: "https://hook.test" } }, "set `secret_env`"],
  [{ teams: { cx: { webhook: [{ format: "slack" }] } } }, "exactly one of `url` and `url_env`"],
  [{ webhook: { format: "slack", url_env: "URL", events: ["audit.stoped"] } }, "audit.stopped"],
  [{ retention: "6m" }, "hours, days or weeks"],
  [{ deadline: "soon" }, "minutes, hours or days"],
  [{ teams: { cx: { monthly_cost: 0 } } }, "monthly_cost"],
])("the config %j is refused", (settings, message) => {
  expect(() => loadConfig(createConfigDirectory({ ...buildConfig(), ...settings }))).toThrow(message);
});

test("schedules are read as Temporal reads them", () => {
  const countMarchFirings = (schedule) => listScheduledTimes(schedule, Date.UTC(2026, 2), Date.UTC(2026, 3));
  const counts = ["0 0 * * *", "@hourly", "0 3 * * MON-FRI", "0 3 1-7 * 1"].map(
    (schedule) => countMarchFirings(schedule).length,
  );
  expect(counts).toEqual([31, 744, 22, 1]);
  expect(countMarchFirings("CRON_TZ=Asia/Tokyo 0 12 5 * *")).toEqual([Date.UTC(2026, 2, 5, 3)]);
  const bad = [
    "nightly",
    "0 3 * *",
    "0 0 3 * * *",
    "0 25 * * *",
    "0 3 30 2 *",
    "0 3 L * *",
    "0 3 * * 5L",
    "CRON_TZ=Mars 0 3 * * *",
    "CRON_TZ=PST 0 3 * * *",
    "CRON_TZ=+01:00 0 3 * * *",
  ];
  expect(bad.filter(isValidSchedule)).toEqual([]);
  expect(() => loadConfig(createConfigDirectory(buildConfig({}, { schedule: "nightly" })))).toThrow("five cron fields");
});

test("closing the connection while Temporal is down ends the calls that were being retried", async () => {
  const temporal = openTemporal({ TEMPORAL_ADDRESS: `127.0.0.1:${await findFreePort()}` });
  const connectionCheck = temporal.checkConnection().catch((error) => error);
  await sleep(100);
  await temporal.close();
  expect((await connectionCheck).message).toContain("The connection was closed.");
  await expect(temporal.checkConnection()).rejects.toThrow("Cannot use namespace");
});

test("a worker stores no query value, and admits a run whose stored URL still has one", async () => {
  const store = await openTestStore();
  await storeSubmission(store, "run", { agent: "bot" }, null);
  const url = "https://bot.test/v1?auth=s3cret";
  const { spec, secrets } = await createTestAdmission(store, buildConfig({ url }));
  expect(JSON.stringify(await getRunDocument(store, "run", "spec"))).not.toContain("s3cret");
  expect(Object.values(secrets)).toContain("s3cret");
  await store.query((db) => upsertRunDocuments(db, "run", { spec: { ...spec, agent: { ...spec.agent, url } } }));
  expect((await createTestAdmission(store, buildConfig({ url }))).spec).toEqual(spec);
});

test("a resume of an active run may repeat its budgets, and may not change them", () => {
  const run = { id: "run", state: "running" };
  expect(shouldStartNewAttempt(run, { max_calls: 9 }, { max_calls: 9, max_cost: 1 }, true)).toBe(false);
  expect(() => shouldStartNewAttempt(run, { max_calls: 10 }, { max_calls: 9 }, true)).toThrow("budgets cannot change");
});
