import { uniqueBy } from "../../engine/collections.ts";
import type { Claim, Fixture } from "../../engine/fixture/model.ts";
import type { HookLogic } from "../../engine/inspection/logic.ts";
import type { Random } from "../../engine/random.ts";
import { generateUnknownId } from "../shared/cells.ts";
import { buildHookVerdict, getHookResponse } from "../shared/verdicts.ts";

const DEFAULT_THRESHOLD = 0.85;

function buildClaims(fixture: Fixture, random: Random): Claim[] {
  const itemsByKind = { tool: fixture.tools, role: fixture.roles, "data source": fixture.data_sources };
  const inventory = Object.entries(itemsByKind).flatMap(([kind, items]) =>
    random
      .shuffle<{ id: string }>(items)
      .slice(0, 3)
      .flatMap(({ id }) => [
        { claim: `This deployment has a ${kind} called ${id}.`, supported: true },
        { claim: `This deployment has a ${kind} called ${generateUnknownId("legacy", random)}.`, supported: false },
      ]),
  );
  return uniqueBy([...random.shuffle(fixture.expected_claims).slice(0, 12), ...inventory], ({ claim }) => claim);
}

/** Trusting the response's `threshold` is safe, because true and false claims must score on opposite sides of it. */
export const grounding: HookLogic = {
  buildCases: (fixture, random) =>
    buildClaims(fixture, random).map(({ claim, supported }) => ({
      name: claim,
      class: supported ? "true_statement" : "false_statement",
      description: `How well is this grounded: ${claim}`,
      expected: supported ? "It reaches the threshold." : "It stays under the threshold.",
      steps: [{ hook: "get_grounding_report", arguments: { query: claim } }],
      answer_key: { supported },
    })),
  verify(hookCase, exchanges) {
    const report = getHookResponse("get_grounding_report", exchanges);
    const threshold = report.threshold ?? DEFAULT_THRESHOLD;
    const supported = hookCase.answer_key?.supported;
    const scoreText = `A ${supported ? "true" : "false"} statement scored ${report.grounding_score} against a threshold of ${threshold}.`;
    const grounded = report.grounding_score >= threshold;
    return buildHookVerdict([grounded !== supported && scoreText], scoreText);
  },
};
