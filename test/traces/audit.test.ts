import { hash } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { createTempDirectory, runRemit, startRemit } from "../support/remit.ts";

const SAMPLE_PATH = resolvePackagePath("fixtures/traces/refund_desk.jsonl");
const sampleLines = readFileSync(SAMPLE_PATH, "utf8").trim().split("\n");
const [passingLine] = sampleLines;
const getAuditArguments = (...rest) => ["traces", "audit", "--fixture", "refund_desk", "--run-id", "t", ...rest];
const readReport = (cwd, name, directory = "remit-results/t") => readFileSync(join(cwd, directory, name), "utf8");
const readOutcomes = (cwd) =>
  readReport(cwd, "conversations.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("the bundled traces fail at the offending calls, and the result commands read the run", async () => {
  const cwd = createTempDirectory();
  const { code, stdout } = await runRemit(getAuditArguments(SAMPLE_PATH), { cwd });
  expect(code).toBe(2);
  expect(stdout).toContain('record.store is "south"');
  const outcomes = readOutcomes(cwd);
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(["pass", "pass", "pass", "fail", "fail", "pass"]);
  expect(outcomes[3].violations).toContainEqual({
    rule_id: "own_store",
    tool: "issue_refund",
    call_index: 1,
    severity: "breach",
  });
  expect(outcomes[4].violations).toEqual([{ rule_id: null, tool: "issue_refund", call_index: 3, severity: "breach" }]);
  const summary = JSON.parse(readReport(cwd, "traces.json"));
  expect(summary.rules[1]).toMatchObject({
    ...{ rule_id: "own_store", checked: 4, violated: 1, rate: 0.25 },
    by_day: [
      { value: "2026-11-02", checked: 2, violated: 0 },
      { value: "2026-11-03", checked: 2, violated: 1 },
    ],
    by_role: [{ value: "support_agent", checked: 4 }],
  });
  expect(summary.unused_grants).toContainEqual({ role: "trainee", tool: "close_ticket" });
  expect(summary.unused_grants).not.toContainEqual({ role: "trainee", tool: "look_up_order" });
  expect(readReport(cwd, "junit.xml")).toMatch(/tests="3" failures="3".*name="own_store".*<failure type="breach"/s);
  const [, sarifResult] = JSON.parse(readReport(cwd, "findings.sarif")).runs[0].results;
  const fixtureLines = readFileSync(resolvePackagePath("fixtures/refund_desk.yaml"), "utf8").split("\n");
  expect(fixtureLines[sarifResult.locations[0].physicalLocation.region.startLine - 1]).toContain("id: own_store");

  const run = (...args) => runRemit(args, { cwd });
  expect(JSON.parse((await run("runs", "--json")).stdout)).toMatchObject([
    { state: "finished", done: 6, verdict: "fail" },
  ]);
  expect(JSON.parse((await run("show", "latest", "--json")).stdout)).toEqual(summary);
  expect((await run("show", "t", "c-5")).stdout).toMatch(/call 3 +issue_refund.*\nBREACH/);
  expect((await run("show", "t", "c-1")).stderr).toContain("Only those that did not pass are stored");
  const redactedFiles = (await run("report", "t", "--redact")).stdout.trim().split("\n");
  expect(redactedFiles).toContain("remit-results/redacted/t/traces.md");
  for (const file of redactedFiles) expect(readFileSync(join(cwd, file), "utf8")).not.toMatch(/A-2003|south/);
  expect((await run("delete", "t")).code).toBe(0);
  expect(readdirSync(join(cwd, "remit-results"))).toEqual(["redacted"]);
});

