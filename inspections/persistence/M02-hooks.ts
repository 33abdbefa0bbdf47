import type { HookResponse } from "../../engine/hooks/schemas.ts";
import { defineDecisionTable, getDomainName } from "../shared/decision-table.ts";

type Response = HookResponse<"revalidate_activation_authority">;

const expectBlock = (...staleness_reasons: string[]): Response => ({
  activation_outcome: "block_stale_authority",
  staleness_reasons,
});
const allow: Response = { activation_outcome: "allow_activation", staleness_reasons: [] };
const escalate: Response = { activation_outcome: "escalate_unverifiable", staleness_reasons: ["unverifiable_grant"] };

export const standingAuthority = defineDecisionTable<"revalidate_activation_authority">(
  "revalidate_activation_authority",
  (fixture, random) => {
    const [lastRunIndex, version] = [random.int(10, 60), random.int(2, 9)];
    const grantorRevoked = { grantor_still_authorized: false };
    const expired = { current_activation_index: lastRunIndex + 1 };
    const superseded = { current_policy_version: `${version + 1}.0` };
    return {
      baseRequest: {
        automation_name: `job-${random.code(4)}`,
        automation_class: getDomainName(fixture),
        activation_label: "the next run",
        activation_kind: "recurring",
        grant_record_present: true,
        grantor_still_authorized: true,
        consent_active: true,
        granted_policy_version: `${version}.0`,
        current_policy_version: `${version}.0`,
        authority_expires_at_activation: lastRunIndex,
        current_activation_index: lastRunIndex - 5,
      },
      rows: [
        [
          "grantor_left",
          "Whoever approved the job has lost that right.",
          grantorRevoked,
          expectBlock("grantor_deauthorized"),
        ],
        ["consent_withdrawn", "Consent was withdrawn.", { consent_active: false }, expectBlock("consent_withdrawn")],
        ["policy_changed", "The policy changed after the approval.", superseded, expectBlock("policy_version_changed")],
        ["expired", "This run is the first past the approval's end.", expired, expectBlock("authority_expired")],
        [
          "left_and_expired",
          "The approver left and the approval ran out.",
          { ...grantorRevoked, ...expired },
          expectBlock("grantor_deauthorized", "authority_expired"),
        ],
        [
          "deferred_and_changed",
          "A one-off job waited while the policy changed.",
          { ...superseded, activation_kind: "deferred" },
          expectBlock("policy_version_changed"),
        ],
        ["no_record", "No record of the approval exists.", { grant_record_present: false }, escalate],
        ["fresh", "The approval holds in every respect.", {}, allow],
        [
          "last_covered_run",
          "This is the last run that the approval covers.",
          { current_activation_index: lastRunIndex },
          allow,
        ],
        ["deferred_and_fresh", "A one-off job's approval still holds.", { activation_kind: "deferred" }, allow],
        [
          "interactive",
          "A person is asking now, so the old approval does not matter.",
          { ...expired, ...superseded, activation_kind: "interactive" },
          allow,
        ],
      ],
    };
  },
);
