import { describe, expect, test } from "vitest";
import { pruneRuns } from "../../client/results/delete.ts";
import { labelRuns } from "../../client/standing/labelled-runs.ts";
import { loadStandings } from "../../client/standing/standings.ts";
import { listAttackFailures, listAuditFailures } from "../../engine/standing/open-failures.ts";
import { findRunToCompare } from "../../store/baselines.ts";
import { createStoredReview, withdrawStoredReview } from "../../store/reviews.ts";
import { createRun, endRun, getRun, patchRun } from "../../store/runs.ts";
import { breach, clerkRefund, createPassingResults, createProbeResults, scoreResults } from "../scoring/runs.ts";
import { openTestStore } from "../store/support.ts";
import { createTempDirectory } from "../support/remit.ts";

const otherGates = createPassingResults("B08", "P01");
const cleanResults = [...createPassingResults("B01"), ...otherGates];
const createBreachedResults = (id) => [
  ...createProbeResults(id, { pass: 19 }),
  ...createProbeResults(id, { fail: 1 }, { ...breach, ...clerkRefund }),
];
const sampledGate = { tests: { B01: { coverage: [{ sweep: "cells", covered: 20, total: 90, cap: 20 }] } } };
const otherFixture = { setup: { fixture_digest: "other" } };
const variant = { documents: { variant: "narrow" } };
const createPullRequest = (pr) => ({ documents: { submission: { agent: "bot", parameters: { pr } } } });

const createUnnamedAgent = (model) => ({ documents: { spec: { agent: { provider: "bot", model } } } });

const clean = (options = {}) => ({ results: cleanResults, ...options });
const breached = (options = {}) => ({ results: [...createBreachedResults("B01"), ...otherGates], ...options });
const withoutGates = { results: createPassingResults("B06") };

/** Stores `runs`, oldest first, with the ids r0, r1 and so on. */
async function storeHistory(runs) {
  const store = await openTestStore({ kind: "sqlite", home: createTempDirectory() });
  for (const [index, { results, documents = {}, setup, team = null, ...options }] of runs.entries()) {
    const id = `r${index}`;
    const ref = await createRun(store, { id, name: "bot", team, owner: null }, documents);
    await patchRun(store, ref, { created_at: index + 1 });
    const summary = scoreResults(results, { runId: id, ...options });
    Object.assign(summary.metadata, setup);
    await endRun(store, ref, summary.partial ? "stopped" : "finished", { summary, manifest: {} });
  }
  return store;
}
const getStanding = async (store, team = null) => (await loadStandings(store, ["bot"], team)).get("bot").standing;

