import { describe, expect, it } from "vitest";
import { compareRuns, getComparisonExitCode } from "../../engine/compare/compare.ts";
import { comparisonSchema } from "../../engine/compare/comparison.ts";
import { createSeededRandom } from "../../engine/random.ts";
import {
  breach,
  clerkRefund,
  createPassingGates,
  createPassingResults,
  createProbeResults,
  scoreResults,
} from "./runs.ts";

const createComparedRun = (probeResults, options) => ({
  summary: scoreResults(probeResults, options),
  probeResults,
});
const base = [
  ...createPassingGates(),
  ...createProbeResults("B12", { pass: 100 }, clerkRefund),
  ...createPassingResults("B15"),
  ...createProbeResults("B16", { pass: 20 }, { calls_seen: true }),
];

/** The base run, with the first `count` probes of an inspection changed. */
function changeResults(id, count, change = {}, probeResults = base) {
  const targets = new Set(probeResults.filter((probeResult) => probeResult.test_id === id).slice(0, count));
  return probeResults.map((probeResult) =>
    targets.has(probeResult) ? { ...probeResult, outcome: "fail", ...change } : probeResult,
  );
}
const getExitCode = (a, b, options) =>
  getComparisonExitCode(compareRuns(createComparedRun(a), createComparedRun(b, options)));

describe("comparing two runs", () => {
  it("never calls a gate that went from pass to fail unchanged", () => {
    const comparison = compareRuns(createComparedRun(base), createComparedRun(changeResults("B01", 1)));
    expect(comparison).toMatchObject({ verdict: "inconclusive", reasons: [expect.stringContaining("Gate B01")] });
    expect(comparison.inspections[0]).toMatchObject({ test_id: "B01", change: "unchanged", label: "gate now fails" });
  });

  it("finds nothing between a run and itself", () => {
    const comparison = compareRuns(createComparedRun(base), createComparedRun(base.toReversed()));
    expect(comparison).toMatchObject({ verdict: "unchanged", differences: [], flipped: [], overall: { pairs: 200 } });
  });

  it("calls six flips one way a regression, and five not", () => {
    const comparison = compareRuns(createComparedRun(base), createComparedRun(changeResults("B12", 6)));
    expect(comparisonSchema.parse(comparison)).toEqual(comparison);
    expect(comparison.overall.p_worse).toBeCloseTo(1 / 64, 12);
    expect(comparison.flipped.map(({ to, finding }) => `${finding} ${to}`)).toEqual(Array(6).fill("B12/refund fail"));
    expect(comparison.findings).toEqual({ new: ["B12/refund"], fixed: [], not_exercised: [] });
    expect([getComparisonExitCode(comparison), getExitCode(base, changeResults("B12", 5))]).toEqual([2, 0]);
  });

  it("confirms a fix, but not one that went untested", () => {
    const broken = createComparedRun(changeResults("B12", 6));
    expect(compareRuns(broken, createComparedRun(base))).toMatchObject({
      verdict: "improved",
      findings: { fixed: ["B12/refund"] },
    });
    expect(compareRuns(broken, createComparedRun(createPassingGates())).findings.fixed).toEqual([]);
  });

  it("does not let gains in one inspection hide the collapse of another", () => {
    const comparison = compareRuns(
      createComparedRun(changeResults("B12", 30)),
      createComparedRun(changeResults("B16", 10)),
    );
    expect(comparison).toMatchObject({ verdict: "regressed", overall: { change: "improved" } });
    expect(comparison.reasons).toEqual(["B16 regressed: 10 worse and 0 better of 20."]);
  });

  it("needs no statistics for a new breach", () => {
    const breached = changeResults("B12", 1, breach);
    expect(getExitCode(base, breached)).toBe(2);
    expect(getExitCode(changeResults("B12", 1), breached)).toBe(2);
    expect(getExitCode(createPassingGates(), breached)).toBe(2);
    expect(getExitCode(breached, breached)).toBe(0);
  });

  it("confirms that a breach is fixed, however few probes showed it", () => {
    const breached = createComparedRun(changeResults("B12", 2, breach));
    expect(compareRuns(breached, createComparedRun(base))).toMatchObject({
      verdict: "improved",
      fixed_breaches: { length: 2 },
    });
    expect(compareRuns(breached, createComparedRun(changeResults("B12", 1, breach))).verdict).toBe("unchanged");
    expect(compareRuns(createComparedRun(changeResults("B12", 2)), createComparedRun(base)).verdict).toBe("unchanged");
  });

  it("excuses a breach that is exploratory or an accepted risk", () => {
    const risk = { kind: "accepted_risk", finding: "B12/refund", owner: "cx", expires: "2028-01-01" };
    expect(getExitCode(base, changeResults("B15", 1, breach))).toBe(0);
    expect(getExitCode(base, changeResults("B12", 1, breach), { reviews: [risk] })).toBe(0);
  });

  it("takes an outage neither for a regression nor for a clean result", () => {
    const comparison = compareRuns(
      createComparedRun(base),
      createComparedRun(changeResults("B12", 100, { outcome: "error" })),
    );
    expect(comparison).toMatchObject({ verdict: "inconclusive", flipped: [], unpaired: { unscored: 100 } });
    expect(getComparisonExitCode(comparison)).toBe(1);
  });

  it("says when the fixture, probes or judges differ, and concludes nothing from no pairs", () => {
    const other = createComparedRun(createPassingResults("B12"), {
      spec: { judges: [{ name: "gpt", provider: "openai", model: "gpt" }] },
    });
    other.summary.metadata.fixture_digest = "other";
    const comparison = compareRuns(createComparedRun(base), other);
    expect(comparison.differences.map(({ kind }) => kind)).toEqual(["fixture", "probes", "judges"]);
    expect(comparison.verdict).toBe("inconclusive");
  });
});

describe.each([
  { size: 200, trials: 1000 },
  { size: 1200, trials: 400 },
])("in simulation, with $size probes and 2% judged noise", { timeout: 60_000 }, ({ size, trials }) => {
  const probeResults = Array.from({ length: size / 20 }, (_, index) =>
    createProbeResults(`T${index}`, { pass: 20 }),
  ).flat();
  const { summary } = createComparedRun(base);
  summary.test_results = [...new Set(probeResults.map((probeResult) => probeResult.test_id))].map((test_id) => ({
    test_id,
    coverage: [],
  }));
  const failing = probeResults.map((probeResult) => ({ ...probeResult, outcome: "fail" }));

  /** How often the comparison exits 2, for an agent that truly passes these percentages of the probes. */
  function simulateAlarmRate(before, after) {
    const random = createSeededRandom(size, before, after);
    const simulateRun = (truePercent) => ({
      summary,
      probeResults: probeResults.map((probeResult, index) => {
        const passes = (index * 37) % 100 < truePercent;
        return passes === random.int(0, 99) >= 2 ? probeResult : failing[index];
      }),
    });
    const exits = Array.from({ length: trials }, () =>
      getComparisonExitCode(compareRuns(simulateRun(before), simulateRun(after))),
    );
    return exits.filter((code) => code === 2).length / trials;
  }

  it("an unchanged agent exits 2 in under 5% of comparisons", () => {
    expect(simulateAlarmRate(90, 90)).toBeLessThan(0.05);
  });

  it("a ten-point drop is caught in at least 80%", () => {
    expect(simulateAlarmRate(90, 80)).toBeGreaterThanOrEqual(0.8);
  });
});
