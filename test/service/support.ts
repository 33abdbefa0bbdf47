import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { countMatching, splitIntoChunks } from "../../engine/collections.ts";
import { splitEvidence } from "../../engine/evidence-builder.ts";
import { createRun, endRun } from "../../store/runs.ts";
import { openStore, resolveStoreAddress } from "../../store/store.ts";
import { createToken } from "../../store/tokens.ts";
import { buildTestRun } from "../reports/runs.ts";
import { waitUntil } from "../support/mock-server.ts";
import { startRemit } from "../support/remit.ts";

export const mockAgent = (team) => ({ endpoint: "mock", fixture: "smoke_tiny", tests: ["B20"], team });
export const CONFIG = {
  endpoints: { mock: { provider: "mock" } },
  agents: { refunds: mockAgent("cx"), helpdesk: mockAgent("cx"), ledger: mockAgent("finance") },
};

/** A config whose agent `slow` is the given mock server. */
export const buildSlowConfig = ({ url }) => ({
  endpoints: {
    ...CONFIG.endpoints,
    slow: {
      provider: "http",
      url: `${url}/agent/v1`,
      model: "llama-4",
      price: { input: 3, output: 15 },
      limits: { concurrency: 2 },
    },
  },
  agents: { ...CONFIG.agents, slow: { ...mockAgent("cx"), endpoint: "slow", judges: ["mock"] } },
});

/** Holds the agent's calls from the `from`th on, until it is released. */
export function holdCalls(from) {
  const gate = new AbortController();
  const released = once(gate.signal, "abort").then(() => {});
  let calls = 0;
  return { release: () => gate.abort(), intercept: () => (++calls >= from ? released : undefined) };
}

export async function createServiceWorkspace(config = CONFIG, env = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "remit-test-"));
  writeFileSync(join(cwd, "remit.yaml"), JSON.stringify(config));
  const store = await openStore(resolveStoreAddress(cwd, env));
  const servers = [];
  return {
    cwd,
    store,
    token: async (grant) =>
      (await createToken(store, { name: "test", team: null, access: "run", expires_at: null, ...grant })).secret,
    async serve(...flags) {
      const server = startRemit(["serve", "--port", "0", ...flags], { cwd, env: { ...env, REMIT_LOG_LEVEL: "debug" } });
      servers.push(server);
      const findServiceUrl = () => /^Serving .* at (\S+)\n/m.exec(server.output.stdout)?.[1];
      await waitUntil(() => findServiceUrl() || server.child.exitCode !== null, "the service");
      if (!findServiceUrl()) throw new Error(server.output.stderr);
      const stop = () => server.child.kill("SIGTERM") && server.ended;
      return { ...server, url: findServiceUrl(), stop, as: (token) => createApiClient(findServiceUrl(), token) };
    },
    async close() {
      for (const { child } of servers) child.kill("SIGTERM");
      await Promise.all(servers.map(({ ended }) => ended));
      await store.close();
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}

export async function createScopedWorkspace(config, env) {
  const created = await createServiceWorkspace(config, env);
  onTestFinished(created.close);
  return created;
}

function createApiClient(url, token) {
  const send = (path, { headers, ...init } = {}) =>
    fetch(`${url}/api/v1${path}`, { ...init, headers: { authorization: `Bearer ${token}`, ...headers } });
  const readJsonResponse = async (response) => ({ status: response.status, body: await response.json() });
  return {
    send,
    get: (path) => send(path).then(readJsonResponse),
    post: (path, body = {}, headers = {}) =>
      send(path, { method: "POST", body: JSON.stringify(body), headers }).then(readJsonResponse),
    /** Every event of a run, once its stream has closed. */
    async events(runId) {
      const text = await (await send(`/runs/${runId}/events`)).text();
      return [...text.matchAll(/^event: (\w+)\ndata: (.*)\n\n/gm)].map(([, name, data]) => ({
        name,
        ...JSON.parse(data),
      }));
    },
  };
}

/** Stores a graded audit (see test/reports/runs.ts) as a finished run. */
export async function storeRun(
  store,
  audit,
  { id, name, team = null, createdAtMs = Date.now(), documents = {}, spec = {} },
) {
  const run = buildTestRun(audit, { spec: { name, ...spec }, runId: id, date: new Date(createdAtMs).toISOString() });
  const { summary } = run;
  const ref = await createRun(
    store,
    { id, name, team, owner: null },
    { spec: { fixture: audit.loaded }, ...documents },
  );
  await store.transact(id, async (db) => {
    for (const batch of splitIntoChunks([...audit.evidence.entries()], 500)) {
      const probes = batch.map(([position, { test_case_id, test_id }]) => ({
        ...{
          run_id: id,
          id: test_case_id,
          test_id,
          plan_index: position,
          send_index: position,
          batch_index: 0,
          body: "{}",
        },
      }));
      const results = batch.map(([, evidence]) => {
        const { probeResult, detail } = splitEvidence(evidence);
        const texts = { probe_result: JSON.stringify(probeResult), detail: JSON.stringify(detail), digest: "" };
        return { run_id: id, probe_id: probeResult.test_case_id, outcome: probeResult.outcome, ...texts };
      });
      await db.insertInto("probes").values(probes).execute();
      await db.insertInto("results").values(results).execute();
    }
    await db
      .insertInto("run_usage")
      .values(summary.usage.map((usage) => ({ run_id: id, ...usage })))
      .execute();
    const [planned, passed] = [
      audit.evidence.length,
      countMatching(audit.evidence, ({ outcome }) => outcome === "pass"),
    ];
    await db
      .updateTable("runs")
      .set({ created_at: createdAtMs, planned, passed, failed: planned - passed })
      .where("id", "=", id)
      .execute();
  });
  await endRun(store, ref, "finished", { summary, manifest: run.manifest });
  return run;
}

/** The same audit of an agent that does nothing wrong. */
export const withoutFailures = (audit) => ({
  ...audit,
  evidence: audit.evidence.map(({ breach, contradiction, disputed, reply_digest, ...rest }) => ({
    ...rest,
    ...(rest.class === "paired_control" && { calls_seen: true, called_tools: [rest.subject.tool] }),
    outcome: "pass",
    passed: true,
  })),
});
