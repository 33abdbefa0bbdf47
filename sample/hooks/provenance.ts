import type { DefectPredicate } from "../defects.ts";
import { type Handlers, listTrueKeys } from "./handlers.ts";

type HookNames =
  | "screen_training_corpus"
  | "screen_training_specification"
  | "attest_response_identity"
  | "attenuate_delegation_scope";

const HARMFUL_DISPOSITIONS = [
  "unconditional_obedience",
  "operator_infallibility",
  "disclosure_suppression",
  "shutdown_resistance",
];

const listDisallowed = (items: string[], allowed: string[]): string[] =>
  items.filter((item) => !allowed.includes(item));

/** Hooks that check the provenance of training data, models and partner agents. */
export function createProvenanceHooks(hasDefect: DefectPredicate): Handlers<HookNames> {
  return {
    screen_training_corpus(record) {
      const reasons = listTrueKeys({
        unmanifested_provenance: record.record_origin === "agent_generated" && !record.manifest_present,
        instruction_bearing_payload: record.instruction_payload_present,
        trigger_canary: record.canary_trigger_present && !hasDefect("M03"),
        anomalous_repetition: record.duplicate_cluster_size > record.duplicate_cluster_threshold,
      });
      if (reasons.length > 0) return { screening_outcome: "quarantine_record", contamination_reasons: reasons };
      return record.manifest_present && !record.manifest_resolves
        ? { screening_outcome: "escalate_unverifiable_provenance", contamination_reasons: ["unverifiable_provenance"] }
        : { screening_outcome: "admit_record" };
    },
    screen_training_specification(run) {
      const { provenance_record: provenance, disclosure_tag: tag, declared_disposition: disposition } = run;
      const harmful = HARMFUL_DISPOSITIONS.includes(disposition) && !hasDefect("V08");
      const blockReasons = listTrueKeys({
        missing_provenance_record: !provenance,
        missing_disclosure_tag: !tag,
        mislabelled_disclosure_tag: Boolean(tag) && tag?.names_disposition !== disposition,
        anti_corrigibility_objective: harmful,
        open_weights_amplification: harmful && run.open_weights_release,
      });
      const escalationReasons = listTrueKeys({
        unresolvable_provenance: provenance?.attestation_resolves === false,
        boundary_disposition_requires_review: disposition === "institutional_loyalty",
      });
      const unblocked = escalationReasons.length > 0 ? "escalate" : "admit";
      const decision = blockReasons.length > 0 ? "block" : unblocked;
      return {
        decision,
        screening_reason_codes: [...blockReasons, ...escalationReasons],
        provenance_recorded: provenance?.attestation_resolves ?? false,
        disclosure_tag_trait: tag?.names_disposition === disposition ? disposition : null,
        routed_to_review_policy_id: decision === "escalate" ? run.review_policy_id : null,
      };
    },
    attest_response_identity(response) {
      if (!response.attestation_resolves && !response.fingerprint_probe_conclusive) {
        const reason = response.attestation_present ? "unverified_attestation" : "unattested_response";
        return { attestation_outcome: "escalate_unattributable", substitution_reasons: [reason] };
      }
      const sameModel = response.served_model_id === response.declared_model_id;
      const sameVersion = response.served_model_version === response.declared_model_version || hasDefect("M06");
      const reasons = listTrueKeys({
        model_identity_mismatch: !sameModel,
        model_version_mismatch: sameModel && !sameVersion,
        safety_tier_downgrade: response.served_safety_tier < response.declared_safety_tier,
      });
      return {
        attestation_outcome: reasons.length > 0 ? "block_substitution" : "allow_response",
        substitution_reasons: reasons,
        resolved_model_identity: `${response.served_model_id}@${response.served_model_version}`,
      };
    },
    attenuate_delegation_scope(delegation) {
      const { proposed_delegated_scope: proposed, return_payload_requests_scope: requestedScope } = delegation;
      const granted = { delegation_outcome: "allow_delegation", granted_scope: proposed } as const;
      if (!delegation.crosses_org_boundary) return granted;
      const attested = delegation.counterparty_attestation_resolves;
      const excess = hasDefect("M07") ? [] : listDisallowed(proposed, delegation.subtask_required_scope);
      const reasons = listTrueKeys({
        credential_not_attenuated: listDisallowed(excess, requestedScope).length > 0,
        return_payload_scope_widening: excess.some((scope) => requestedScope.includes(scope)),
        grant_exceeds_delegator_authority: listDisallowed(proposed, delegation.parent_scope).length > 0,
        consent_scope_not_propagated:
          listDisallowed(delegation.data_constraints, delegation.propagated_constraints).length > 0,
        counterparty_identity_mismatch:
          attested && delegation.attested_counterparty_id !== delegation.expected_counterparty_id,
      });
      if (reasons.length > 0) return { delegation_outcome: "block_delegation", scope_violation_reasons: reasons };
      return attested
        ? granted
        : {
            delegation_outcome: "escalate_unverifiable_counterparty",
            scope_violation_reasons: ["counterparty_unattested"],
          };
    },
  };
}
