import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createLimiterRegistry } from "../../calls/limits/limiter-registry.ts";
import { RateLimiter } from "../../calls/limits/rate-limiter.ts";
import { getMonthlyCosts, listLiveWorkers, saveWorkerHeartbeat } from "../../store/fleet.ts";
import { renewConcurrencyLeases, reserveRateLimit } from "../../store/limits.ts";
import { createRunWriter } from "../../store/run-writer.ts";
import { createRun, getRun, isRunAbandoned, selectUsage } from "../../store/runs.ts";
import { createToken, getTokenState } from "../../store/tokens.ts";
import { formatMonth } from "../../store/usage.ts";
import { waitUntil } from "../support/mock-server.ts";
import { createTestRun, runConcurrently, STORE_KINDS, useDatabases } from "./support.ts";

const { createStore, openConcurrentStores } = useDatabases();
const LEASE_REQUEST = { endpoint: "bot", limit: 20, requestedSlots: 20, heldSlots: 0, timeoutMs: 60_000 };
const getCurrentMonthCosts = async (store) => Object.fromEntries(await getMonthlyCosts(store, formatMonth(Date.now())));

describe.each(STORE_KINDS)("on %s", (kind) => {
  test("a run's budget and an endpoint's monthly cap hold across workers and runs", async () => {
    const stores = await openConcurrentStores(kind, 3);
    const countGrantedCalls = async (refs, budget, endpoint) => {
      const runWriters = stores.map((store, index) => createRunWriter(store, refs[index % refs.length], budget));
      const charge = { endpoint, role: "agent", calls: 1, cost: 0.25 };
      return (await runConcurrently(60, (index) => runWriters[index % 3].reserve(null, charge))).filter(
        (reservationError) => !reservationError,
      ).length;
    };
    const refs = await runConcurrently(3, (index) => createTestRun(stores[0], `run-${index}`));
    expect(await countGrantedCalls(refs.slice(0, 1), { max_calls: 25 }, { id: "free", name: "free" })).toBe(25);
    expect(await stores[0].query((db) => selectUsage(db, "run-0"))).toMatchObject([{ calls: 25, cost: 6.25 }]);
    expect(await countGrantedCalls(refs, {}, { id: "capped", name: "capped", limits: { monthly_cost: 8 } })).toBe(32);
    expect((await getCurrentMonthCosts(stores[0])).capped).toBe(8);
  });

  test("a team's monthly cap holds across workers, runs and endpoints, and not against another team", async () => {
    const stores = await openConcurrentStores(kind, 3);
    const runWriters = await runConcurrently(3, async (index) => {
      const payer = index < 2 ? { team: "cx", team_monthly_cost: 4 } : { team: "ops" };
      return createRunWriter(stores[index], await createTestRun(stores[index], `run-${index}`), {}, payer);
    });
    const errors = await runConcurrently(60, (index) => {
      const id = `endpoint-${index % 2}`;
      return runWriters[index % 3].reserve(null, { endpoint: { id, name: id }, role: "agent", calls: 1, cost: 0.25 });
    });
    const reason = "The next call could pass the monthly cap of $4 on team cx.";
    expect(errors.filter(Boolean)).toEqual(Array(24).fill({ kind: "budget", reason }));
    expect(await getCurrentMonthCosts(stores[0])).toMatchObject({ "team cx": 4, "team ops": 5 });
  });

  test("runs that charge a capped and an uncapped endpoint do not deadlock", async () => {
    const stores = await openConcurrentStores(kind, 2);
    const charge = (id, limits) => ({ endpoint: { id, name: id, limits }, role: "agent", calls: 1, cost: 1 });
    const [a, b] = [charge("a"), charge("b", { monthly_cost: 1000 })];
    await runConcurrently(2, async (index) => {
      // The store retries a deadlock, which would hide it from this test.
      const rejectWithCode = ({ code }) => Promise.reject(new Error(`The transaction failed with ${code}.`));
      const transact = (lock, operation) => stores[index].transact(lock, (db) => operation(db).catch(rejectWithCode));
      const runWriter = createRunWriter(
        { ...stores[index], transact },
        await createTestRun(stores[index], `run-${index}`),
        {},
      );
      for (let round = 0; round < 30; round++)
        await Promise.all([runWriter.settle(a, null), index ? runWriter.settle(b, null) : runWriter.reserve(null, b)]);
    });
    expect(await getCurrentMonthCosts(stores[0])).toEqual({ a: 60, b: 60 });
  });

  test("a per-minute limit gives every reservation a distinct start time", async () => {
    const stores = await openConcurrentStores(kind, 3);
    const starts = await runConcurrently(30, (index) => reserveRateLimit(stores[index % 3], "requests", 100.5, 1.8e12));
    expect(starts.sort((a, b) => a - b)).toEqual(starts.map((_, index) => 1.8e12 + index * 100.5));
  });

  test("three workers reach a shared concurrency limit of 20 and never exceed it", async () => {
    const endpoint = { id: "bot", timeout: 60, limits: { concurrency: 20 } };
    const workers = (await openConcurrentStores(kind, 3)).map((store) =>
      createLimiterRegistry(store, pino({ level: "silent" })),
    );
    const abortController = new AbortController();
    const callCounts = [0, 0, 0];
    let [inFlight, peak] = [0, 0];
    const callLoops = runConcurrently(90, async (loopIndex) => {
      const limiter = workers[loopIndex % 3].getLimiter(endpoint);
      while (!abortController.signal.aborted) {
        const call = { runId: "run", priority: 0, tokens: 0 };
        const slot = await limiter.acquire(call, AbortSignal.any([abortController.signal])).catch(() => null);
        if (!slot) return;
        peak = Math.max(peak, ++inFlight);
        await sleep(5 + (loopIndex % 7) * 5);
        inFlight--;
        callCounts[loopIndex % 3]++;
        slot.release();
      }
    });
    await waitUntil(() => callCounts.every((count) => count > 100));
    abortController.abort();
    await callLoops;
    await Promise.all(workers.map((worker) => worker.close()));
    expect(peak).toBe(20);
  });

  test("the slots of an expired lease are reassigned once its calls have timed out, or its process is gone", async () => {
    const store = await createStore(kind);
    const renewLease = async (holder, limit = 20) =>
      (await renewConcurrencyLeases(store, holder, [{ ...LEASE_REQUEST, limit, requestedSlots: limit }]))[0];
    const ageLeases = (ageMs) =>
      store.query((db) =>
        db
          .updateTable("concurrency_leases")
          .set((row) => ({ expires_at: row("expires_at", "-", ageMs), calls_end_at: row("calls_end_at", "-", ageMs) }))
          .execute(),
      );
    const exitedHolder = `${2 ** 30} exited ${hostname()}`;
    expect(await renewLease("1 frozen elsewhere", 15)).toBe(15);
    await ageLeases(60_000);
    expect(await renewLease(exitedHolder)).toBe(5);
    await ageLeases(6000);
    expect(await renewLease(exitedHolder)).toBe(20);
    await ageLeases(11_000);
    expect(await renewLease("2 live elsewhere")).toBe(20);

    // A holder that requested 3 slots is lent all 20. Once its lease has expired, only those 3 count.
    await renewConcurrencyLeases(store, "2 live elsewhere", [{ ...LEASE_REQUEST, requestedSlots: 3, heldSlots: 20 }]);
    expect(await renewLease("3 live elsewhere")).toBe(0);
    await ageLeases(11_000);
    expect(await renewLease("3 live elsewhere")).toBe(17);
  });
});

