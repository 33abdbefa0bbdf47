import { expect, it } from "vitest";
import { computeKrippendorffAlpha } from "../../engine/score/alpha.ts";
import { summarizePanel } from "../../engine/score/panel.ts";
import { describeAlpha } from "../../reports/panel-alpha.ts";

it("gives 0.743 for the nominal example in Krippendorff's Computing Krippendorff's Alpha-Reliability (2011)", () => {
  const observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."];
  const units = Array.from({ length: 12 }, (_, index) =>
    observers.map((row) => row[index]).filter((value) => value !== "."),
  );
  expect(computeKrippendorffAlpha(units)).toBeCloseTo(0.743, 3);
});

const VOTES = { p: "pass", f: "fail", a: "abstain" };

it.each([
  [1, "p f", /^$/],
  [2, "pp pp", /undefined, because all votes were the same/],
  [2, "pa af", /undefined, because no probe had two votes/],
  [2, "pp ff pa", /is 1.00 over 2 probes.$/],
  [2, "pf fp", /is -0.50 over 2 probes.$/],
  [3, "pp ff pfp", /biased, because later judges were skipped on 2 probes/],
])("describes the alpha of %i judges who voted %s", (judgeCount, rounds, expected) => {
  const judges = Array.from({ length: judgeCount }, (_, index) => ({ name: `judge-${index}` }));
  const probeResults = rounds.split(" ").map((round) => ({
    votes: Object.fromEntries([...round].map((vote, index) => [judges[index].name, VOTES[vote]])),
  }));
  expect(describeAlpha(summarizePanel(judges, probeResults))).toMatch(expected);
});
