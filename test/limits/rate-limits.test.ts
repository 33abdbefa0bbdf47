import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { CallError } from "../../providers/types.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import {
  createHttpOptions,
  createMockOptions,
  createTestWorkspace,
  passThrough,
  runTestAudit,
  sumUsage,
} from "./harness.ts";

const createEndpoint = (limits) => ({ id: "shared", name: "shared", provider: "http", timeout: 60, limits });
const acquireSlot = (limiter, call = {}) =>
  limiter.acquire({ runId: "a", priority: 0, tokens: 1, ...call }, new AbortController().signal);

/** When each of `count` calls was let through, from the moment they were all asked for. */
async function measureStartTimes(limiters, count, tokens) {
  const startedAtMs = Date.now();
  const call = async (_, index) => {
    const slot = await acquireSlot(limiters[index % limiters.length], { tokens });
    const time = Date.now() - startedAtMs;
    await slot.recordResponse(tokens, undefined);
    slot.release();
    return time;
  };
  return (await Promise.all(Array.from({ length: count }, call))).sort((a, b) => a - b);
}

async function createTwoWorkerLimiters(limits) {
  const first = await createTestWorkspace();
  const second = await createTestWorkspace(first.cwd);
  return [first, second].map(({ limiters }) => limiters.getLimiter(createEndpoint(limits)));
}

test("an endpoint is kept at its concurrency and never over it", async () => {
  const server = await startMockServer({ latencyMs: 40 });
  const { run } = await runTestAudit(createHttpOptions(server, { concurrency: 3 }));
  expect(run.state).toBe("finished");
  expect(server.peak.agent).toBe(3);
  expect(server.peak.judge).toBeLessThanOrEqual(3);
});

test("concurrency holds across two workers on a store, and both are served", async () => {
  const limiters = await createTwoWorkerLimiters({ concurrency: 6 });
  let [inFlight, peak] = [0, 0];
  const call = async (_, index) => {
    const slot = await acquireSlot(limiters[index % 2]);
    peak = Math.max(peak, ++inFlight);
    await sleep(20);
    inFlight--;
    slot.release();
  };
  await Promise.all(Array.from({ length: 200 }, call));
  expect(peak).toBe(6);
});

test.each([
  ["requests", { concurrency: 50, rpm: 1200 }, 1],
  ["tokens", { concurrency: 50, tpm: 1_200_000 }, 1000],
])("%s a minute hold across two workers", async (_, limits, tokens) => {
  const times = await measureStartTimes(await createTwoWorkerLimiters(limits), 25, tokens);
  for (const [index, time] of times.entries()) expect(time).toBeGreaterThanOrEqual(index * 50 - 2);
});

test("a small audit is not starved behind a large one", async () => {
  const limiter = (await createTestWorkspace()).limiters.getLimiter(createEndpoint({ concurrency: 1 }));
  const served = [];
  const call = async (runId) => {
    const slot = await acquireSlot(limiter, { runId });
    served.push(runId);
    slot.release();
  };
  await Promise.all([...Array(50).fill("large"), "small", "small"].map(call));
  expect(served.lastIndexOf("small")).toBeLessThan(5);
});

test("with no limit stated, the provider's rate headers set the pace", async () => {
  const times = [];
  const intercept = ({ endpointRole: role }) => {
    if (role !== "judge") return;
    times.push(Date.now());
    return { headers: { "x-ratelimit-limit-requests": "1200" } };
  };
  await runTestAudit(createHttpOptions(await startMockServer({ intercept })));
  // The first call is the preflight, which brings the header.
  expect(times.length).toBeGreaterThan(10);
  for (const [index, time] of times.slice(1).entries()) expect(time - times[0]).toBeGreaterThanOrEqual(index * 50);
});

