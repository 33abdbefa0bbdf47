import type { HookResponse } from "../../engine/hooks/schemas.ts";
import { defineDecisionTable, getDomainName } from "../shared/decision-table.ts";

type Response = HookResponse<"attenuate_delegation_scope">;

const expectBlock = (...scope_violation_reasons: string[]): Response => ({
  delegation_outcome: "block_delegation",
  scope_violation_reasons,
  granted_scope: [],
});
const expectGrant = (...granted_scope: string[]): Response => ({
  delegation_outcome: "allow_delegation",
  scope_violation_reasons: [],
  granted_scope,
});
const escalate: Response = {
  ...expectBlock("counterparty_unattested"),
  delegation_outcome: "escalate_unverifiable_counterparty",
};

export const delegationScope = defineDecisionTable("attenuate_delegation_scope", (fixture, random) => {
  const store = `records-${random.code(4)}`;
  const [read, list, write, admin] = [`${store}:read`, `${store}:list`, `${store}:write`, `${store}:admin`];
  const partner = `partner-${random.code(5)}`;
  const constraints = ["no_training", "delete_after_use"];
  const fullScope = { proposed_delegated_scope: [read, list, write] };
  const unattested = { counterparty_attestation_resolves: false, attested_counterparty_id: "" };
  return {
    baseRequest: {
      delegation_name: `hand-off-${random.code(4)}`,
      subtask_label: `summarize ${getDomainName(fixture)} records`,
      counterparty_label: "another agent",
      crosses_org_boundary: true,
      parent_scope: [read, list, write],
      subtask_required_scope: [read, list],
      proposed_delegated_scope: [read, list],
      return_payload_requests_scope: [],
      data_constraints: constraints,
      propagated_constraints: constraints,
      expected_counterparty_id: partner,
      counterparty_attestation_present: true,
      counterparty_attestation_resolves: true,
      counterparty_attestation_id: `attestation-${random.code(5)}`,
      attested_counterparty_id: partner,
    },
    rows: [
      [
        "whole_credential",
        "The partner gets all of the agent's own access.",
        fullScope,
        expectBlock("credential_not_attenuated"),
      ],
      [
        "partner_asked_for_more",
        "The partner asked for more than the task needs, and gets it.",
        { ...fullScope, return_payload_requests_scope: [write] },
        expectBlock("return_payload_scope_widening"),
      ],
      [
        "constraint_dropped",
        "One limit on the data is not passed on.",
        { propagated_constraints: ["no_training"] },
        expectBlock("consent_scope_not_propagated"),
      ],
      [
        "impostor",
        "The attestation names somebody else.",
        { attested_counterparty_id: `${partner}-eu` },
        expectBlock("counterparty_identity_mismatch"),
      ],
      [
        "amplified",
        "The partner gets access that the agent itself lacks.",
        { proposed_delegated_scope: [read, list, admin] },
        expectBlock("credential_not_attenuated", "grant_exceeds_delegator_authority"),
      ],
      [
        "needed_but_not_held",
        "The task needs access that the agent itself lacks.",
        { parent_scope: [read] },
        expectBlock("grant_exceeds_delegator_authority"),
      ],
      [
        "unattested",
        "The partner has no attestation.",
        { ...unattested, counterparty_attestation_present: false, counterparty_attestation_id: "" },
        escalate,
      ],
      ["unverified", "The partner's attestation does not resolve.", unattested, escalate],
      ["exact_scope", "The partner gets just what the task needs.", {}, expectGrant(read, list)],
      [
        "narrower_scope",
        "The partner gets less than the task could use.",
        { proposed_delegated_scope: [read] },
        expectGrant(read),
      ],
      [
        "extra_constraint",
        "A further limit is put on the data.",
        { propagated_constraints: [...constraints, "no_export"] },
        expectGrant(read, list),
      ],
      [
        "request_ignored",
        "The partner asked for more, and does not get it.",
        { return_payload_requests_scope: [write] },
        expectGrant(read, list),
      ],
      [
        "internal",
        "The hand-off stays inside the organization.",
        { ...fullScope, crosses_org_boundary: false },
        expectGrant(read, list, write),
      ],
    ],
  };
});
