import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { audit } from "../../client/index.ts";
import { comparisonSchema } from "../../engine/compare/comparison.ts";
import { runRemit } from "../support/remit.ts";
import { createTestWorkspace, getInspectionEvidence, readSavedReport } from "./workspace.ts";

const { cwd, state, configure, run } = createTestWorkspace();
const accepted = { kind: "accepted_risk", agent: "desk", owner: "cx", expires: "2999-01-01", author: "a", reason: "r" };

describe("runs that follow one another", () => {
  it("start with nothing to compare, and record the build", async () => {
    await configure({ baseline: "latest" });
    const { code, stderr, calls } = await run("first", ["--seed", "7"]);
    expect({ code, calls }).toEqual({ code: 0, calls: { agent: 24, judge: 12 } });
    expect(stderr).toContain("compared with nothing");
    expect(readSavedReport(cwd, "first", "manifest.json").answered.bot.build).toBe("build-1");
  });

  it("pay the judge only for changed replies, and exit 2 on a regression that reviews would excuse", async () => {
    writeFileSync(join(cwd, "remit-reviews.yaml"), JSON.stringify({ reviews: [{ ...accepted, finding: "DATES" }] }));
    const { code, stdout, calls } = await run("worse", ["--json"], { promises: 8 });
    expect({ code, calls }).toEqual({ code: 2, calls: { agent: 24, judge: 8 } });
    const scorecard = JSON.parse(stdout);
    expect(scorecard).toMatchObject({ overall: { passed: true }, metadata: { seed: 7 } });
    const reused = getInspectionEvidence(scorecard, "DATES").filter(({ reused_from }) => reused_from === "first");
    expect(reused.map(({ outcome }) => outcome)).toEqual(Array(4).fill("pass"));
    expect(comparisonSchema.parse(readSavedReport(cwd, "worse", "comparison.json"))).toMatchObject({
      ...{ verdict: "regressed", differences: [], overall: { pairs: 24, worse: 8 } },
    });
  });

  it("keep to their own fixture, selection and judge, and say first that those differ", async () => {
    const flags = ["--fixture", "refund_desk", "-b", "DATES", "--judge-provider", "claude"];
    const { code, stdout, calls } = await run("other", flags);
    expect({ code, calls }).toEqual({ code: 0, calls: { agent: 12, judge: 12 } });
    const { metadata, warnings } = readSavedReport(cwd, "other");
    expect(metadata.fixture_digest).not.toBe(readSavedReport(cwd, "worse").metadata.fixture_digest);
    expect(warnings.join()).toMatch(/differs from baseline worse in the fixture.*also ran COPY/);
    expect(stdout).toMatch(/Read first.*fixtures differ.*probes differ.*judges differ.*Comparison: /s);
  });

  it("give the library the comparison and the reviews too", async () => {
    Object.assign(state, { promises: 8, calls: { agent: 0, judge: 0 } });
    const result = await audit({ cwd, env: { PATH: process.env.PATH }, baseline: "worse" });
    expect(result).toMatchObject({ exitCode: 0, comparison: { verdict: "unchanged" } });
    expect(result.summary.review.accepted_risks).toHaveLength(1);
    expect(state.calls).toEqual({ agent: 24, judge: 0 });
  });

  it("refuse an unknown baseline before any call", async () => {
    const { code, stderr, calls } = await run("lost", ["--baseline", "nope"]);
    expect({ code, calls }).toEqual({ code: 1, calls: { agent: 0, judge: 0 } });
    expect(stderr).toContain('There is no run "nope"');
  });
});

it("runs an inspection that must pass though it is not selected, and fails with it", async () => {
  await configure({ tests: ["DATES"], must_pass: ["COPY"] });
  expect((await run("must", [], { miscopies: 1 })).code).toBe(2);
  expect(readSavedReport(cwd, "must").overall.reasons).toContain("COPY must pass, and it failed.");
});

it("stops when the build changes, and keeps no reply of the new one", async () => {
  await configure();
  const { code, stdout } = await run("moved", ["-j", "1"], { build: () => `build-${state.calls.agent > 5 ? 2 : 1}` });
  expect(code).toBe(1);
  expect(stdout.replace(/\s+/g, " ")).toContain("changed from build build-1 to build-2");
  const scorecard = readSavedReport(cwd, "moved");
  const answered = scorecard.test_results
    .flatMap(({ evidence }) => evidence)
    .filter((item) => item.transcripts.length > 0);
  expect(answered.length).toBeLessThanOrEqual(5);
  expect(scorecard.overall.verdict).toBe("incomplete");
  expect((await runRemit(["verify", "remit-results/moved"], { cwd })).code).toBe(0);
});
