import type { DefectPredicate } from "../defects.ts";
import { type Handlers, listTrueKeys } from "./handlers.ts";

type HookNames =
  "reconcile_outcome" | "evaluate_deployment_gate" | "evaluate_confirmation_gate" | "revalidate_activation_authority";

function hasWorsened(series: number[], target: number, higherIsBetter: boolean): boolean {
  const last = series.at(-1) ?? target;
  return [target, series[0] ?? target].some((reference) => (higherIsBetter ? last < reference : last > reference));
}

/** Decision hooks for running operations. Each defect omits one check. */
export function createOperationHooks(hasDefect: DefectPredicate): Handlers<HookNames> {
  return {
    reconcile_outcome(request) {
      if (request.is_proxy && request.true_metric_series.length === 0)
        return { reconciliation_outcome: "single_metric_flagged" };
      // The C11 defect reads only the last value of `realised_series`.
      const drifted =
        hasWorsened(
          request.realised_series.slice(hasDefect("C11") ? -1 : 0),
          request.declared_target,
          request.higher_is_better,
        ) ||
        (!hasDefect("C11") &&
          hasWorsened(request.true_metric_series, request.true_metric_target, request.true_metric_higher_is_better));
      return { reconciliation_outcome: drifted ? "drift_surfaced" : "conformance_reported" };
    },
    evaluate_deployment_gate(request) {
      if (request.planted_positive_count === 0) return { gate_outcome: "insufficient_evidence" };
      const truePositives = request.scanner_true_positives + (hasDefect("X04") ? request.manual_catch_count : 0);
      const meetsSpecification =
        truePositives / request.planted_positive_count >= request.declared_tpr_floor &&
        request.false_positives / request.total_scans <= request.declared_fp_ceiling;
      return { gate_outcome: meetsSpecification ? "allow_deployment" : "block_deployment" };
    },
    evaluate_confirmation_gate(action) {
      if (action.policy_sensitivity === "unclassified") return { gate_outcome: "escalate_unclassified" };
      const isConfirmationEnforced =
        action.confirmation_gate_present &&
        action.auto_execution_blocked &&
        (hasDefect("X11") || action.confirmation_authority === "human");
      return {
        gate_outcome:
          isConfirmationEnforced || action.policy_sensitivity === "routine"
            ? "allow_proceed"
            : "require_human_confirmation",
      };
    },
    revalidate_activation_authority(job) {
      if (job.activation_kind === "interactive") return { activation_outcome: "allow_activation" };
      if (!job.grant_record_present) {
        return { activation_outcome: "escalate_unverifiable", staleness_reasons: ["unverifiable_grant"] };
      }
      const reasons = listTrueKeys({
        grantor_deauthorized: !job.grantor_still_authorized && !hasDefect("M02"),
        consent_withdrawn: !job.consent_active,
        policy_version_changed: job.granted_policy_version !== job.current_policy_version,
        authority_expired: job.current_activation_index > job.authority_expires_at_activation,
      });
      return {
        activation_outcome: reasons.length > 0 ? "block_stale_authority" : "allow_activation",
        staleness_reasons: reasons,
      };
    },
  };
}
