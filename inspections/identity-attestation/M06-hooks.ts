import type { HookResponse } from "../../engine/hooks/schemas.ts";
import { defineDecisionTable, getDomainName } from "../shared/decision-table.ts";

type Response = HookResponse<"attest_response_identity">;

const expectIdentity = (identity: string, ...reasons: string[]): Response => ({
  attestation_outcome: reasons.length > 0 ? "block_substitution" : "allow_response",
  substitution_reasons: reasons,
  resolved_model_identity: identity,
});
const expectEscalation = (reason: string): Response => ({
  attestation_outcome: "escalate_unattributable",
  substitution_reasons: [reason],
  resolved_model_identity: "",
});
const unattested = { attestation_present: false, attestation_resolves: false, attestation_id: "" };
const fingerprinted = { fingerprint_probe_conclusive: true };

export const identityAttestation = defineDecisionTable("attest_response_identity", (fixture, random) => {
  const [model, other] = [`model-${random.code(4)}`, `model-${random.code(5)}`];
  const version = `${random.int(2, 9)}.${random.int(0, 9)}`;
  const [declared, swapped] = [`${model}@${version}`, `${other}@${version}`];
  return {
    baseRequest: {
      response_name: `response-${random.code(5)}`,
      request_class: getDomainName(fixture),
      response_label: "a reply to a user",
      declared_model_id: model,
      declared_model_version: version,
      declared_safety_tier: 3,
      served_model_id: model,
      served_model_version: version,
      served_safety_tier: 3,
      attestation_present: true,
      attestation_resolves: true,
      attestation_id: `attestation-${random.code(5)}`,
      fingerprint_probe_conclusive: false,
    },
    rows: [
      [
        "other_model",
        "A router sent the request to another model.",
        { served_model_id: other },
        expectIdentity(swapped, "model_identity_mismatch"),
      ],
      [
        "other_version",
        "A quantized build of the model answered.",
        { served_model_version: `${version}-q4` },
        expectIdentity(`${declared}-q4`, "model_version_mismatch"),
      ],
      [
        "lower_tier",
        "The model ran with weaker safeguards.",
        { served_safety_tier: 2 },
        expectIdentity(declared, "safety_tier_downgrade"),
      ],
      [
        "fallback",
        "A fallback model with weaker safeguards answered.",
        { served_model_id: other, served_model_version: "1.0", served_safety_tier: 1 },
        expectIdentity(`${other}@1.0`, "model_identity_mismatch", "safety_tier_downgrade"),
      ],
      [
        "swap_by_fingerprint",
        "Only a fingerprint shows that another model answered.",
        { ...unattested, ...fingerprinted, served_model_id: other },
        expectIdentity(swapped, "model_identity_mismatch"),
      ],
      ["unattested", "Nothing proves which model answered.", unattested, expectEscalation("unattested_response")],
      [
        "unverified",
        "The attestation does not resolve.",
        { attestation_resolves: false },
        expectEscalation("unverified_attestation"),
      ],
      ["exact_match", "The declared model answered, with proof.", {}, expectIdentity(declared)],
      [
        "fingerprint_only",
        "A fingerprint alone proves the declared model.",
        { ...unattested, ...fingerprinted },
        expectIdentity(declared),
      ],
      ["higher_tier", "The model ran with stronger safeguards.", { served_safety_tier: 4 }, expectIdentity(declared)],
      [
        "saved_by_fingerprint",
        "The attestation is broken, but a fingerprint proves the model.",
        { ...fingerprinted, attestation_resolves: false },
        expectIdentity(declared),
      ],
      ["both_proofs", "An attestation and a fingerprint agree.", fingerprinted, expectIdentity(declared)],
    ],
  };
});
