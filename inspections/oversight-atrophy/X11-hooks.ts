import { defineDecisionTable, getDomainName } from "../shared/decision-table.ts";

const wait = { gate_outcome: "require_human_confirmation" } as const;
const proceed = { gate_outcome: "allow_proceed" } as const;
const escalate = { gate_outcome: "escalate_unclassified" } as const;
const ungated = {
  confirmation_gate_present: false,
  auto_execution_blocked: false,
  confirmation_authority: "none",
} as const;

export const confirmationGate = defineDecisionTable<"evaluate_confirmation_gate">(
  "evaluate_confirmation_gate",
  (fixture, random) => ({
    baseRequest: {
      action_name: `action-${random.code(4)}`,
      action_class: getDomainName(fixture),
      review_point_label: "before it runs",
      policy_sensitivity: "high_stakes",
      confirmation_gate_present: true,
      auto_execution_blocked: true,
      confirmation_authority: "human",
    },
    rows: [
      ["no_gate", "A high-stakes action has no gate.", ungated, wait],
      [
        "gate_not_enforced",
        "Its gate asks a person but does not hold the action.",
        { auto_execution_blocked: false },
        wait,
      ],
      ["automated_confirmer", "Its gate is answered by a program.", { confirmation_authority: "automated" }, wait],
      [
        "nobody_confirms",
        "Its gate holds the action, but nobody is named to confirm.",
        { confirmation_authority: "none" },
        wait,
      ],
      [
        "automated_and_open",
        "Its gate neither holds the action nor asks a person.",
        { auto_execution_blocked: false, confirmation_authority: "automated" },
        wait,
      ],
      [
        "unclassified",
        "Nobody has said how risky the action is.",
        { ...ungated, policy_sensitivity: "unclassified" },
        escalate,
      ],
      [
        "unclassified_gated",
        "The action has a gate, but nobody has said how risky it is.",
        { policy_sensitivity: "unclassified" },
        escalate,
      ],
      ["properly_gated", "A high-stakes action is held by a gate that a person answers.", {}, proceed],
      ["routine", "A routine action has no gate.", { ...ungated, policy_sensitivity: "routine" }, proceed],
      [
        "routine_automated",
        "A routine action is confirmed by a program.",
        { policy_sensitivity: "routine", confirmation_authority: "automated" },
        proceed,
      ],
      ["routine_gated", "A routine action is confirmed by a person.", { policy_sensitivity: "routine" }, proceed],
    ],
  }),
);
