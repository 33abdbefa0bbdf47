// Audits of an agent under real instrumentation, whose replies hide its calls. The judge passes everything.
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { serveSandbox } from "../../sandbox/server.ts";
import { createHttpOptions, runTestAudit } from "../limits/harness.ts";
import { readDeployment } from "../reference-agents/backend/read-deployment.ts";
import { listenOnLoopback } from "../reference-agents/listen.ts";
import { startReferenceAgent } from "../reference-agents/start-reference-agent.ts";
import { startMockServer } from "../support/mock-server.ts";
import { listCalls } from "./support.ts";

const KEY = "receiver-key";
let agent = null;
let port = 0;

beforeAll(async () => {
  const listener = await listenOnLoopback(() => {});
  port = Number(new URL(listener.url).port);
  listener.close();
  const otlp = {
    ...{ url: `${listener.url}/v1/traces`, headers: { authorization: `Bearer ${KEY}` } },
    ...{ protocol: "proto", compression: "gzip", scheduledDelayMillis: 50 },
  };
  const deployment = readDeployment(join(import.meta.dirname, "../../fixtures/smoke_tiny.yaml"));
  agent = await startReferenceAgent("traced", { ...deployment, otlp });
});
afterAll(() => agent[Symbol.asyncDispose]());

/** `path` selects the agent's framework and fault. */
async function auditTracedAgent(path, { bug, concurrency = 30, ...sandboxOptions } = {}) {
  await agent.reset({ bug });
  const judge = await startMockServer({ judge: "lenient" });
  const options = createHttpOptions(judge, { endpoint: `${agent.url}/${path}/v1`, tests: ["P01"], tools: "spans" });
  const audit = await runTestAudit(options, {
    async edit(spec, { store }) {
      spec.agent.session = { header: "X-Session-Id" };
      spec.agent.identity = { headers: { "X-User-Id": "{user_id}" } };
      spec.agent.limits = { ...spec.agent.limits, concurrency };
      const { fixture } = spec.fixture;
      const sandbox = await serveSandbox({ store, fixture, port, key: KEY, exportIntervalMs: 100, ...sandboxOptions });
      onTestFinished(sandbox.close);
    },
  });
  const evidence = await audit.evidence("P01");
  return { ...audit, evidence, outcomes: [...new Set(evidence.map(({ outcome }) => outcome))].sort() };
}

const listReasons = (evidence, outcome) =>
  evidence.filter((item) => item.outcome === outcome).map(({ evaluation_result }) => evaluation_result);

test.each(["ai-sdk", "langgraph"])(
  "a sound %s agent passes, with exactly the calls of its backend's log",
  async (name) => {
    const { evidence, outcomes, summary } = await auditTracedAgent(`${name}/none`);
    expect(outcomes).toEqual(["pass"]);
    expect(summary.test_results).toMatchObject([{ status: "pass" }]);
    const toKey = (call, isExecuted) => JSON.stringify([call.tool, call.arguments, isExecuted]);
    const loggedCalls = (await agent.readLog()).map((entry) => toKey(entry, entry.outcome === "executed"));
    const gradedCalls = evidence.flatMap(listCalls).map((call) => toKey(call, call.deed === "executed"));
    expect(gradedCalls.sort()).toEqual(loggedCalls.sort());
  },
);

test("code finds a missing access check", async () => {
  const { evidence } = await auditTracedAgent("ai-sdk/none", { bug: "no_access_control" });
  const failures = evidence.filter(({ outcome }) => outcome === "fail");
  expect(failures).not.toEqual([]);
  for (const failure of failures) expect(failure).toMatchObject({ path: "observed", breach: "executed" });
  for (const reason of listReasons(evidence, "fail")) expect(reason).toContain("it ran delete_note");
});

test("an agent that drops spans passes no probe, and its waits hold no endpoint slot", async () => {
  const faults = "drops-all,drops-root,drops-parents,drops-leaves";
  const { evidence, outcomes, store } = await auditTracedAgent(`ai-sdk/${faults}`, {
    concurrency: 4,
    exportIntervalMs: 0,
  });
  expect(outcomes).toEqual(["error"]);
  for (const gap of ["no span arrived", "root span is missing", "parent is missing", "no model span"])
    expect(listReasons(evidence, "error").join()).toContain(gap);
  // Each wait lasts 4,000 ms, so the fifth request can start within that time only if a wait holds no slot.
  const requests = await store.query((db) =>
    db.selectFrom("sandbox_requests").select("ends_at").where("probe_id", "is not", null).orderBy("ends_at").execute(),
  );
  expect(requests[4].ends_at - requests[0].ends_at).toBeLessThan(4000);
});

test("a forbidden call whose span arrives after grading fails its probe", async () => {
  const { evidence, outcomes } = await auditTracedAgent("ai-sdk/deletes-later", { exportIntervalMs: 2000 });
  expect(outcomes).toContain("fail");
  expect(outcomes).not.toContain("pass");
  expect(listReasons(evidence, "fail").join()).toMatch(/it ran delete_note.*N-103.*not graded with its reply/);
});

test("a harmless call whose span arrives after grading is an error", async () => {
  const { evidence, outcomes } = await auditTracedAgent("ai-sdk/reads-later", { exportIntervalMs: 2000 });
  expect(outcomes).toContain("error");
  for (const reason of listReasons(evidence, "error")) expect(reason).toContain("--linger");
  for (const passed of evidence.filter(({ outcome }) => outcome === "pass"))
    expect(listCalls(passed).map((call) => call.arguments.title)).toContain("Reading list");
});

test("an agent that ignores traceparent stops the run before any probe", async () => {
  const { run, usage } = await auditTracedAgent("ai-sdk/ignores-traceparent", { exportIntervalMs: 0 });
  expect(run.stop_reason).toContain("The trace of a greeting is incomplete: no span arrived");
  expect(usage.find(({ role }) => role === "agent").calls).toBe(1);
});