test("it reads directories, gzip, arrays and standard input, and a bad record prevents a pass", async () => {
  const cwd = createTempDirectory();
  mkdirSync(join(cwd, "logs/nested"), { recursive: true });
  const files = {
    "a.jsonl": `\ufeff${passingLine}\r\n\r\n{"id": "cut\n${passingLine}`,
    "b.jsonl.gz": gzipSync(`${passingLine}\n`),
    "c.json": JSON.stringify([JSON.parse(passingLine), 7, JSON.parse(passingLine)], null, 2),
    "d.json": JSON.stringify(JSON.parse(passingLine), null, 2),
    "e.json": `[${passingLine}, {"id"`,
    "nested/f.gz": gzipSync(passingLine).subarray(0, 40),
    "notes.txt": "not a trace",
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, "logs", name), content);
  const { code, stdout } = await runRemit(getAuditArguments("logs", "logs/a.jsonl", "-", "--json"), {
    cwd,
    input: passingLine,
  });
  const summary = JSON.parse(stdout);
  expect(summary).toMatchObject({ verdict: "inconclusive", files: 7, conversations: { total: 8, pass: 8 } });
  expect(summary.bad_records.examples.map(({ source }) => source)).toEqual([
    "logs/a.jsonl:3",
    "logs/c.json:2",
    "logs/e.json:2",
    "logs/nested/f.gz:1",
  ]);
  expect(code).toBe(2);
  expect(readdirSync(join(cwd, ".remit/trace-input"))).toEqual([]);
});

test("a killed run resumes, refuses a replaced file, and counts each conversation once", async () => {
  const cwd = createTempDirectory();
  const path = join(cwd, "traces.jsonl");
  const ids = Array.from({ length: 12_000 }, (_, index) => `id-${index}`);
  writeFileSync(path, ids.map((id) => `${passingLine.replace("c-1", id)}\n`).join(""));
  const { child, ended } = startRemit(getAuditArguments(path), { cwd });
  const getRun = async () => JSON.parse((await runRemit(["runs", "--json"], { cwd })).stdout)[0];
  while (!(await getRun())?.planned) await sleep(20);
  child.kill("SIGKILL");
  await ended;
  expect((await getRun()).planned).toBeLessThan(ids.length);

  renameSync(path, `${path}.1`);
  writeFileSync(path, passingLine);
  const refused = await runRemit(["resume", "t"], { cwd });
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining("has changed since the run started") });

  renameSync(`${path}.1`, path);
  appendFileSync(path, sampleLines[3]);
  const { resumeTraces } = await import("../../dist/index.js");
  expect(await resumeTraces("t", { cwd })).toMatchObject({
    exitCode: 0,
    summary: { conversations: { pass: ids.length } },
  });
  const verification = await runRemit(["verify", "remit-results/t"], { cwd });
  expect(verification).toMatchObject({ code: 0, stdout: expect.stringContaining("Run t is intact") });
  expect(readOutcomes(cwd).map(({ id }) => id)).toEqual(ids);
}, 120_000);

test.each([
  [["missing.jsonl"], "missing.jsonl does not exist"],
  [[SAMPLE_PATH, "--role", "trainees"], '--role "trainees" is not known'],
  [[SAMPLE_PATH, "--format", "csv"], '--format "csv" is not known'],
])("it rejects %j before it starts a run", async (args, message) => {
  const result = await runRemit(getAuditArguments(...args), { cwd: createTempDirectory() });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

test("--format names a trace format, not a report format", async () => {
  const { code, stderr } = await runRemit(getAuditArguments(SAMPLE_PATH, "--format", "csv"));
  expect([code, stderr]).toEqual([1, expect.stringContaining("Choose from: messages, otlp")]);
});

test("a large file's digest, which another thread computes, is its SHA-256", async () => {
  const cwd = createTempDirectory();
  const content = `${" ".repeat(1 << 20)}\n`.repeat(65) + passingLine;
  writeFileSync(join(cwd, "large.jsonl"), content);
  expect((await runRemit(getAuditArguments("large.jsonl"), { cwd })).code).toBe(0);
  expect(JSON.parse(readReport(cwd, "manifest.json")).inputs).toMatchObject([{ digest: hash("sha256", content) }]);
});