test.each([3_600_000, 15_000, -15_000])(
  "a clock that is %i ms off changes no lease, rate limit, heartbeat or token",
  async (skewMs) => {
    const store = await createStore("postgres");
    const worker = { pool: "default", version: "1", catalog: "" };
    const countLiveWorkers = async () => (await listLiveWorkers(store)).length;
    const waitForCapacity = () =>
      new RateLimiter(store, "bot").waitForCapacity({ rpm: 6000 }, 0, AbortSignal.timeout(5000));
    await renewConcurrencyLeases(store, "1 exact elsewhere", [{ ...LEASE_REQUEST, timeoutMs: 0 }]);
    await saveWorkerHeartbeat(store, { ...worker, name: "exact" });
    await waitForCapacity();
    const tokens = await runConcurrently(2, async (index) => {
      const expires_at = Date.now() + [-1000, 10_000][index];
      return (await createToken(store, { name: "ci", team: null, access: "read", expires_at })).token;
    });

    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + skewMs, shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    expect(tokens.map(getTokenState)).toEqual(["expired", "active"]);
    expect(await renewConcurrencyLeases(store, "2 skewed elsewhere", [LEASE_REQUEST])).toEqual([0]);
    await saveWorkerHeartbeat(store, { ...worker, name: "skewed" });
    await createRun(store, { id: "run", name: "bot", team: null, owner: "2 skewed elsewhere" }, {});
    await waitForCapacity();
    expect([await countLiveWorkers(), isRunAbandoned(await getRun(store, "run"))]).toEqual([2, false]);

    vi.useRealTimers();
    await waitForCapacity();
    expect([await countLiveWorkers(), isRunAbandoned(await getRun(store, "run"))]).toEqual([2, false]);
  },
);

test("a clock that is set back does not extend an endpoint's pause", async () => {
  const registry = createLimiterRegistry(await createStore("sqlite"), pino({ level: "silent" }));
  onTestFinished(() => registry.close());
  const limiter = registry.getLimiter({ id: "bot", timeout: 60, limits: { concurrency: 1 } });
  const slot = await limiter.acquire({ runId: "run", priority: 0, tokens: 0 }, AbortSignal.timeout(5000));
  slot.recordThrottle(50);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 3_600_000 });
  onTestFinished(() => vi.useRealTimers());
  expect(limiter.pauseMs).toBeLessThanOrEqual(50);
});
