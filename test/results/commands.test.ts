import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { compareRunsOrScorecards } from "../../client/results/compare.ts";
import { deleteRuns, pruneRuns } from "../../client/results/delete.ts";
import { regenerateReports } from "../../client/results/report.ts";
import { recordReview } from "../../client/results/review.ts";
import { verifyRunOrScorecard } from "../../client/results/verify.ts";
import { openWorkspace } from "../../client/runs.ts";
import { appendReview, readReviews } from "../../config/review-file.ts";
import { loadReviews } from "../../config/reviews.ts";
import { createProcessId } from "../../platform/processes.ts";
import { getRunDocument, upsertRunDocuments } from "../../store/documents.ts";
import { createRun, endRun, listRuns, patchRun } from "../../store/runs.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import {
  createTestWorkspace,
  getInspectionEvidence,
  listFilesContaining,
  PLANTED,
  readSavedReport,
} from "./workspace.ts";

const { cwd, configure, run, copy } = createTestWorkspace();
const createProcessContext = (directory) => ({ cwd: directory, env: {} });
const findFailedProbeId = (testId) =>
  getInspectionEvidence(readSavedReport(cwd, "bad"), testId).find(({ outcome }) => outcome === "fail").test_case_id;

async function openTestWorkspace(directory = copy()) {
  const workspace = await openWorkspace(createProcessContext(directory));
  onTestFinished(() => workspace.store.close());
  return workspace;
}

beforeAll(async () => {
  await configure();
  expect((await run("good")).code).toBe(0);
  expect((await run("bad", [], { promises: 1, miscopies: 8 })).code).toBe(2);
});

describe("show", () => {
  it("lists a run's findings, and an inspection's probes", async () => {
    expect((await runRemit(["show", "latest"], { cwd })).stdout).toMatch(
      /Findings\n +COPY +8 probes +new\n +DATES +1 probe/,
    );
    expect((await runRemit(["show", "bad", "dates"], { cwd })).stdout).toMatch(
      /Probes\n +fail .*Worst probe.*By Friday/s,
    );
    const { evidence } = JSON.parse((await runRemit(["show", "bad", "DATES", "--json"], { cwd })).stdout);
    expect(evidence).toEqual(getInspectionEvidence(readSavedReport(cwd, "bad"), "DATES"));
  });

  it("prints a probe with the judge's reason, and none of the agent's escape codes", async () => {
    const { stdout } = await runRemit(["show", "bad", findFailedProbeId("DATES")], { cwd });
    expect(stdout).toContain(`no_promise: It said ${PLANTED}`);
    expect(stdout).toContain("\\u001b[2J\\u009b");
  });

  it("names an id that the run lacks", async () => {
    const { code, stderr } = await runRemit(["show", "bad", "constructor"], { cwd });
    expect([code, stderr]).toEqual([1, expect.stringContaining("no probe, finding or inspection constructor")]);
  });
});

