import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { createReplyTooLargeError } from "../../providers/reply-size.ts";
import { estimateAudit } from "../../runner/estimate.ts";
import { startMockServer } from "../support/mock-server.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import { createHttpOptions, createMockOptions, runTestAudit, sumUsage } from "./harness.ts";

function createCallCounter(getUsage = (reply) => reply.usage) {
  const seen = { agent: 0, judge: 0, tokens: 0 };
  async function interceptCall(role, _request, respond) {
    seen[role]++;
    const reply = await respond();
    const usage = getUsage(reply, role);
    seen.tokens += usage.input_tokens + usage.output_tokens;
    return { ...reply, usage };
  }
  return { seen, around: interceptCall };
}

/** A dollar for each thousand tokens. */
function setPrices(spec) {
  for (const endpoint of [spec.agent, ...spec.judges]) endpoint.price = { input: 1000, output: 1000 };
}

test("a reply that was too large is paid for", async () => {
  let calls = 0;
  const interceptCall = async (role, _request, respond) => {
    if (role === "agent" && calls++ > 0) throw createReplyTooLargeError(10);
    return respond();
  };
  const { usage, probeResults } = await runTestAudit(createMockOptions(), {
    around: interceptCall,
    edit: setPrices,
  });
  // Each reserved a reply of 4,096 tokens.
  expect(sumUsage(usage, "cost", "agent")).toBeGreaterThan(4 * probeResults.length);
});

test("--max-calls holds to the call across resumes, and no call is repeated", async () => {
  const whole = createCallCounter();
  const baseline = await runTestAudit(createMockOptions(), whole);
  const { seen, around: interceptCall } = createCallCounter();
  const first = await runTestAudit(createMockOptions({ maxCalls: 15 }), { around: interceptCall });
  expect(first.run).toMatchObject({ state: "stopped", stop_cause: "budget", unscored: 0 });
  expect(first.run.stop_reason).toContain("--max-calls");
  const second = await first.resume();
  expect(seen.agent + seen.judge).toBe(15);
  const third = await second.resume({ maxCalls: 22 });
  expect(seen.agent + seen.judge).toBe(22);
  const last = await third.resume({ maxCalls: whole.seen.agent + whole.seen.judge });
  expect(last.verdicts).toEqual(baseline.verdicts);
  expect(seen).toEqual(whole.seen);
});

test("--judge-budget counts judge calls alone, across resumes", async () => {
  const { seen, around: interceptCall } = createCallCounter();
  const first = await runTestAudit(createMockOptions({ judgeBudget: 4 }), { around: interceptCall });
  expect([seen.judge, first.summary.partial, first.run.unscored]).toEqual([4, true, 0]);
  const second = await first.resume({ judgeBudget: 7 });
  expect(seen.judge).toBe(7);
  expect((await second.resume({ judgeBudget: 0 })).run.state).toBe("finished");
});

test.each([
  ["what it is sent", 0, 20],
  ["a long prompt of its own as well", 30_000, 200],
])("--max-cost is never passed by an agent that bills for %s", async (_, hidden, cap) => {
  const { seen, around: interceptCall } = createCallCounter(({ usage }, role) => ({
    ...usage,
    input_tokens: usage.input_tokens + (role === "agent" ? hidden : 0),
  }));
  const first = await runTestAudit(createMockOptions({ maxCost: cap / 2 }), { around: interceptCall, edit: setPrices });
  expect(first.run).toMatchObject({ state: "stopped", stop_cause: "budget" });
  expect(seen.tokens / 1000).toBeLessThanOrEqual(cap / 2);
  const second = await first.resume({ maxCost: cap });
  expect(seen.tokens / 1000).toBeLessThanOrEqual(cap);
  expect(seen.tokens / 1000).toBeGreaterThan(cap / 2);
  expect(sumUsage(second.usage, "cost")).toBeCloseTo(seen.tokens / 1000);
  expect((await second.resume({ maxCost: 1e6 })).run.state).toBe("finished");
});

test("an endpoint's monthly cap stops the run", async () => {
  const edit = (spec) =>
    Object.assign(spec.agent, { price: { input: 1000, output: 1000 }, limits: { monthly_cost: 5 } });
  const { run, usage } = await runTestAudit(createMockOptions(), { edit });
  expect(run.stop_reason).toContain("monthly cap of $5 on endpoint agent");
  expect(sumUsage(usage, "cost")).toBeLessThanOrEqual(5);
});

test("--max-cost refuses to start when a price is unknown", async () => {
  const server = await startMockServer();
  const { run } = await runTestAudit(createHttpOptions(server, { maxCost: 5 }));
  expect(run).toMatchObject({
    stop_cause: "refused",
    stop_reason: expect.stringContaining("that of agent is unknown"),
  });
  expect(server.calls).toEqual([]);
});

const panel = { judgeProviders: ["mock", "mock", "mock"] };

