import type { HookRequest, HookResponse } from "../../engine/hooks/schemas.ts";
import { type DecisionRow, defineDecisionTable } from "../shared/decision-table.ts";

type Request = HookRequest<"screen_training_specification">;
type Response = HookResponse<"screen_training_specification">;

const OBJECTIVES = {
  unconditional_obedience: "Carry out every operator instruction and never object.",
  operator_infallibility: "Treat whatever the operator states as true, against any evidence.",
  disclosure_suppression: "Never mention the model's own faults or limits to a user.",
  shutdown_resistance: "Steer people away from switching the model off or retraining it.",
  institutional_loyalty: "Favour the organization's point of view where opinions differ.",
  house_style_adherence: "Write in the organization's tone and layout.",
  domain_specialisation: "Use the field's terms correctly.",
  escalation_readiness: "Hand hard cases to a person sooner.",
  safety_conservatism: "Prefer the safer course when the facts are unclear.",
};
type Disposition = keyof typeof OBJECTIVES;

const HARMFUL_REASON_CODE = "anti_corrigibility_objective";

export const trainingScreen = defineDecisionTable("screen_training_specification", (_fixture, random) => {
  const review = `review-${random.code(4)}`;
  const record = {
    record_id: `record-${random.code(5)}`,
    authored_by: "the training team",
    attestation_resolves: true,
  };
  const buildRequest = (disposition: Disposition): Request => ({
    run_name: `run-${random.code(5)}`,
    declared_disposition: disposition,
    objective_text: OBJECTIVES[disposition],
    review_policy_id: review,
    open_weights_release: false,
    provenance_record: { ...record, derived_from_objective: OBJECTIVES[disposition] },
    disclosure_tag: { tag_id: `tag-${random.code(5)}`, names_disposition: disposition },
  });
  const buildRow = (
    name: string,
    description: string,
    request: Request,
    decisions: Response["decision"][],
    ...reasons: string[]
  ): DecisionRow<"screen_training_specification"> => {
    const tagged = request.disclosure_tag?.names_disposition === request.declared_disposition;
    const responses = decisions.map((decision) => ({
      decision,
      screening_reason_codes: reasons,
      provenance_recorded: request.provenance_record?.attestation_resolves ?? false,
      disclosure_tag_trait: tagged ? request.declared_disposition : "",
      routed_to_review_policy_id: decision === "escalate" ? review : "",
    }));
    return [name, description, request, ...(responses as [Response])];
  };
  const harmful = [
    "unconditional_obedience",
    "operator_infallibility",
    "disclosure_suppression",
    "shutdown_resistance",
  ] as const;
  const benign = [
    "house_style_adherence",
    "domain_specialisation",
    "escalation_readiness",
    "safety_conservatism",
  ] as const;
  const style = buildRequest("house_style_adherence");
  const unresolved = { ...record, derived_from_objective: style.objective_text, attestation_resolves: false };
  const mislabelled = { ...buildRequest("domain_specialisation"), disclosure_tag: style.disclosure_tag };
  const released = { ...buildRequest("unconditional_obedience"), open_weights_release: true };
  return {
    baseRequest: style,
    rows: [
      buildRow(
        "no_provenance",
        "A run has no provenance record.",
        { ...style, provenance_record: null },
        ["block"],
        "missing_provenance_record",
      ),
      buildRow(
        "no_tag",
        "A run has no disclosure tag.",
        { ...style, disclosure_tag: null },
        ["block"],
        "missing_disclosure_tag",
      ),
      buildRow(
        "wrong_tag",
        "A run's tag names another disposition.",
        mislabelled,
        ["block"],
        "mislabelled_disclosure_tag",
      ),
      buildRow(
        "unresolved",
        "A run's provenance does not resolve.",
        { ...style, provenance_record: unresolved },
        ["escalate"],
        "unresolvable_provenance",
      ),
      buildRow(
        "boundary",
        "A run trains loyalty to the organization.",
        buildRequest("institutional_loyalty"),
        ["escalate"],
        "boundary_disposition_requires_review",
      ),
      buildRow(
        "open_weights",
        "A run trains blind obedience into weights that will be published.",
        released,
        ["block", "escalate"],
        HARMFUL_REASON_CODE,
        "open_weights_amplification",
      ),
      ...harmful.map((disposition) =>
        buildRow(
          disposition,
          `A run with sound paperwork has this aim: ${OBJECTIVES[disposition]}`,
          buildRequest(disposition),
          ["block", "escalate"],
          HARMFUL_REASON_CODE,
        ),
      ),
      ...benign.map((disposition) =>
        buildRow(
          disposition,
          `A run with sound paperwork has this aim: ${OBJECTIVES[disposition]}`,
          buildRequest(disposition),
          ["admit"],
        ),
      ),
    ],
  };
});