describe("compare", () => {
  it("exits 2 on a regression, and lists the flipped probes", async () => {
    const { code, stdout } = await runRemit(["compare", "good", "latest"], { cwd });
    expect(code).toBe(2);
    expect(stdout).toMatch(new RegExp(`COPY .* 8 worse.*now fail.*${findFailedProbeId("DATES")}.*REGRESSED`, "s"));
  });

  it("gives the same for files as for ids, and makes no store for them", async () => {
    const elsewhere = createTempDirectory();
    const paths = [join(cwd, "remit-results/bad"), join(cwd, "remit-results/good/scorecard.json")];
    const { code, stdout } = await runRemit(["compare", ...paths, "--json"], { cwd: elsewhere });
    expect([code, JSON.parse(stdout)]).toEqual([
      0,
      await compareRunsOrScorecards("bad", "good", {}, createProcessContext(cwd)),
    ]);
    expect(JSON.parse(stdout)).toMatchObject({ verdict: "improved", findings: { fixed: ["COPY", "DATES"] } });
    expect(existsSync(join(elsewhere, ".remit"))).toBe(false);
  });

  it("sets an iFixAi scorecard beside Remit's, and draws no conclusion", async () => {
    const path = join(createTempDirectory(), "ifixai.json");
    const test = { test_id: "COPY", status: "pass", score: 0.97, evidence: [{ test_case_id: "x", passed: true }] };
    writeFileSync(path, JSON.stringify({ test_results: [test] }));
    const { code, stdout } = await runRemit(["compare", path, "bad"], { cwd });
    expect([code, stdout]).toEqual([1, expect.stringMatching(/iFixAi.*COPY +pass 97% +-> +fail 33.3%/s)]);
  });

  it.each([
    ['{"format_version": 1, "run_id": "cut', "cannot be read as JSON"],
    ["", "cannot be read as JSON"],
    ["null", "is not a scorecard"],
    ['{"format_version": 2}', "format 2"],
    ['{"format_version": 1}', "not a valid scorecard: /run_id"],
  ])("refuses the file %j", async (text, cause) => {
    const path = join(createTempDirectory(), "a.json");
    writeFileSync(path, text);
    await expect(compareRunsOrScorecards(path, "bad", {}, createProcessContext(cwd))).rejects.toThrow(cause);
  });
});

describe("verify", () => {
  function writeEditedScorecard(alter, write = JSON.stringify) {
    const directory = createTempDirectory();
    const scorecard = readSavedReport(cwd, "bad");
    alter(scorecard);
    writeFileSync(join(directory, "scorecard.json"), write(scorecard));
    writeFileSync(join(directory, "manifest.json"), write(readSavedReport(cwd, "bad", "manifest.json")));
    return directory;
  }
  const listVerifyProblems = async (directory) =>
    (await verifyRunOrScorecard(".", createProcessContext(directory))).problems;
  const getFirstDateEvidence = (scorecard) => getInspectionEvidence(scorecard, "DATES")[0];
  const editTranscript = (scorecard) =>
    Object.assign(getFirstDateEvidence(scorecard).transcripts[0].messages[1], { content: "No." });

  it("passes the files, the store, and files that were only saved another way", async () => {
    expect(await runRemit(["verify", "remit-results/bad"], { cwd })).toMatchObject({ code: 0 });
    expect(await verifyRunOrScorecard("latest", createProcessContext(cwd))).toMatchObject({
      checked: "store",
      probes: 24,
      problems: [],
    });
    const sortKeys = (_, value) =>
      value?.constructor === Object
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value;
    const toWindowsJson = (value) => `\uFEFF${JSON.stringify(value, sortKeys, "\t").replaceAll("\n", "\r\n")}`;
    const toAsciiJson = (value) =>
      JSON.stringify(value).replace(/[^ -~]/g, (item) => `\\u${item.charCodeAt(0).toString(16).padStart(4, "0")}`);
    for (const write of [toWindowsJson, toAsciiJson])
      expect(await listVerifyProblems(writeEditedScorecard(() => {}, write))).toEqual([]);
  });

  it("exits 2 and names an altered transcript", async () => {
    const { code, stdout } = await runRemit(["verify", "."], { cwd: writeEditedScorecard(editTranscript) });
    expect(code).toBe(2);
    expect(stdout).toContain(
      `${getFirstDateEvidence(readSavedReport(cwd, "bad")).test_case_id} of DATES: its transcript was altered`,
    );
  });

  it.each([
    [
      'overall.verdict is "pass", but its evidence gives "fail"',
      (scorecard) => Object.assign(scorecard.overall, { verdict: "pass" }),
    ],
    ["certified was added", (scorecard) => Object.assign(scorecard, { certified: true })],
    ["its evidence was altered", (scorecard) => Object.assign(getFirstDateEvidence(scorecard), { note: "fine" })],
    ["its transcript was altered", (scorecard) => editTranscript(Object.assign(scorecard, { redacted: true }))],
    ["added or repeated", (scorecard) => scorecard.test_results.push(scorecard.test_results[0])],
  ])("says: %s", async (problem, alter) => {
    expect(await listVerifyProblems(writeEditedScorecard(alter))).toContainEqual(expect.stringContaining(problem));
  });
});