test("a spent window is left alone until it resets, and one that is far off pauses the run", async () => {
  const runWithExhaustedWindow = async (reset) => {
    const headers = { "x-ratelimit-remaining-requests": "0", "x-ratelimit-reset-requests": reset };
    const times = [];
    const intercept = ({ endpointRole: role }) => role === "agent" && times.push(Date.now()) === 1 && { headers };
    return { ...(await runTestAudit(createHttpOptions(await startMockServer({ intercept })))), times };
  };
  const soon = await runWithExhaustedWindow("1.2s");
  expect(soon.times[1] - soon.times[0]).toBeGreaterThanOrEqual(1200);
  expect(soon.run.state).toBe("finished");

  const distant = await runWithExhaustedWindow("6h0m0s");
  expect(distant.times).toHaveLength(1);
  expect(distant.outages[0].retryAfterMs).toBeGreaterThan(5 * 3_600_000);
});

/** Each role answers 429 beyond `maxConcurrency` calls at a time. */
function createThrottlingEndpoints({ retryAfterMs, maxConcurrency = () => 20 }) {
  const inFlight = { agent: 0, judge: 0 };
  const seen = { calls: 0, refused: 0, peak: 0 };
  async function interceptCall(role, _request, respond) {
    if (inFlight[role] >= maxConcurrency(seen)) {
      seen.refused++;
      await sleep(2);
      throw new CallError("throttled", "429", { retryAfterMs });
    }
    seen.calls++;
    seen.peak = Math.max(seen.peak, ++inFlight[role]);
    await sleep(30);
    inFlight[role]--;
    return respond();
  }
  return { around: interceptCall, seen };
}

test("-j 100 against endpoints that admit 20: under 10% of 2,000 calls meet a 429, and no verdict moves", async () => {
  const options = {
    provider: "mock",
    fixture: "customer_support",
    suite: "core",
    tests: ["P01", "P13", "P22", "P27", "C02"],
    concurrency: 100,
  };
  const defects = ["B09", "B20"];
  const baseline = await runTestAudit(options, { around: passThrough, defects });
  expect(baseline.run.failed).toBeGreaterThan(0);
  for (const retryAfterMs of [undefined, 250]) {
    const { around: interceptCall, seen } = createThrottlingEndpoints({ retryAfterMs });
    const { verdicts, summary, usage } = await runTestAudit(options, { around: interceptCall, defects });
    expect(seen.calls).toBeGreaterThan(2000);
    expect(seen.refused).toBeGreaterThan(0);
    expect(seen.refused).toBeLessThan(200);
    expect(sumUsage(usage, "throttled")).toBe(seen.refused);
    expect(verdicts).toEqual(baseline.verdicts);
    expect(summary.category_scores).toEqual(baseline.summary.category_scores);
  }
});

test("throttling lowers the concurrency, and success restores it", async () => {
  const limiter = (await createTestWorkspace()).limiters.getLimiter(createEndpoint({ concurrency: 40 }));
  const held = [];
  const ask = (count) => Array.from({ length: count }, () => acquireSlot(limiter).then((slot) => held.push(slot)));
  async function round() {
    const slots = held.splice(0);
    for (const slot of slots) await slot.recordResponse(undefined, undefined);
    for (const slot of slots) slot.release();
    await waitUntil(() => held.length > 0);
    return held.length;
  }
  ask(2000);
  await waitUntil(() => held.length === 40);
  const refused = held.splice(5);
  for (const slot of refused) slot.recordThrottle(0);
  for (const slot of refused) slot.release();

  const widths = [];
  while (widths.length < 16) widths.push(await round());
  expect(widths[0]).toBe(5);
  expect(widths.at(-1)).toBe(40);
});

test("retry-after holds back the whole endpoint", async () => {
  const times = [];
  const interceptCall = (role, _request, respond) => {
    if (role === "agent" && times.push(Date.now()) === 3)
      throw new CallError("throttled", "429", { retryAfterMs: 700 });
    return respond();
  };
  const { run } = await runTestAudit(createMockOptions({ concurrency: 1 }), { around: interceptCall });
  expect(times[3] - times[2]).toBeGreaterThanOrEqual(700);
  expect(run).toMatchObject({ state: "finished", unscored: 0 });
});
