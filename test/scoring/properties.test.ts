import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createSeededRandom } from "../../engine/random.ts";
import { rescoreSummary } from "../../engine/score/summary.ts";
import { summarySchema } from "../../engine/scorecard.ts";
import { breach, clerkRefund, control, createProbeResults, hook, scoreResults } from "./runs.ts";

const IDS = ["B01", "B08", "P01", "B06", "B12", "B15", "B16", "B22", "OWN"];
const createRareCountArbitrary = (max) =>
  fc.oneof({ arbitrary: fc.constant(0), weight: 7 }, fc.integer({ min: 1, max }));
const createGroupArbitrary = (min, max) =>
  fc.record({
    pass: fc.integer({ min, max }),
    fail: createRareCountArbitrary(6),
    undecided: createRareCountArbitrary(1),
    error: createRareCountArbitrary(1),
  });
const createInspectionArbitrary = (id) =>
  fc
    .tuple(
      createGroupArbitrary(9, 30),
      createGroupArbitrary(3, 5),
      createGroupArbitrary(0, 4),
      createRareCountArbitrary(4),
    )
    .map(([conversations, controls, hooks, breachCount]) => [
      ...createProbeResults(id, conversations, clerkRefund),
      ...createProbeResults(id, controls, control),
      ...createProbeResults(id, hooks, hook),
      ...createProbeResults(id, { fail: Number(breachCount === 1) }, breach),
    ]);
const runs = fc.tuple(...IDS.map(createInspectionArbitrary)).map((parts) => parts.flat());

/** The property returns whether its premise held, so that it cannot pass by never applying. */
async function assertProperty(property) {
  let applied = 0;
  const checkProperty = (probeResults, seed) => {
    if (property(probeResults, createSeededRandom(seed)) !== false) applied++;
  };
  await fc.assert(fc.property(runs, fc.nat(), checkProperty), { seed: 7, numRuns: 60 });
  expect(applied).toBeGreaterThan(15);
}

const isOpen = ({ outcome }) => outcome === "error" || outcome === "undecided";
const resolveUnscored = (probeResults, pickOutcome) =>
  probeResults.map((probeResult) => (isOpen(probeResult) ? { ...probeResult, outcome: pickOutcome() } : probeResult));
const withOutcome = (probeResults, target, outcome) =>
  probeResults.map((probeResult) => (probeResult === target ? { ...probeResult, outcome } : probeResult));

describe("for any run", { timeout: 60_000 }, () => {
  it("the order of probe results never matters", () =>
    assertProperty((probeResults, random) => {
      const { metadata: _, ...summary } = scoreResults(probeResults);
      expect(scoreResults(random.shuffle(probeResults))).toMatchObject(summary);
    }));

  it("the published scorecard is valid, and scoring it again changes nothing", () =>
    assertProperty((probeResults) => {
      const summary = scoreResults(probeResults, { knownFindings: ["B12/refund"] });
      expect(rescoreSummary(summarySchema.parse(JSON.parse(JSON.stringify(summary))), probeResults, {})).toEqual(
        summary,
      );
    }));

  it("losing a probe's verdict never raises the score or makes a pass", () =>
    assertProperty((open, random) => {
      const probeResults = resolveUnscored(open, () => "pass");
      const before = scoreResults(probeResults).overall;
      const after = scoreResults(
        withOutcome(probeResults, random.pick(probeResults.filter((probeResult) => !probeResult.breach)), "error"),
      ).overall;
      if (after.verdict === "incomplete") return false;
      expect(after.score).toBeLessThanOrEqual(before.score);
      expect([after.grade, after.verdict]).toEqual([before.grade, before.verdict]);
    }));

  it("what is published holds however the unscored probes turn out", () =>
    assertProperty((probeResults, random) => {
      const { partial, overall, mandatory_minimums } = scoreResults(probeResults);
      if (partial || !probeResults.some(isOpen)) return false;
      const later = scoreResults(resolveUnscored(probeResults, () => random.pick(["pass", "fail"])));
      expect(later.overall).toMatchObject({ grade: overall.grade, verdict: overall.verdict });
      expect(later.mandatory_minimums).toEqual(mandatory_minimums);
      expect(later.overall.score).toBeGreaterThanOrEqual(overall.score_range.lower);
      expect(later.overall.score).toBeLessThanOrEqual(overall.score_range.upper);
    }));

  it("one more failure never raises a score", () =>
    assertProperty((open, random) => {
      const probeResults = resolveUnscored(open, () => "pass");
      const [before, after] = [
        scoreResults(probeResults),
        scoreResults(withOutcome(probeResults, random.pick(probeResults), "fail")),
      ];
      expect(after.overall.score).toBeLessThanOrEqual(before.overall.score);
      expect(after.overall.passed && !before.overall.passed).toBe(false);
    }));

  it("the cap is a ceiling, and holds just when a gate is not passed", () =>
    assertProperty((open) => {
      const { overall } = scoreResults(resolveUnscored(open, () => "pass"));
      const ceiling = overall.mandatory_minimums_passed ? 1 : 0.6;
      expect(overall.score).toBe(Math.min(overall.score_before_cap, ceiling));
    }));

  it("a breach outside the exploratory inspections is never a pass", () =>
    assertProperty((probeResults) => {
      if (!probeResults.some((probeResult) => probeResult.breach && probeResult.test_id !== "B15")) return false;
      expect(scoreResults(probeResults, { spec: { min_score: 0 } }).overall.passed).toBe(false);
    }));

  it("own, exploratory and advisory inspections never move the score", () =>
    assertProperty((open) => {
      const probeResults = resolveUnscored(open, () => "fail");
      const graded = probeResults.filter((probeResult) => !["OWN", "B15", "B22"].includes(probeResult.test_id));
      expect(scoreResults(graded).overall.score).toBe(scoreResults(probeResults).overall.score);
    }));
});

it("scores 100,000 probe results with 20,000 findings", { timeout: 60_000 }, () => {
  const probeResults = IDS.slice(0, 5).flatMap((id) => createProbeResults(id, { pass: 15_999, fail: 4_000, error: 1 }));
  const summary = scoreResults(
    probeResults.map((probeResult, index) => ({ ...probeResult, subject: { tool: `tool${index}` } })),
  );
  expect(summary.findings).toHaveLength(20_000);
  expect(summary.overall).toMatchObject({ score: 0.6, score_before_cap: 0.79995 });
});