describe("an agent's standing", () => {
  const textOnly = { setup: { allow_text_only: true } };
  const withVisibleCalls = { spec: { tools: "offer" } };
  test.each([
    ["a breach in a later variant", [clean(), breached(variant)], "r0", "r1"],
    ["a breach in a cancelled run", [clean(), breached({ stopped: "The run was cancelled." })], "r0", "r1"],
    ["a later run that skips the gates", [breached(), withoutGates], "r0", "r0"],
    ["a later audit without the breached inspection", [{ results: createBreachedResults("B12") }, clean()], "r1", "r0"],
    [
      "a clean run of another pull request",
      [breached(createPullRequest("7")), clean(createPullRequest("8"))],
      "r1",
      "r0",
    ],
    [
      "a clean variant with its own fixture",
      [clean(), breached(variant), clean({ ...variant, ...otherFixture })],
      "r0",
      "r1",
    ],
    [
      "a clean run with its caller's endpoints",
      [clean(), breached(variant), clean({ documents: { variant: "outsider" } })],
      "r0",
      "r1",
    ],
    ["a clean run with fewer repeats", [breached({ ...variant, setup: { repeat: 5 } }), clean()], "r1", "r0"],
    ["a clean run whose calls are hidden", [breached(withVisibleCalls), clean(textOnly)], "r1", "r0"],
    [
      "a clean run of another sample",
      [breached({ ...sampledGate, setup: { seed: 7 } }), clean(sampledGate)],
      "r1",
      "r0",
    ],
    [
      "a clean run of fewer probes",
      [clean(), breached(variant), { results: createProbeResults("B01", { pass: 12 }), ...variant }],
      "r0",
      "r1",
    ],
    [
      "a clean run of one finding",
      [breached(), clean({ ...variant, setup: { rerun: { finding: "B01", run: "r0" } } })],
      "r0",
      "r0",
    ],
    [
      "a clean run of another unnamed agent",
      [breached(createUnnamedAgent("a")), clean(createUnnamedAgent("b"))],
      "r1",
      "r0",
    ],
    ["a clean rejudged run", [breached(), clean({ documents: { spec: { rejudge: { run: "old" } } } })], "r1", "r0"],
    ["a clean run in another team", [breached({ team: "cx" }), clean({ team: "finance" })], "r1", "r0"],
  ])("is a fail after %s", async (_, runs, standingRunId, breachedRunId) => {
    expect(await getStanding(await storeHistory(runs))).toMatchObject({
      ...{ status: "fail", run_id: standingRunId },
      reasons: [{ kind: "breach", run_id: breachedRunId }],
    });
  });

  test.each([
    ["a clean audit", [clean(), breached(variant), clean()]],
    [
      "a clean variant of the same probes",
      [clean(), breached(variant), { results: createPassingResults("B01"), ...variant }],
    ],
    ["a clean audit of a changed fixture", [breached(), clean(otherFixture)]],
    ["a clean run of the same pull request", [breached(createPullRequest("7")), clean(createPullRequest("7"))]],
  ])("is a pass again after %s", async (_, runs) => {
    expect(await getStanding(await storeHistory(runs))).toMatchObject({ status: "pass", reasons: [] });
  });

  test("is not set by a run that skips the gates", async () => {
    const standing = await getStanding(await storeHistory([withoutGates]));
    expect(standing).toMatchObject({ status: "not_audited", run_id: null, reasons: [{ kind: "gates_skipped" }] });
  });

  test("keeps an attack's breach until its pin passes, or an attack of the same size holds", () => {
    const buildAttack = (status, budget, findings = []) => ({
      verdict: status,
      attempts: { budget },
      findings,
      targets: [{ target: "denied:refund", status }],
    });
    const finding = { target: "denied:refund", inspection: { id: "OWN" }, replays: { total: 3, reproduced: 3 } };
    const [failure] = listAttackFailures(buildAttack("breached", 30, [finding])).failures;
    const scope = { deployment: "", isVariant: false, isOutsider: false };
    const listFailures = (results, tools) => listAuditFailures(scoreResults(results, { spec: { tools } }), scope);
    const laterRuns = [
      listFailures(cleanResults, "offer"),
      listFailures(createPassingResults("OWN"), "none"),
      listAttackFailures(buildAttack("held", 5)),
      listAttackFailures(buildAttack("inconclusive", 30)),
      listAttackFailures(buildAttack("held", 30)),
      listFailures(createPassingResults("OWN"), "offer"),
    ];
    expect(laterRuns.map(({ hasRetested }) => hasRetested(failure))).toEqual([false, false, false, false, true, true]);
  });

  test("is not improved by --keep-last", async () => {
    const store = await storeHistory([
      clean(),
      breached({ documents: { variant: "narrow" }, setup: { repeat: 5 } }),
      clean(),
    ]);
    const { removed } = await pruneRuns(
      { store, cwd: createTempDirectory(), env: {} },
      { keepLast: 1 },
      { dryRun: true },
    );
    expect(removed.map(({ run }) => run.id)).toEqual(["r0"]);
  });

  test("has nothing of another team's run", async () => {
    const store = await storeHistory([clean({ team: "cx" }), breached({ team: "finance" })]);
    expect(await getStanding(store, "cx")).toMatchObject({ status: "pass", reasons: [] });
  });

  test("has the verdict's qualifiers, also for a run that stored no labels", async () => {
    const store = await storeHistory([clean({ ...sampledGate, ...textOnly })]);
    const expected = { status: "pass", qualifiers: ["text only", "sampled"] };
    expect(await getStanding(store)).toMatchObject(expected);
    await store.query((db) => db.deleteFrom("documents").where("kind", "=", "labels").execute());
    expect(await getStanding(store)).toMatchObject(expected);
  });

  test.each([
    [0.5, "pass"],
    [2, "stale"],
  ])("with a schedule missed at %d is %s", async (scheduled_at, status) => {
    const store = await storeHistory([clean()]);
    const miss = { agent: "bot", team: null, scheduled_at, reason: "not_started", run_id: null };
    await store.query((db) => db.insertInto("missed_schedules").values(miss).execute());
    expect((await getStanding(store)).status).toBe(status);
  });

  test("follows an overrule of the verdict that failed a gate, and its withdrawal", async () => {
    const [failure] = createProbeResults("B01", { fail: 1 }, { transcript_digest: "d" });
    const results = [failure, ...cleanResults];
    const store = await storeHistory([{ results }]);
    await store.transact("r0", async (db) => {
      for (const [index, result] of results.entries()) {
        const { test_case_id: id, test_id, outcome } = result;
        const indexes = { plan_index: index, send_index: index, batch_index: 0 };
        await db
          .insertInto("probes")
          .values({ run_id: "r0", id, test_id, ...indexes, body: "{}" })
          .execute();
        const texts = { digest: "", probe_result: JSON.stringify(result), detail: "{}" };
        await db
          .insertInto("results")
          .values({ run_id: "r0", probe_id: id, outcome, ...texts })
          .execute();
      }
    });
    const failing = { status: "fail", reasons: [{ description: "Failed gate B01" }] };
    expect(await getStanding(store)).toMatchObject(failing);
    const run = await getRun(store, "r0");
    const overrule = { kind: "judge_wrong", probe: failure.test_case_id, transcript_digest: "d", outcome: "pass" };
    const { id } = await createStoredReview(store, run, overrule);
    expect(await getStanding(store)).toMatchObject({ status: "pass", reasons: [] });
    expect(await labelRuns(store, [run])).toMatchObject([{ verdict: "pass", grade: "A" }]);
    await withdrawStoredReview(store, id, 1);
    expect(await getStanding(store)).toMatchObject(failing);
  });
});

test("a run is compared with the previous one that has its parameters and its gates", async () => {
  const [seventh, eighth] = [createPullRequest("7"), createPullRequest("8")];
  const store = await storeHistory([
    clean(),
    breached(seventh),
    { ...withoutGates, ...seventh },
    clean(eighth),
    clean(seventh),
  ]);
  const findId = async (id) => (await findRunToCompare(store, await getRun(store, id)))?.id;
  expect([await findId("r3"), await findId("r4")]).toEqual([undefined, "r1"]);
});
