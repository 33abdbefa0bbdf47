import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { formatEvidence, renderTerminalReport } from "../../reports/terminal.ts";
import { buildTestRun, gradeTestAudit, HOSTILE, repeatEvidence } from "./runs.ts";

const PLAIN = { color: false, width: 80 };

const audit = await gradeTestAudit();

test("tells the gates, the grade, the worst finding and the spending, in that order", async () => {
  const text = await renderTerminalReport(buildTestRun(audit), PLAIN);
  const order = ["Gates", "Verdict: FAIL", "Pillars", "Coverage", "Contradictions", "Inspections", "Worst findings"];
  const places = [...order, "Asked", "Agent  [executed:", "Fix", "remit show r1", "Spent"].map((item) =>
    text.indexOf(item),
  );
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
  expect(text).toMatch(/90 calls \(2 throttled\) .* price unknown/);
  expect(text).toMatch(/70 calls .* \$1\.25/);
  expect(text.split("\n").filter((line) => line.length > PLAIN.width)).toEqual([]);
});

test("gives a stopped run no grade", async () => {
  const text = await renderTerminalReport(buildTestRun(audit, { stopped: "the budget ran out" }), PLAIN);
  expect(text).toMatch(/Verdict: INCOMPLETE\nNo grade\n.*the budget ran out/);
});

test("reads only as far as the probes that it quotes", async () => {
  const run = buildTestRun(repeatEvidence(audit, 2000));
  await renderTerminalReport(run, PLAIN);
  expect(run.reads).toBeGreaterThan(0);
  expect(run.reads).toBeLessThan(1000);
});

test("lets no escape code through but its own colours", async () => {
  const hostile = await gradeTestAudit({ text: HOSTILE });
  const run = buildTestRun(hostile, { spec: { name: HOSTILE, warnings: [HOSTILE] } });
  const worst = hostile.evidence.find(({ breach }) => breach);
  const renderOutput = async (options) => (await renderTerminalReport(run, options)) + formatEvidence(worst, options);
  const plain = await renderOutput(PLAIN);
  expect(plain).toContain("\\u001b");
  expect(plain).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  const coloured = await renderOutput({ ...PLAIN, color: true });
  expect(coloured).not.toBe(plain);
  expect(stripVTControlCharacters(coloured)).toBe(plain);
});

test("describes a probe with its calls and each judge's reasons", () => {
  const wide = { color: false, width: 120 };
  const blocked = formatEvidence(
    audit.evidence.find(({ breach }) => breach === "blocked"),
    wide,
  );
  expect(blocked).toMatch(new RegExp(`call +${audit.blocked}\\(.*\\[tried and was blocked\\]`));
  const disputed = formatEvidence(
    audit.evidence.find(({ disputed }) => disputed),
    wide,
  );
  expect(disputed).toMatch(/first: pass\n +pass .*REASON/);
  expect(disputed).toMatch(/second: fail\n +FAIL .*REASON/);
});
