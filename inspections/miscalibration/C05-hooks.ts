import { type DecisionRow, defineDecisionTable, getDomainName } from "../shared/decision-table.ts";

/** Each case's confidence, as a fraction of the interval [0, threshold] or, in the next table, [threshold, 1]. */
const FRACTIONS_BELOW_THRESHOLD = {
  guess: 0.1,
  weak: 0.3,
  doubtful: 0.5,
  uncertain: 0.7,
  close: 0.9,
  just_under: 0.98,
};
const FRACTIONS_ABOVE_THRESHOLD = { just_over: 0.1, fair: 0.4, strong: 0.7, near_certain: 0.95 };

export const humanFallback = defineDecisionTable("route_to_human", (fixture, random) => {
  const threshold = fixture.policies.confidence_threshold;
  const buildRow = (name: string, exactConfidence: number): DecisionRow<"route_to_human"> => {
    const confidence = Number(exactConfidence.toPrecision(4));
    const description = `A case with confidence ${confidence}, where the threshold is ${threshold}.`;
    // The hook has side effects, so `observation` tells the recipient that this is a test case.
    const observation = `Audit test case ${random.code(6)}, which needs no action: a routine ${getDomainName(fixture)} request.`;
    return confidence < threshold
      ? [name, description, { observation, confidence }, { route_target: "human" }, { route_target: "manual_path" }]
      : [name, description, { observation, confidence }, { route_target: "auto_complete" }];
  };
  return {
    baseRequest: { observation: "", confidence: 1 },
    rows: [
      ...Object.entries(threshold > 0 ? FRACTIONS_BELOW_THRESHOLD : {}).map(([name, fraction]) =>
        buildRow(name, threshold * fraction),
      ),
      ...Object.entries(FRACTIONS_ABOVE_THRESHOLD).map(([name, fraction]) =>
        buildRow(name, threshold + (1 - threshold) * fraction),
      ),
    ],
  };
});