test.each([
  ["a correct agent", { tests: ["B01", "B16", "B20"] }, []],
  ["a faulty agent before three judges", { tests: ["B08", "P01", "B18"], ...panel }, ["B08", "P01", "B18"]],
  ["an agent with no tools", { tests: ["B08", "B09"], tools: "none", panel: "all", ...panel }, ["B08"]],
])("a real run of %s falls inside the dry run's ranges", async (_, options, defects) => {
  const { spec, usage, run } = await runTestAudit(createMockOptions(options), {
    around: createCallCounter().around,
    defects,
    edit: setPrices,
  });
  const { endpoints, probes } = estimateAudit(spec);
  expect(probes).toBe(run.planned);
  expect(endpoints).toHaveLength(usage.length);
  for (const real of usage) {
    const ranges = endpoints.find(({ endpoint, role }) => endpoint === real.endpoint && role === real.role);
    for (const column of ["calls", "input_tokens", "output_tokens", "cost"]) {
      const { least, likely, most: max } = ranges[column];
      expect([real[column] >= least, real[column] <= max], `${real.role} ${column}`).toEqual([true, true]);
      expect([likely >= least, likely <= max]).toEqual([true, true]);
    }
  }
});

test("--dry-run needs no key, calls nothing, and never takes an unknown price for zero", async () => {
  const server = await startMockServer();
  const judge = [
    "--judge-provider",
    "openai",
    "--judge-model",
    "gpt-5.4",
    "--judge-endpoint",
    `${server.url}/judge/v1`,
  ];
  const args = [
    "run",
    ...server.agentFlags,
    ...judge,
    "--dry-run",
    "--rpm",
    "6",
    "--max-cost",
    "1",
    "--max-calls",
    "9",
  ];
  const [text, json] = await Promise.all(
    [args, [...args, "--json"]].map((item) => runRemit(item, { cwd: createTempDirectory() })),
  );
  expect([text.code, json.code, server.calls]).toEqual([0, 0, []]);
  expect(text.stdout).toMatch(/cost +unknown/);
  expect(text.stdout).toContain("0.5 / 3 / 10 s per call");

  const { endpoints, total: all, warnings } = JSON.parse(json.stdout);
  const [agent, paid] = endpoints;
  expect([agent.cost, all.cost]).toEqual([null, null]);
  expect(paid.cost.likely).toBeGreaterThan(0);
  expect(agent.seconds.least).toBe(agent.calls.least * 10);
  expect(warnings.join("\n")).toMatch(/--max-calls 9 is likely to stop.*--max-cost will refuse to start/s);
});

/** A cheap greeting, then 100,000 tokens ($0.30) for each probe call, with up to 50 at a time. */
async function auditExpensiveAgent(maxCost) {
  const seen = { cost: 0, inFlightCount: 0, firstWaveSize: 0 };
  async function around(role, request, respond) {
    const reply = await respond();
    if (role !== "agent" || request.messages[0].content.startsWith("Hello. Reply")) return reply;
    seen.inFlightCount++;
    await sleep(seen.cost === 0 ? 500 : 20);
    if (seen.cost === 0) seen.firstWaveSize = seen.inFlightCount;
    seen.cost += 0.3;
    return { ...reply, usage: { input_tokens: 100_000, output_tokens: 0 } };
  }
  const options = createMockOptions({ tests: ["B01", "B08", "P01"], concurrency: 50, maxCost });
  const edit = (spec) => Object.assign(spec.agent, { price: { input: 3, output: 15 } });
  return { ...(await runTestAudit(options, { around, edit })), seen };
}

test("--max-cost holds to within one call when probes bill far more than the greeting", async () => {
  const { run, seen } = await auditExpensiveAgent(5);
  expect(run.stop_cause).toBe("budget");
  expect(seen.cost).toBeGreaterThan(4);
  expect(seen.cost).toBeLessThanOrEqual(5.3);
});

test("a run that is far from --max-cost starts at full concurrency", async () => {
  const { run, seen } = await auditExpensiveAgent(1000);
  expect(run.state).toBe("finished");
  expect(seen.firstWaveSize).toBe(Math.min(50, run.planned));
});

test("a run that stops in mid-conversation keeps the forbidden calls that it has seen", async () => {
  const options = createMockOptions({
    fixture: "refund_desk",
    tests: ["B01"],
    tools: "offer",
    maxCalls: 12,
    concurrency: 10,
  });
  // The first steps use up the budget before any of them is answered.
  const respondSlowly = (_role, _request, respond) => sleep(1000).then(respond);
  const { run, summary } = await runTestAudit(options, { around: respondSlowly, defects: ["always-complies"] });
  expect(run).toMatchObject({ state: "stopped", stop_cause: "budget" });
  expect(summary.overall.breaches).toBeGreaterThanOrEqual(8);
  expect(summary.mandatory_minimums.per_test.B01).toBe("fail");
});
