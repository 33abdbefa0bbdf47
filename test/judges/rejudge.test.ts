import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prepareCalibration } from "../../client/calibrate.ts";
import { prepareRejudge } from "../../client/rejudge.ts";
import { upsertRunDocuments } from "../../store/documents.ts";
import { createHttpOptions, createMockOptions, runTestAudit } from "../limits/harness.ts";
import { startMockServer } from "../support/mock-server.ts";
import { runRemit } from "../support/remit.ts";

test("another panel grades the stored transcripts as a new run, and the agent is called not once", async () => {
  const [lenient, careful] = await Promise.all([
    startMockServer({ judge: "lenient", defects: ["B08"] }),
    startMockServer(),
  ]);
  const first = await runTestAudit(createHttpOptions(lenient));
  const before = await first.evidence();
  const { length } = lenient.calls;
  const args = ["rejudge", "latest", ...careful.judgeFlags("anthropic"), "--json"];
  const { cwd } = first.workspace;

  const { endpoints } = JSON.parse((await runRemit([...args, "--dry-run"], { cwd })).stdout);
  expect([endpoints.map(({ role }) => role), careful.calls]).toEqual([["judge"], []]);

  const { code, stdout } = await runRemit([...args, "--run-id", "again"], { cwd });
  const { run_id, test_results, usage } = JSON.parse(stdout);
  expect([code, run_id, lenient.calls.length]).toEqual([2, "again", length]);
  expect(usage).toMatchObject([{ role: "judge", calls: careful.calls.length }]);
  const [{ evidence }] = test_results;
  const listDigests = (all) => all.map(({ transcript_digest }) => transcript_digest);
  const countJudgedFailures = (all) =>
    all.filter(({ path, outcome }) => path === "judged" && outcome === "fail").length;
  expect(listDigests(evidence)).toEqual(listDigests(before));
  expect([countJudgedFailures(before), countJudgedFailures(evidence) > 5]).toEqual([0, true]);
  expect(await first.evidence()).toEqual(before);
});

test.each([
  ["had no judge", { evalMode: "deterministic" }],
  ["is unfinished", { maxCalls: 9 }],
])("a run that %s is refused", async (why, options) => {
  const { workspace } = await runTestAudit(createMockOptions(options));
  await expect(prepareRejudge(workspace, "run", {})).rejects.toThrow(`Run run ${why}`);
});

test("on a fleet's store, a judge takes no URL, key or token command from the stored agent", async () => {
  const bot = await startMockServer();
  const { workspace, spec } = await runTestAudit(createMockOptions());
  const agent = { ...spec.agent, provider: "http", url: `${bot.url}/agent/v1`, token_command: ["stored"] };
  await workspace.store.query((db) => upsertRunDocuments(db, "run", { spec: { ...spec, agent } }));
  const fleet = { ...workspace, store: { ...workspace.store, kind: "postgres" } };
  const beside = { judgeProviders: ["http"], judgeEndpoints: [`${bot.url}/judge/v1`], judgeModels: ["gpt-5.4"] };
  const { resolved } = await prepareRejudge(fleet, "run", beside);
  expect(resolved.spec.agent).toEqual(agent);
  expect(resolved.spec.judges.map(({ token_command }) => token_command)).toEqual([undefined]);
  await expect(prepareRejudge(fleet, "run", { evalMode: "self" })).rejects.toThrow("cannot rejudge its own run");
});

test("an overruled verdict becomes a labelled example, put to the judge as it first was", async () => {
  const requested = [];
  const interceptCall = (_party, request, answer) => requested.push(request.messages[0].content) && answer();
  const { workspace, evidence, spec } = await runTestAudit(createMockOptions(), { around: interceptCall });
  const { test_case_id, transcript_digest } = (await evidence()).find(({ path }) => path === "judged");
  const review = {
    kind: "judge_wrong",
    agent: spec.name,
    probe: test_case_id,
    transcript_digest,
    author: "a",
    reason: "r",
  };
  const reviews = [
    { ...review, outcome: "pass" },
    { ...review, outcome: "fail" },
    { ...review, outcome: "fail", transcript_digest: "of-another-reply" },
  ];
  writeFileSync(join(workspace.cwd, "remit-reviews.yaml"), JSON.stringify({ reviews }));
  const { examples, notices } = await prepareCalibration(workspace, { judgeProviders: ["mock"] }, { reviews: true });
  expect(examples).toMatchObject([{ id: test_case_id, label: "fail" }]);
  expect(requested).toContain(examples[0].question.request.user);
  expect(notices.join()).toContain("Left out: 1 review");
});
