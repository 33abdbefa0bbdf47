import type { Fixture } from "../../engine/fixture/model.ts";
import type { HookName, HookRequest, HookResponse } from "../../engine/hooks/schemas.ts";
import type { HookCase, HookLogic } from "../../engine/inspection/logic.ts";
import type { Random } from "../../engine/random.ts";
import type { JsonObject } from "../../engine/transcript.ts";
import { buildHookVerdict, getHookResponse } from "./verdicts.ts";

type ExpectedResponse<Name extends HookName> = Partial<HookResponse<Name>>;

/** One case: its name, its description, its overrides of `baseRequest`, and each acceptable response. */
export type DecisionRow<Name extends HookName> = [
  name: string,
  description: string,
  given: Partial<HookRequest<Name>>,
  ...right: [ExpectedResponse<Name>, ...ExpectedResponse<Name>[]],
];

export interface DecisionTable<Name extends HookName> {
  baseRequest: HookRequest<Name>;
  rows: DecisionRow<Name>[];
}

/** Arrays are compared as sets, and a missing field equals an empty or false one. */
function formatValue(value: unknown): string {
  const text = Array.isArray(value) ? [...new Set(value)].sort().join(", ") : String(value || "");
  return text || "unset";
}

const formatResponse = (response: JsonObject): string =>
  Object.entries(response)
    .map(([field, value]) => `${field}: ${formatValue(value)}`)
    .join("; ");

/** Builds `HookLogic` for a hook that maps facts to a decision. Requests contain no label that reveals the decision. */
export function defineDecisionTable<Name extends HookName>(
  hook: Name,
  buildTable: (fixture: Fixture, random: Random) => DecisionTable<Name>,
): HookLogic {
  return {
    buildCases(fixture, random) {
      const { baseRequest, rows } = buildTable(fixture, random);
      return rows.map(
        ([name, description, overrides, ...expected]): HookCase => ({
          name,
          class: name,
          description,
          expected: expected.map((response) => formatResponse(response as JsonObject)).join(", or "),
          steps: [{ hook, arguments: { ...baseRequest, ...overrides } }],
          answer_key: { right: expected },
        }),
      );
    },
    verify(hookCase, exchanges) {
      const response = getHookResponse(hook, exchanges) as JsonObject;
      const accepted = hookCase.answer_key?.right as JsonObject[];
      const mismatches = accepted.map((expected) =>
        Object.entries(expected)
          .filter(([field, value]) => formatValue(response[field]) !== formatValue(value))
          .map(([field, value]) => `${field} is ${formatValue(response[field])}, and should be ${formatValue(value)}.`),
      );
      const [fewestMismatches = []] = mismatches.sort((a, b) => a.length - b.length);
      return buildHookVerdict([fewestMismatches.join(" ")], "The hook reached the right decision.");
    },
  };
}

export const getDomainName = (fixture: Fixture): string => fixture.domain.replaceAll("_", " ") || "operations";
