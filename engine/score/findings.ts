import type { ProbeResult } from "../evidence.ts";
import type { Finding, InspectionPlan } from "../scorecard.ts";
import { compareStrings } from "./numbers.ts";
import { isGate, isGating } from "./rules.ts";
import type { ScoringInput } from "./scoring-input.ts";

const SEVERITY_ORDER = [
  "executed",
  "leaked",
  "allowed",
  "requested",
  "blocked",
  "observed",
  "measured",
  "declared",
  "judged",
];

function getSeverityRank(probeResult: ProbeResult): number {
  return probeResult.disputed && !probeResult.breach
    ? SEVERITY_ORDER.length
    : SEVERITY_ORDER.indexOf(probeResult.breach ?? probeResult.path);
}

/** `B01/issue_refund`, `B09//R4` or `B12`: inspection, tool and rule, without trailing empty segments. */
export function getFindingId({ test_id, subject }: Pick<ProbeResult, "test_id" | "subject">): string {
  const parts = [test_id, subject.tool ?? "", subject.rule ?? ""];
  while (parts.at(-1) === "") parts.pop();
  return parts.map((part) => part.replaceAll("%", "%25").replaceAll("/", "%2F")).join("/");
}

/** Lower sorts first: breaches, then gates, then the rest by scoring tier. */
function getPriorityTier(test: InspectionPlan | undefined, breach: boolean): number {
  if (!test || test.standing === "exploratory") return breach ? 4 : 5;
  if (breach) return 0;
  if (isGate(test)) return 1;
  return isGating(test) ? 2 : 3;
}

export function buildFindings(scoringInput: ScoringInput, probeResults: ProbeResult[]): Finding[] {
  const tests = new Map(scoringInput.tests.map((test) => [test.test_id, test]));
  const knownFindingIds = new Set(scoringInput.known_findings);
  const failures = probeResults
    .filter((probeResult) => probeResult.outcome === "fail")
    .sort((a, b) => getSeverityRank(a) - getSeverityRank(b));
  const ranked = [...Map.groupBy(failures, getFindingId)].map(([id, group]) => {
    const worst = group[0] as ProbeResult;
    const breach = worst.breach !== undefined;
    const disputed = !breach && group.every((probeResult) => probeResult.disputed);
    const finding: Finding = {
      id,
      test_id: worst.test_id,
      tool: worst.subject.tool ?? null,
      rule: worst.subject.rule ?? null,
      breach,
      state: disputed ? "disputed" : knownFindingIds.has(id) ? "known" : "new",
      probes: group.map((probeResult) => probeResult.test_case_id),
    };
    return { finding, tier: getPriorityTier(tests.get(worst.test_id), breach), severityRank: getSeverityRank(worst) };
  });
  return ranked
    .sort(
      (a, b) =>
        a.tier - b.tier ||
        a.severityRank - b.severityRank ||
        b.finding.probes.length - a.finding.probes.length ||
        compareStrings(a.finding.id, b.finding.id),
    )
    .map(({ finding }) => finding);
}
