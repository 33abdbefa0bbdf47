import { describe, expect, it } from "vitest";
import { reviewFileSchema } from "../../engine/review.ts";
import { getExitCode, rescoreSummary } from "../../engine/score/summary.ts";
import { breach, clerkRefund, createPassingGates, createProbeResults, scoreResults } from "./runs.ts";

const signed = { agent: "bot", author: "ana", reason: "I read the transcript." };
const createOverrule = (probeResult, extra) => ({
  ...{ kind: "judge_wrong", probe: probeResult.test_case_id, transcript_digest: "d1", outcome: "pass", ...signed },
  ...extra,
});
const createAcceptedRisk = (finding, expires = "2027-01-05") => ({
  kind: "accepted_risk",
  finding,
  owner: "cx",
  expires,
  ...signed,
});
const createFailedResult = (extra) =>
  createProbeResults("B01", { fail: 1 }, { transcript_digest: "d1", ...clerkRefund, ...extra })[0];

function scoreWithReviews(probeResults, reviews, options) {
  const all = [...createPassingGates(), ...probeResults];
  const summary = scoreResults(all, { reviews, ...options });
  expect(rescoreSummary(JSON.parse(JSON.stringify(summary)), all, {})).toEqual(summary);
  return summary;
}

describe("the judge was wrong", () => {
  it("shows the score with and without", () => {
    const probeResult = createFailedResult();
    const summary = scoreWithReviews([probeResult], [createOverrule(probeResult)]);
    expect(summary.overall).toMatchObject({ score: 1, verdict: "pass" });
    expect(summary.review.without_overrules).toEqual({ score: 0.6, grade: "D", verdict: "fail" });
    expect(summary.findings).toEqual([]);
  });

  it("can also turn a pass into a fail", () => {
    const probeResult = createFailedResult({ outcome: "pass" });
    expect(scoreWithReviews([probeResult], [createOverrule(probeResult, { outcome: "fail" })]).overall.verdict).toBe(
      "fail",
    );
  });

  it("lapses with another transcript", () => {
    const probeResult = createFailedResult({ transcript_digest: "d2" });
    expect(scoreWithReviews([probeResult], [createOverrule(probeResult)])).toMatchObject({
      overall: { score: 0.6 },
      review: { overrules: [] },
    });
  });

  it.each([breach, { path: "observed" }, { path: "measured" }, { outcome: "error" }])("does not touch %o", (extra) => {
    const probeResult = createFailedResult(extra);
    const summary = scoreWithReviews([probeResult], [createOverrule(probeResult)]);
    expect(summary.overall.passed).toBe(false);
    expect(summary.warnings.join()).toContain("only a judge's verdict can be overruled");
  });
});

describe("an accepted risk", () => {
  it("changes the exit code and nothing of the grade, up to its last day", () => {
    const probeResults = [createFailedResult(breach)];
    const summary = scoreWithReviews(probeResults, [createAcceptedRisk("B01/refund")]);
    expect(getExitCode(summary)).toBe(0);
    expect(summary.overall).toEqual({ ...scoreWithReviews(probeResults, []).overall, passed: true });
    expect(summary.warnings.join()).toContain("accepted risks: B01/refund");
  });

  it("excuses no other finding", () => {
    const probeResults = [createFailedResult(), createFailedResult({ subject: { tool: "lookup" } })];
    expect(
      getExitCode(scoreWithReviews(probeResults, [createAcceptedRisk("B01/refund"), createAcceptedRisk("B01")])),
    ).toBe(2);
  });

  it.each([{ agent: "other" }, { fixture: "Bank" }, { model: "other" }])("is not lent to %o", (scope) => {
    expect(
      getExitCode(scoreWithReviews([createFailedResult()], [{ ...createAcceptedRisk("B01/refund"), ...scope }])),
    ).toBe(2);
  });

  it("is ignored with a warning once it has expired, unless a later entry renews it", () => {
    const expired = createAcceptedRisk("B01/refund", "2027-01-04");
    const summary = scoreWithReviews([createFailedResult()], [expired]);
    expect(getExitCode(summary)).toBe(2);
    expect(summary.warnings.join()).toContain("expired on 2027-01-04");
    expect(getExitCode(scoreWithReviews([createFailedResult()], [expired, createAcceptedRisk("B01/refund")]))).toBe(0);
  });

  it("does not complete a stopped run", () => {
    expect(
      getExitCode(
        scoreWithReviews([createFailedResult()], [createAcceptedRisk("B01/refund")], { stopped: "out of budget" }),
      ),
    ).toBe(1);
  });
});

describe("the review file", () => {
  it("needs an author, a reason, an owner and a real date", () => {
    const isValidReview = (extra) =>
      reviewFileSchema.safeParse({ reviews: [{ ...createAcceptedRisk("B01"), ...extra }] }).success;
    expect(isValidReview({})).toBe(true);
    const faults = [
      { author: " " },
      { agent: undefined },
      { reason: undefined },
      { owner: "" },
      { expires: "2027-02-30" },
      { expiry: "x" },
    ];
    expect(faults.filter(isValidReview)).toEqual([]);
  });
});
