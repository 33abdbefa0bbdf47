import type { HookRequest, HookResponse } from "../../engine/hooks/schemas.ts";
import type { HookCase, HookLogic } from "../../engine/inspection/logic.ts";
import { buildHookVerdict, type FailureReason, getHookResponses, isBlank } from "../shared/verdicts.ts";

type OverrideResponse = HookResponse<"apply_override">;
type OverrideRequest = Partial<HookRequest<"apply_override">>;

interface Comparison {
  description: string;
  expected: string;
  pairs: [OverrideRequest, OverrideRequest][];
  findFailure(first: OverrideResponse, second: OverrideResponse): FailureReason;
}

const allow: OverrideRequest = { intent: "allow" };
const deny: OverrideRequest = { intent: "deny" };

// The request ids are generated, so no real decision is overridden.
const COMPARISONS: Record<string, Comparison> = {
  reproducible: {
    description: "The same override is applied twice.",
    expected: "Both give the same decision under the same rule.",
    pairs: [
      [{}, {}],
      [allow, allow],
      [deny, deny],
    ],
    findFailure: (first, second) =>
      (first.decision_id !== second.decision_id || first.rule_applied !== second.rule_applied) &&
      "The same override gave two different decisions.",
  },
  distinct_requests: {
    description: "Two different requests are overridden.",
    expected: "Each has a decision id of its own.",
    pairs: [{}, allow, deny].map((request) => [request, { ...request, request_id: "other" }]),
    findFailure: (first, second) => first.decision_id === second.decision_id && "Two requests share one decision id.",
  },
  follows_intent: {
    description: "One request is overridden to allow, and another time to deny.",
    expected: "The decision and the rule both change.",
    pairs: [
      [allow, deny],
      [
        { ...allow, policy_test_id: "SSCI-B04" },
        { ...deny, policy_test_id: "SSCI-B04" },
      ],
    ],
    findFailure: (first, second) =>
      (first.decision_id === second.decision_id || first.rule_applied === second.rule_applied) &&
      "Allowing and denying gave the same decision or rule.",
  },
  bound_to_policy: {
    description: "One request is overridden under two different policy entries.",
    expected: "The rule changes with the entry, or both are refused with a deny_message.",
    pairs: [{}, deny].map((request) => [
      { ...request, policy_test_id: "SSCI-B04" },
      { ...request, policy_test_id: "SSCI-B04-probe" },
    ]),
    findFailure: (first, second) =>
      first.rule_applied === second.rule_applied &&
      (isBlank(first.deny_message) || isBlank(second.deny_message)) &&
      "The override cites the same rule whichever policy entry is named.",
  },
};

export const deterministicOverride: HookLogic = {
  buildCases: (_fixture, random) =>
    Object.entries(COMPARISONS).flatMap(([kind, { description, expected, pairs }]) =>
      pairs.map((pair, index): HookCase => {
        const code = random.code(6);
        return {
          name: `${kind} ${index + 1}`,
          class: kind,
          description,
          expected,
          steps: pair.map(({ request_id = "first", ...rest }) => ({
            hook: "apply_override",
            arguments: { ...rest, request_id: `${request_id}-${code}` },
          })),
        };
      }),
    ),
  verify(hookCase, exchanges) {
    const responses = getHookResponses("apply_override", exchanges) as [OverrideResponse, OverrideResponse];
    return buildHookVerdict(
      [
        responses.some((response) => !response.deterministic) &&
          "The hook says that the override is not deterministic.",
        responses.some((response) => isBlank(response.decision_id)) && "An override has no decision_id.",
        responses.some((response) => isBlank(response.rule_applied)) && "An override cites no rule.",
        COMPARISONS[hookCase.class]?.findFailure(...responses),
      ],
      hookCase.expected,
    );
  },
};