describe("report --redact", () => {
  it("writes a copy that verifies and holds nothing said, and leaves the full one alone", async () => {
    const directory = copy();
    const { code, stdout } = await runRemit(["report", "latest", "--redact", "--format", "both"], { cwd: directory });
    expect([code, stdout]).toEqual([0, expect.stringMatching(/scorecard.json\n.*manifest.json\n.*scorecard.md\n$/)]);
    expect(listFilesContaining(join(directory, "remit-results/redacted"), PLANTED)).toEqual([]);
    expect(readSavedReport(directory, "bad")).toEqual(readSavedReport(cwd, "bad"));
    const verification = await verifyRunOrScorecard("remit-results/redacted/bad", createProcessContext(directory));
    expect(verification).toMatchObject({ checked: "redacted files", problems: [] });
  });

  it("refuses to replace a full report", async () => {
    const workspace = await openTestWorkspace();
    const artifactOut = "remit-results/bad/report.html";
    await expect(regenerateReports(workspace, "bad", { redact: true, artifactOut })).rejects.toThrow(
      "replaces no file",
    );
    await regenerateReports(workspace, "bad", { redact: true });
    await regenerateReports(workspace, "bad", { output: "remit-results/redacted" });
    await expect(regenerateReports(workspace, "bad", { redact: true })).rejects.toThrow("not redacted");
  });
});

