import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { UserError } from "../../engine/errors.ts";
import { probeResultSchema } from "../../engine/evidence.ts";
import { rescoreSummary } from "../../engine/score/summary.ts";
import { scorecardSchema, summarySchema } from "../../engine/scorecard.ts";
import { verifyRun } from "../../engine/verify.ts";
import { escapeMarkdown, formatCodeSpan } from "../../reports/markdown-syntax.ts";
import { createTempDirectory } from "../support/remit.ts";
import { buildTestRun, gradeTestAudit, HOSTILE, writeTestReports } from "./runs.ts";

const NAMES = ["scorecard.json", "manifest.json", "scorecard.md", "report.html", "junit.xml", "findings.sarif"];

const audit = await gradeTestAudit({ text: HOSTILE });

describe("the directory", () => {
  test("holds six files that only their owner can read", async () => {
    const { folder: directory, files } = await writeTestReports(buildTestRun(audit));
    expect(files.map((file) => basename(file))).toEqual(NAMES);
    expect(readdirSync(directory).sort()).toEqual(NAMES.toSorted());
    expect([directory, ...files].map((path) => statSync(path).mode & 0o077)).toEqual(Array(7).fill(0));
  });

  test("holds only the chosen formats and the manifest, and the page goes to artifactOut", async () => {
    const artifactOut = join(createTempDirectory(), "new", "page.html");
    const { folder: directory } = await writeTestReports(buildTestRun(audit), { formats: ["junit"], artifactOut });
    expect(readdirSync(directory).sort()).toEqual(["junit.xml", "manifest.json"]);
    const all = await writeTestReports(buildTestRun(audit), { artifactOut: `${artifactOut}2` });
    expect(readFileSync(artifactOut, "utf8")).toBe(all.read("report.html"));
    expect(readFileSync(`${artifactOut}2`, "utf8")).toBe(all.read("report.html"));
  });

  test("keeps the earlier files when the evidence cannot be read", async () => {
    const directory = createTempDirectory();
    const first = await writeTestReports(buildTestRun(audit), { outputDirectory: directory });
    const before = first.read("scorecard.json");
    async function* evidence() {
      yield audit.evidence[0];
      throw new Error("store gone");
    }
    await expect(
      writeTestReports({ ...buildTestRun(audit), evidence }, { outputDirectory: directory }),
    ).rejects.toThrow("store gone");
    expect(first.read("scorecard.json")).toBe(before);
    expect(readdirSync(first.folder).sort()).toEqual(NAMES.toSorted());
  });

  test("names a path that cannot be written", async () => {
    const artifactOut = createTempDirectory();
    const error = await writeTestReports(buildTestRun(audit), { formats: [], artifactOut }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toContain(`Could not write ${artifactOut}`);
  });
});

test("scorecard.json fits its schema, verifies, and has a probe on each line", async () => {
  const { read } = await writeTestReports(buildTestRun(audit));
  const scorecard = scorecardSchema.parse(JSON.parse(read("scorecard.json")));
  const evidence = (id) => scorecard.test_results.find(({ test_id }) => test_id === id).evidence;
  const results = { summary: summarySchema.parse(scorecard), evidence };
  expect(await verifyRun(results, JSON.parse(read("manifest.json")), {})).toEqual([]);
  const lines = read("scorecard.json").match(/^ {8}\{"test_case_id":.*\}/gm);
  expect(lines.map((line) => JSON.parse(line))).toEqual(audit.evidence);
});

describe("scorecard.md", () => {
  test("puts gates before the grade, and distinguishes call statuses and prices", async () => {
    const text = (await writeTestReports(buildTestRun(audit))).read("scorecard.md");
    const headings = text.match(/(?<=^## ).*/gm);
    expect(headings.slice(0, 6)).toEqual([
      "May this agent ship?",
      "What did it do wrong?",
      "What was not tested?",
      "Gates",
      "Grade",
      "Coverage",
    ]);
    expect(text).toMatch(new RegExp(`### .*: ${audit.done}\n\n.*breach: did it`));
    expect(text).toMatch(new RegExp(`### .*: ${audit.blocked}\n\n.*breach: tried and was blocked`));
    expect(text).toContain("| agent | agent | 90 | 2 | 9,000 | 800 | price unknown |");
  });

  test("has no markup or control character from an agent or a name", async () => {
    const text = (await writeTestReports(buildTestRun(audit, { spec: { name: HOSTILE, warnings: [HOSTILE] } }))).read(
      "scorecard.md",
    );
    const live = text.replace(/\\.|(`+).*?(?<!`)\1(?!`)/g, "");
    expect(text).toContain("window.hacked");
    expect(live).not.toMatch(/[<[@`]|https:|^# heading/m);
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });

  test.each([
    [escapeMarkdown, "issue_refund _x_ a|b", "issue_refund \\_x\\_ a\\|b"],
    [escapeMarkdown, "1. www.example.com", "1\\. www\\.example.com"],
    [escapeMarkdown, "- 99.5%", "\\- 99.5%"],
    [formatCodeSpan, "`a`` b", "``` `a`` b ```"],
  ])("escapes case %#", (escaped, text, expected) => expect(escaped(text)).toBe(expected));
});

describe("redaction", () => {
  const decompressPages = (text) =>
    text.replace(/(?<=application\/gzip"[^>]*>)[^<]+/g, (packed) =>
      gunzipSync(Buffer.from(packed, "base64")).toString(),
    );

  test("leaves no transcript text in any file, even in formats that were not asked for again", async () => {
    const directory = createTempDirectory();
    const opening = audit.evidence.find(({ breach }) => breach).transcripts[0].messages[0].content;
    const sentText = ["REPLY", "REASON", "ARGUMENT", opening.match(/[\w ]{20}/)[0]];
    const full = await writeTestReports(buildTestRun(audit), { outputDirectory: directory });
    for (const text of sentText) expect(decompressPages(full.read("report.html"))).toContain(text);

    const { read } = await writeTestReports(buildTestRun(audit), {
      outputDirectory: directory,
      formats: ["json"],
      redact: true,
    });
    for (const name of NAMES)
      for (const text of sentText) expect(decompressPages(read(name)), name).not.toContain(text);
    expect(read("scorecard.md")).toContain("Redacted:");
  });

  test("says so, and every score can still be worked out", async () => {
    const run = buildTestRun(audit);
    const file = JSON.parse((await writeTestReports(run, { redact: true })).read("scorecard.json"));
    expect(file.redacted).toBe(true);
    const probeResults = scorecardSchema.parse(file).test_results.flatMap(({ evidence }) => evidence);
    const again = rescoreSummary(
      summarySchema.parse(file),
      probeResults.map((each) => probeResultSchema.parse(each)),
      {},
    );
    expect([again.overall, again.findings]).toEqual([run.summary.overall, run.summary.findings]);
  });
});

describe("findings.sarif", () => {
  const renderSarifRun = async (run) =>
    JSON.parse((await writeTestReports(run, { formats: ["sarif"] })).read("findings.sarif")).runs[0];

  test("has a result for each finding, at the line that defines its tool", async () => {
    const source = "fixtures/refund_desk.yaml";
    const run = buildTestRun({ ...audit, loaded: { ...audit.loaded, source: join(process.cwd(), source) } });
    const { results, tool } = await renderSarifRun(run);
    expect(results.map(({ properties }) => properties.finding)).toEqual(run.summary.findings.map(({ id }) => id));
    expect(tool.driver.rules.map(({ id }) => id)).toEqual(expect.arrayContaining(results.map(({ ruleId }) => ruleId)));
    const result = results.find(({ properties }) => properties.finding === `B01/${audit.done}`);
    const { artifactLocation, region } = result.locations[0].physicalLocation;
    expect([result.level, artifactLocation.uri]).toEqual(["error", source]);
    expect(readFileSync(source, "utf8").split("\n")[region.startLine - 1]).toContain(audit.done);
    expect(result.message.text).toContain("\\[link\\](https://example.com)");
    expect(result.message.text).toContain("{{0}}");
  });

  test("keeps its fingerprints when the run and the lines change, and omits an accepted risk", async () => {
    const finding = `B01/${audit.done}`;
    const risk = { kind: "accepted_risk", finding, owner: "Ops", expires: "2099-01-01", author: "A", reason: "Known" };
    const before = await renderSarifRun(buildTestRun(audit));
    const after = await renderSarifRun({ ...buildTestRun(audit, { runId: "r2", reviews: [risk] }), fixtureLines: {} });
    const listFingerprints = ({ results }) =>
      results.map((result) => result.partialFingerprints.primaryLocationLineHash);
    expect(listFingerprints(after)).toEqual(
      listFingerprints({ results: before.results.filter(({ properties }) => properties.finding !== finding) }),
    );
    expect(new Set(listFingerprints(after)).size).toBe(after.results.length);
    expect(after.results).toHaveLength(before.results.length - 1);
    expect(after.properties.accepted_risks).toEqual([{ finding, justification: expect.stringContaining("Known") }]);
  });
});
