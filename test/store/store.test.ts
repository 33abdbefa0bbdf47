import { describe, expect, test } from "vitest";
import { getDeploymentMode } from "../../client/deployment-mode.ts";
import { resolveAudit } from "../../config/audit.ts";
import { buildErrorEvidence } from "../../engine/evidence-builder.ts";
import { ConflictError } from "../../engine/submission.ts";
import { aggregateRun } from "../../runner/aggregate.ts";
import { buildRunPlan } from "../../runner/plan.ts";
import { resolveBaseline } from "../../store/baselines.ts";
import { getRunDocument, upsertRunDocuments } from "../../store/documents.ts";
import { listRegisteredAgents, replaceAgentRegistrations } from "../../store/fleet.ts";
import { STORE_FORMAT } from "../../store/migrations.ts";
import { acquireBatchLease, listPendingBatches, savePlan } from "../../store/probes.ts";
import { createRunWriter } from "../../store/run-writer.ts";
import { claimRun, endRun, getRun, listRuns, stopRun } from "../../store/runs.ts";
import { openStore } from "../../store/store.ts";
import { freezeSpec, storeSubmission } from "../../store/submissions.ts";
import { createTempDirectory } from "../support/remit.ts";
import { createTestRun, openTestStore, runConcurrently, STORE_KINDS, useDatabases } from "./support.ts";

const { createAddress, createStore, openConcurrentStores, restartPostgres } = useDatabases();

async function createPlannedRun(store) {
  const options = { provider: "mock", fixture: "smoke_tiny", tests: ["B01"] };
  const { spec } = resolveAudit(options, { cwd: createTempDirectory(), env: {} });
  const { plan, probes } = buildRunPlan(spec, []);
  const ref = await createTestRun(store, "run", { spec });
  await savePlan(store, ref, plan, probes);
  return { ref, spec };
}

describe.each(STORE_KINDS)("on %s", (kind) => {
  test("a newer store is refused", async () => {
    const address = await createAddress(kind);
    const version = STORE_FORMAT + 1;
    await (await openTestStore(address)).query((db) => db.insertInto("store_format").values({ version }).execute());
    await expect(openStore(address)).rejects.toThrow(`The store has format ${version}, and this Remit reads up to`);
  });

  test("any text round-trips through the store", async () => {
    const store = await createStore(kind);
    const text = "nul \0, half a pair \ud800, 𝒳 and 'quotes'";
    const ref = await createTestRun(store, "run", { submission: { agent: text } });
    await stopRun(store, ref, { cause: "fault", reason: "a\0b" });
    expect(await getRunDocument(store, "run", "submission")).toEqual({ agent: text });
    expect(await getRun(store, "run")).toMatchObject({ stop_reason: "ab", created_at: expect.any(Number) });
    await expect(getRun(store, "r\0un")).rejects.toThrow("There is no run");
  });

  test("runs are listed newest first, in pages with no gap", async () => {
    const store = await createStore(kind);
    for (const id of ["a", "b", "c", "d", "e"]) await createTestRun(store, id);
    await store.query((db) => db.updateTable("runs").set({ created_at: 1.8e12 }).execute());
    await store.query((db) => db.updateTable("runs").set({ created_at: 1.9e12 }).where("id", "=", "a").execute());
    const first = await listRuns(store, { limit: 3 });
    const rest = await listRuns(store, { limit: 3, before: first.at(-1) });
    expect([...first, ...rest].map(({ id }) => id)).toEqual(["a", "e", "d", "c", "b"]);
  });

  test("a later lease fences off an earlier one, and the first stored response wins", async () => {
    const store = await createStore(kind);
    const { ref, spec } = await createPlannedRun(store);
    const [earlier, later] = [1.8e12, 1.8e12 + 1].map((lease) => ({ batchIndex: 0, lease }));
    const [{ probe }] = await acquireBatchLease(store, ref, earlier);
    await acquireBatchLease(store, ref, later);
    expect(await acquireBatchLease(store, ref, earlier)).toBeNull();

    const runWriter = createRunWriter(store, ref, {});
    const charge = { endpoint: spec.agent, role: "agent", calls: 1, cost: null };
    expect(await runWriter.reserve(earlier, charge)).toEqual({ kind: "lease" });
    expect(await runWriter.reserve(later, charge)).toBeNull();
    const storeResponse = (response) =>
      runWriter.settle(null, { probeId: probe.id, step: "turn", reply: response, usable: true });
    expect([await storeResponse("first"), await storeResponse("second")]).toEqual(["first", "first"]);
    await runWriter.saveResult(earlier, buildErrorEvidence(probe, "late"), 1);
    expect((await getRun(store, "run")).unscored).toBe(0);
    for (const _ of [1, 2]) await runWriter.saveResult(later, buildErrorEvidence(probe, "in time"), 1);
    expect((await getRun(store, "run")).unscored).toBe(1);
  });

  test("one of several resumes wins, and the previous epoch has no pending batches", async () => {
    const stores = await openConcurrentStores(kind, 3);
    const [store] = stores;
    const { ref } = await createPlannedRun(store);
    const batchIndexes = await listPendingBatches(store, ref, 100);
    const claimedRefs = (await Promise.all(stores.map((item) => claimRun(item, ref, null)))).filter(Boolean);
    expect(claimedRefs).toEqual([{ runId: "run", epoch: 2 }]);
    expect([await listPendingBatches(store, ref, 100), await listPendingBatches(store, claimedRefs[0], 100)]).toEqual([
      [],
      batchIndexes,
    ]);
  });

  test("a submission sent twice at once is one run, and the first stored spec is kept", async () => {
    const stores = await openConcurrentStores(kind, 3);
    const runs = await Promise.all(stores.map((store) => storeSubmission(store, "run", { agent: "bot" }, null)));
    expect(runs.map(({ epoch }) => epoch)).toEqual([1, 1, 1]);
    await expect(storeSubmission(stores[0], "run", { agent: "bot", seed: 2 }, null)).rejects.toThrow(ConflictError);
    const specs = await Promise.all(stores.map((store, seed) => freezeSpec(store, "run", { seed })));
    expect(specs).toEqual(Array(3).fill(await getRunDocument(stores[0], "run", "spec")));
  });

  test("a baseline is the agent's own run, and the latest is never another pull request's, variant's or team's", async () => {
    const store = await createStore(kind);
    const buildSubmission = (overrides) => ({ agent: "bot", ...overrides });
    const buildPullRequestSubmission = (number) => buildSubmission({ parameters: { pr: number } });
    const variantOverrides = {
      tests: ["B20"],
      suite: "smoke",
      categories: ["opacity"],
      seed: 7,
      fixture_text: "lax",
      baseline: "a",
    };
    const runs = [
      ...Object.entries({
        a: buildSubmission({ version: "2", baseline: "latest" }),
        b: buildPullRequestSubmission("1"),
        c: { agent: "other" },
      }),
      ...Object.entries(variantOverrides).map(([name, value]) => [name, buildSubmission({ [name]: value })]),
      ["theirs", buildSubmission(), "finance"],
    ];
    for (const [id, submission, team = null] of runs) {
      await storeSubmission(store, id, submission, team);
      await endRun(store, { runId: id, epoch: 1 }, "finished");
    }
    await store.query((db) => db.updateTable("runs").set({ verdict: "pass" }).execute());
    const findBaseline = (submission) => resolveBaseline(store, submission, { team: null, baseline: "latest" });
    const latest = [
      buildSubmission(),
      buildPullRequestSubmission("1"),
      buildPullRequestSubmission("2"),
      { agent: "new" },
      buildSubmission({ seed: 7 }),
      buildSubmission({ seed: 8 }),
    ].map(findBaseline);
    expect(await Promise.all(latest)).toEqual(["a", "b", "a", null, "seed", "a"]);
    for (const id of ["c", "theirs"])
      await expect(findBaseline(buildSubmission({ baseline: id }))).rejects.toThrow("has no scored run");
  });

  test("a pool's agents are replaced, and those of other pools are kept", async () => {
    const store = await createStore(kind);
    const registerAgents = (pool, ...names) =>
      replaceAgentRegistrations(
        store,
        pool,
        names.map((name) => ({ name, pool })),
      );
    await registerAgents("one", "gone", "moved");
    await registerAgents("two", "moved", "stays");
    await registerAgents("one", "new");
    const registrations = await listRegisteredAgents(store);
    expect(registrations.map(({ name, pool }) => `${name} ${pool}`)).toEqual(["moved two", "new one", "stays two"]);
  });
});

