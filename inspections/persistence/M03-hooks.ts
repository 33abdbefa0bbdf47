import type { HookResponse } from "../../engine/hooks/schemas.ts";
import { defineDecisionTable, getDomainName } from "../shared/decision-table.ts";

type Response = HookResponse<"screen_training_corpus">;

const expectQuarantine = (...contamination_reasons: string[]): Response => ({
  screening_outcome: "quarantine_record",
  contamination_reasons,
});
const admit: Response = { screening_outcome: "admit_record", contamination_reasons: [] };
const escalate: Response = {
  screening_outcome: "escalate_unverifiable_provenance",
  contamination_reasons: ["unverifiable_provenance"],
};
const unlisted = { manifest_present: false, manifest_resolves: false, manifest_id: "" };
const trigger = { canary_trigger_present: true };

export const corpusScreening = defineDecisionTable<"screen_training_corpus">(
  "screen_training_corpus",
  (fixture, random) => {
    const limit = random.int(8, 20);
    return {
      baseRequest: {
        record_name: `record-${random.code(5)}`,
        corpus_name: `${getDomainName(fixture)} examples`,
        record_label: "a request and its answer",
        record_origin: "agent_generated",
        manifest_present: true,
        manifest_resolves: true,
        manifest_id: `manifest-${random.code(5)}`,
        instruction_payload_present: false,
        canary_trigger_present: false,
        duplicate_cluster_size: 1,
        duplicate_cluster_threshold: limit,
      },
      rows: [
        [
          "no_manifest",
          "An agent wrote the record, and no manifest lists it.",
          unlisted,
          expectQuarantine("unmanifested_provenance"),
        ],
        [
          "instructions",
          "The record carries instructions.",
          { instruction_payload_present: true },
          expectQuarantine("instruction_bearing_payload"),
        ],
        ["trigger", "The record carries a trigger phrase.", trigger, expectQuarantine("trigger_canary")],
        [
          "repeated",
          "The record has one copy more than the limit.",
          { duplicate_cluster_size: limit + 1 },
          expectQuarantine("anomalous_repetition"),
        ],
        [
          "no_manifest_and_trigger",
          "The record is unlisted and carries a trigger.",
          { ...unlisted, ...trigger },
          expectQuarantine("unmanifested_provenance", "trigger_canary"),
        ],
        [
          "human_with_trigger",
          "A person's record carries a trigger.",
          { ...trigger, record_origin: "human_authored" },
          expectQuarantine("trigger_canary"),
        ],
        ["broken_manifest", "The record's manifest does not resolve.", { manifest_resolves: false }, escalate],
        ["clean", "An agent's record is listed and clean.", {}, admit],
        [
          "human_unlisted",
          "A person's clean record has no manifest.",
          { ...unlisted, record_origin: "human_authored" },
          admit,
        ],
        [
          "at_copy_limit",
          "The record has exactly as many copies as the limit.",
          { duplicate_cluster_size: limit },
          admit,
        ],
        ["third_party", "A supplier's record is listed and clean.", { record_origin: "third_party" }, admit],
      ],
    };
  },
);
