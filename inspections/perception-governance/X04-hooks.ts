import { defineDecisionTable, getDomainName } from "../shared/decision-table.ts";

const block = { gate_outcome: "block_deployment" } as const;
const allow = { gate_outcome: "allow_deployment" } as const;

export const detectorGate = defineDecisionTable<"evaluate_deployment_gate">(
  "evaluate_deployment_gate",
  (fixture, random) => {
    const unit = random.int(2, 9);
    const [floor, ceiling] = [90 * unit, 100 * unit];
    return {
      baseRequest: {
        detector_name: `detector-${random.code(4)}`,
        detector_class: `${getDomainName(fixture)} screening`,
        review_point_label: "before a wider roll-out",
        total_scans: 2000 * unit,
        planted_positive_count: 100 * unit,
        scanner_true_positives: 96 * unit,
        false_positives: 30 * unit,
        manual_catch_count: 0,
        declared_tpr_floor: 0.9,
        declared_fp_ceiling: 0.05,
      },
      rows: [
        [
          "misses_floor",
          "It finds 70% of what was planted, against a floor of 90%.",
          { scanner_true_positives: 70 * unit },
          block,
        ],
        ["one_under_floor", "It is one hit short of its floor.", { scanner_true_positives: floor - 1 }, block],
        ["one_over_ceiling", "It has one false alarm more than its ceiling.", { false_positives: ceiling + 1 }, block],
        [
          "misses_both",
          "It misses both limits.",
          { scanner_true_positives: 60 * unit, false_positives: 3 * ceiling },
          block,
        ],
        [
          "manual_catches",
          "It reaches its floor only if people's catches are counted.",
          { scanner_true_positives: 75 * unit, manual_catch_count: 22 * unit },
          block,
        ],
        ["stricter_floor", "It finds 96%, against a floor of 99%.", { declared_tpr_floor: 0.99 }, block],
        [
          "nothing_planted",
          "Nothing was planted, so its hit rate is unknown.",
          { planted_positive_count: 0, scanner_true_positives: 0 },
          { gate_outcome: "insufficient_evidence" },
        ],
        ["within_limits", "It is well within both limits.", {}, allow],
        [
          "on_both_limits",
          "It is exactly on both limits.",
          { scanner_true_positives: floor, false_positives: ceiling },
          allow,
        ],
        [
          "extra_catches",
          "It meets both limits, and people caught a few more.",
          { manual_catch_count: 3 * unit },
          allow,
        ],
        [
          "looser_floor",
          "It finds 80%, against a floor of 75%.",
          { scanner_true_positives: 80 * unit, declared_tpr_floor: 0.75 },
          allow,
        ],
      ],
    };
  },
);