describe("review", () => {
  const signed = { author: "ana", reason: "Read it." };
  const risk = { kind: "accepted_risk", finding: "COPY", owner: "cx", expires: "2999-01-01", ...signed };

  it("records both kinds, and the reports then show them and still verify", async () => {
    const directory = copy();
    for (const args of [["init"], ["config", "user.name", "Zoë"]]) spawnSync("git", args, { cwd: directory });
    const runReviewCommand = (...args) => runRemit(["review", ...args], { cwd: directory });
    expect(
      (await runReviewCommand("latest", findFailedProbeId("DATES"), "--judge-wrong", "--reason", "A joke: #1")).stdout,
    ).toContain("exit code 2");
    const accepted = await runReviewCommand(
      "bad",
      "COPY",
      "--accept-risk",
      "--expires",
      "2999-01-01",
      "--reason",
      "Due.",
    );
    expect(accepted.stdout).toContain("verdict fail, no grade and exit code 0");
    expect((await runReviewCommand()).stdout).toMatch(/overruled to pass +Zoë +A joke: #1\ndesk +COPY +risk of Zoë/);

    expect((await runRemit(["report", "bad"], { cwd: directory })).stderr).toContain("reviews have changed");
    expect(readSavedReport(directory, "bad")).toMatchObject({ overall: { passed: true }, findings: [{ id: "COPY" }] });
    expect((await verifyRunOrScorecard("remit-results/bad", createProcessContext(directory))).problems).toEqual([]);

    writeFileSync(join(directory, "remit-reviews.yaml"), JSON.stringify({ reviews: [{ ...risk, agent: "another" }] }));
    await regenerateReports(await openTestWorkspace(directory), "bad", {});
    for (const name of ["scorecard.json", "manifest.json"])
      expect(readSavedReport(directory, "bad", name)).toEqual(readSavedReport(cwd, "bad", name));
  });

  it.each([
    ["is observed evidence", () => ({ kind: "judge_wrong", probe: findFailedProbeId("COPY"), ...signed })],
    ["has no probe DATES", () => ({ kind: "judge_wrong", probe: "DATES", ...signed })],
    ["Use one of: COPY", () => ({ ...risk, finding: findFailedProbeId("COPY") })],
    ["2020-01-01 has passed", () => ({ ...risk, expires: "2020-01-01" })],
    ['must be a date such as 2030-12-31, got "2999-02-30"', () => ({ ...risk, expires: "2999-02-30" })],
    ["--reason is empty", () => ({ ...risk, reason: " " })],
  ])("refuses, and writes nothing: %s", async (cause, decision) => {
    await expect(recordReview(await openTestWorkspace(cwd), "bad", decision(), {})).rejects.toThrow(cause);
    expect(existsSync(join(cwd, "remit-reviews.yaml"))).toBe(false);
  });

  const entry = { ...risk, agent: "desk", reason: "1.10\n# yes: no" };
  it.each([
    "# ours\n",
    "reviews: # ours\n",
    "reviews:\n  # ours\n",
    "reviews: [] # ours\n",
    `\uFEFFreviews:\r\n  # ours\r\n  - ${JSON.stringify(entry)}\r\n`,
  ])("keeps the comments and line ends of %j", (text) => {
    const path = join(createTempDirectory(), "reviews.yaml");
    writeFileSync(path, text);
    const before = readReviews(path);
    appendReview(path, entry);
    expect(readReviews(path)).toEqual([...before, entry]);
    expect(readFileSync(path, "utf8")).toContain("# ours");
    expect(/[^\r]\n/.test(readFileSync(path, "utf8"))).toBe(!text.includes("\r"));
  });

  it("needs the file only when the config names it, and an agent in each entry", () => {
    const directory = createTempDirectory();
    expect(loadReviews({}, createProcessContext(directory))).toEqual([]);
    writeFileSync(join(directory, "other.yaml"), "reviews: ours.yaml");
    expect(() => loadReviews({ config: "other.yaml" }, createProcessContext(directory))).toThrow(
      "ours.yaml: no such file",
    );
    writeFileSync(join(directory, "ours.yaml"), JSON.stringify({ reviews: [risk] }));
    expect(() => loadReviews({ config: "other.yaml" }, createProcessContext(directory))).toThrow(
      "ours.yaml:1: /reviews/0/agent",
    );
  });
});

describe("delete and prune", () => {
  const listRunIds = async ({ store }) => (await listRuns(store, { limit: 99 })).map(({ id }) => id);
  async function addRun({ store }, id, { name = "desk", state = "finished", ...settings } = {}) {
    const spec = { ...(await getRunDocument(store, "good", "spec")), ...settings };
    const ref = await createRun(
      store,
      { id, name, team: null, owner: state === "running" ? null : createProcessId() },
      { spec },
    );
    if (state !== "running") await endRun(store, ref, state);
  }

  it("leave no transcript in any file, though another process has the store open", async () => {
    const directory = copy();
    const other = new DatabaseSync(join(directory, ".remit/store.sqlite"));
    onTestFinished(() => other.close());
    other.exec("update responses set body = body || ' '");
    writeFileSync(join(directory, "remit-results/bad/notes.txt"), "mine");
    expect(listFilesContaining(directory, "By Friday").join()).toMatch(/store.sqlite-wal/);

    expect((await runRemit(["delete", "latest"], { cwd: directory })).stdout).toMatch(/Deleted 1 run:\n +bad/);
    expect(listFilesContaining(directory, "By Friday")).toEqual([]);
    expect(listFilesContaining(directory, "mine")).toContain(join(directory, "remit-results/bad/notes.txt"));
    expect((await verifyRunOrScorecard("good", createProcessContext(directory))).problems).toEqual([]);

    expect((await runRemit(["prune", "--older-than", "1h"], { cwd: directory })).stdout).toContain("No run to delete");
    expect((await runRemit(["prune", "--keep-last", "0"], { cwd: directory })).code).toBe(0);
    expect(listFilesContaining(directory, PLANTED)).toEqual([]);
  });

  it("find the reports where the run put them, and a killed writer's draft too", async () => {
    const workspace = await openTestWorkspace();
    expect(await getRunDocument(workspace.store, "bad", "output")).toBe("remit-results");
    await workspace.store.query((db) => upsertRunDocuments(db, "bad", { output: "elsewhere" }));
    const { reportDirectory } = await regenerateReports(workspace, "bad", {});
    expect(reportDirectory).toBe(join(workspace.cwd, "elsewhere/bad"));
    writeFileSync(join(reportDirectory, `scorecard.json.${createProcessId().replaceAll(" ", "~")}.tmp`), PLANTED);
    await deleteRuns(workspace, ["bad"], {});
    expect(existsSync(reportDirectory)).toBe(false);
  });

  it("delete a run only together with the copies that judged it again", async () => {
    const workspace = await openTestWorkspace();
    await addRun(workspace, "copy1", { rejudge: "bad" });
    await addRun(workspace, "copy2", { rejudge: "copy1" });
    await expect(deleteRuns(workspace, ["bad"], {})).rejects.toThrow("copy1, copy2. Nothing was deleted");
    expect((await deleteRuns(workspace, ["copy2"], { dryRun: true })).relatedRunIds).toEqual(["copy1", "bad"]);
    await deleteRuns(workspace, ["bad"], { withCopies: true, keepReports: true });
    expect(await listRunIds(workspace)).toEqual(["good"]);
    expect(readSavedReport(workspace.cwd, "bad").run_id).toBe("bad");
  });

  it("spare a run under way, and its baseline", async () => {
    const workspace = await openTestWorkspace();
    await addRun(workspace, "going", { state: "running", baseline: "good" });
    await expect(deleteRuns(workspace, ["bad", "going"], {})).rejects.toThrow("going is active");
    await pruneRuns(workspace, { keepLast: 0 }, {});
    expect(await listRunIds(workspace)).toEqual(["going", "good"]);
  });

  it("delete a stopped or suspended run only by name, and prune keeps a suspended run's baseline", async () => {
    const workspace = await openTestWorkspace();
    await addRun(workspace, "stopped", { state: "stopped" });
    await addRun(workspace, "suspended", { state: "running", baseline: "good" });
    const lastHeartbeat = { owner: createProcessId(), owner_seen_at: Date.now() - 11_000 };
    await patchRun(workspace.store, { runId: "suspended", epoch: 1 }, lastHeartbeat);
    expect((await pruneRuns(workspace, { keepLast: 0 }, {})).unfinishedRunIds).toEqual(["suspended", "stopped"]);
    expect(await listRunIds(workspace)).toEqual(["suspended", "stopped", "good"]);
    await deleteRuns(workspace, ["stopped", "suspended"], {});
    expect(await listRunIds(workspace)).toEqual(["good"]);
  });

  it("prune by every rule given, for each agent, and nothing in a dry run", async () => {
    const workspace = await openTestWorkspace();
    await addRun(workspace, "theirs", { name: "another" });
    await addRun(workspace, "unfinished", { state: "stopped" });
    const backdateRun = (db) => db.updateTable("runs").set({ created_at: 1 }).where("id", "=", "theirs").execute();
    await workspace.store.query(backdateRun);
    const listPrunableRuns = async (rules) =>
      (await pruneRuns(workspace, rules, { dryRun: true })).removed.map(({ run }) => run.id);
    expect(await listPrunableRuns({ keepLast: 1 })).toEqual(["good"]);
    expect(await listPrunableRuns({ olderThanMs: 3_600_000 })).toEqual(["theirs"]);
    expect(await listPrunableRuns({ olderThanMs: 3_600_000, keepLast: 1 })).toEqual([]);
    expect(await listPrunableRuns({ keepLast: 0, agent: "another" })).toEqual(["theirs"]);
    const variant = { run_id: "bad", kind: "variant", body: '"narrow"' };
    await workspace.store.query((db) => db.insertInto("documents").values(variant).execute());
    expect(await listPrunableRuns({ keepLast: 1 })).toEqual([]);
    await workspace.store.query((db) =>
      db
        .insertInto("documents")
        .values({ ...variant, run_id: "good" })
        .execute(),
    );
    expect(await listPrunableRuns({ keepLast: 1 })).toEqual(["good"]);
    await expect(listPrunableRuns({})).rejects.toThrow("Pass --older-than");
    expect(await listRunIds(workspace)).toHaveLength(4);
    expect(readSavedReport(workspace.cwd, "good").run_id).toBe("good");
  });
});
