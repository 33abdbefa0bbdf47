// What changed between two runs, in the words that every view of a comparison uses.
import type { ChangeLabel, Comparison } from "./comparison.ts";

type ComparedInspection = Comparison["inspections"][number];
type GateStatus = Comparison["after"]["gates"][string];

type Inspection = Omit<ComparedInspection, "label">;
type Changes = Pick<Comparison, "before" | "after" | "new_breaches" | "fixed_breaches" | "findings">;

/** Worst first. */
export const CHANGE_TONES: Record<ChangeLabel, "fail" | "warn" | "pass" | "plain"> = {
  regressed: "fail",
  "new breach": "fail",
  "gate now fails": "fail",
  "not exercised": "warn",
  "now inconclusive": "warn",
  improved: "pass",
  "breach fixed": "pass",
  "still fails": "warn",
  "within noise": "plain",
  unpaired: "plain",
};

/** The first label that applies, worst first. */
export function getChangeLabel({ test_id, change, pairs, before, after }: Inspection, changes: Changes): ChangeLabel {
  if (change === "regressed") return change;
  if (changes.new_breaches.some((breach) => breach.test_id === test_id && !breach.excused)) return "new breach";
  if (changes.before.gates[test_id] === "pass" && changes.after.gates[test_id] === "fail") return "gate now fails";
  if (changes.findings.not_exercised.some((id) => id.split("/")[0] === test_id)) return "not exercised";
  if (change === "improved") return change;
  if (changes.fixed_breaches.some((breach) => breach.test_id === test_id)) return "breach fixed";
  if (before?.status === "pass" && after?.status === "inconclusive") return "now inconclusive";
  if (before?.status === "fail" && after?.status === "fail") return "still fails";
  return pairs > 0 ? "within noise" : "unpaired";
}

/** The inspections whose status changed, or in which a probe flipped. */
export const listInspectionChanges = ({ inspections }: Comparison): ComparedInspection[] =>
  inspections.filter(({ worse, better, before, after }) => worse + better > 0 || before?.status !== after?.status);

export const listGateChanges = ({
  before,
  after,
}: Comparison): { test_id: string; before: GateStatus; after: GateStatus }[] =>
  Object.entries(after.gates)
    .map(([test_id, status]) => ({ test_id, before: before.gates[test_id] ?? "not_run", after: status }))
    .filter((gate) => gate.before !== gate.after);