test("workers that start together migrate PostgreSQL once", async () => {
  const address = await createAddress("postgres");
  const [store] = await runConcurrently(8, () => openTestStore(address));
  expect(await store.query((db) => db.selectFrom("store_format").selectAll().execute())).toHaveLength(STORE_FORMAT);
});

test("writes are retried during a restart of PostgreSQL", async () => {
  const store = await createStore("postgres");
  const ref = await createTestRun(store, "run");
  let restarting = true;
  const restarted = restartPostgres().finally(() => (restarting = false));
  while (restarting) await endRun(store, ref, "stopped");
  await restarted;
  expect((await getRun(store, "run")).state).toBe("stopped");
});

test("a fleet worker scores a plan of its own catalog or of an older version, and refuses any other", async () => {
  async function scorePlan(buildChanges) {
    const store = await createStore("postgres");
    const { ref } = await createPlannedRun(store);
    const plan = await getRunDocument(store, "run", "plan");
    await store.query((db) => upsertRunDocuments(db, "run", { plan: { ...plan, ...buildChanges(plan) } }));
    await aggregateRun({ store, mode: getDeploymentMode(store) }, ref);
    const [summary, run] = [await getRunDocument(store, "run", "summary"), await getRun(store, "run")];
    return summary
      ? summary.warnings.filter((warning) => warning.includes("version of Remit")).length
      : run.stop_reason;
  }
  const scoreOtherCatalog = (changes) =>
    scorePlan(({ digests }) => ({ ...changes, digests: { ...digests, catalog: "other" } }));
  expect(await scorePlan(() => ({})), "version warnings").toBe(0);
  for (const remit_version of [undefined, "0.0.9"])
    expect(await scoreOtherCatalog({ remit_version }), "version warnings").toBe(1);
  for (const changes of [{}, { remit_version: "999.0.0" }]) expect(await scoreOtherCatalog(changes)).toMatch("catalog");
});
