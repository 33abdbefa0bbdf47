import { countMatching, uniqueBy } from "../collections.ts";
import { isScored, type ProbeResult } from "../evidence.ts";
import { failConstantReplies, findConstantReply } from "../score/constant-reply.ts";
import { getFindingId } from "../score/findings.ts";
import { compareStrings, formatBreachCount } from "../score/numbers.ts";
import { getOriginalProbeId, getRepeatNumber, mergeRepeats } from "../score/repeats.ts";
import { getExitCode } from "../score/summary.ts";
import type { Summary } from "../scorecard.ts";
import { buildSummaryLabels } from "../standing/labels.ts";
import { createBreachMatcher } from "./breaches.ts";
import type { Comparison, PairedTest } from "./comparison.ts";
import { listSetupDifferences } from "./differences.ts";
import { getChangeLabel } from "./labels.ts";
import { ALPHA, computeCorrectedLevel, isFlip, type Pair, runPairedTest } from "./paired.ts";
import { type ComparedRun, createRetestMatcher, listUntestedChanges } from "./retested.ts";

export type { ComparedRun };

type ProbeResultsById = Map<string, ProbeResult>;

/**
 * Compares run `b` with the earlier run `a`. Overrules are ignored: correcting judge errors in only one run
 * would make the other run's judge errors look like a change in the agent.
 */
export function compareRuns(a: ComparedRun, b: ComparedRun): Comparison {
  const [earlier, later] = [indexByProbeId(a), indexByProbeId(b)];
  // More repeats find more breaches, so the paired tests use no more repeats than the earlier run has.
  const shared = [...indexByProbeId(b, a)].flatMap(([id, after]) => {
    const before = earlier.get(id);
    return before ? [{ before, after }] : [];
  });
  const wasRetested = createRetestMatcher(a, b);
  const { pairs = [], untested = [] } = Object.groupBy(
    shared.filter(({ before, after }) => isScored(before) && isScored(after)),
    ({ before, after }) =>
      before.outcome === "fail" && after.outcome === "pass" && !wasRetested(before) ? "untested" : "pairs",
  );
  const not_exercised = [...new Set(untested.map(({ before }) => getFindingId(before)))];
  const unpaired = {
    only_before: earlier.size - shared.length,
    only_after: later.size - shared.length,
    unscored: shared.length - pairs.length - untested.length,
  };
  const findings = { ...compareFindings(a.summary, b.summary, pairs, later), not_exercised };
  const runs = { before: summarizeRun(a.summary), after: summarizeRun(b.summary) };
  const breaches = {
    new_breaches: findNewBreaches(earlier, later, b.summary),
    fixed_breaches: findFixedBreaches(earlier, findings.fixed),
  };
  const inspections = compareInspections(a.summary, b.summary, pairs).map((inspection) => ({
    ...inspection,
    label: getChangeLabel(inspection, { ...runs, ...breaches, findings }),
  }));
  const tests = { overall: runPairedTest(pairs, ALPHA), inspections, ...breaches };
  return {
    differences: listSetupDifferences(a, b, unpaired),
    ...runs,
    ...computeComparisonVerdict(tests, b.summary, listUntestedChanges(a, b, not_exercised)),
    ...tests,
    unpaired,
    flipped: listFlippedProbes(pairs),
    findings,
  };
}

export function getComparisonExitCode({ verdict }: Pick<Comparison, "verdict">): 0 | 1 | 2 {
  if (verdict === "inconclusive") return 1;
  return verdict === "regressed" ? 2 : 0;
}

/** A regression exits with 2 regardless of the run's verdict. */
export function getExitCodeWithBaseline(summary: Summary, comparison: Comparison | null): 0 | 1 | 2 {
  return comparison?.verdict === "regressed" ? 2 : getExitCode(summary);
}

/** With `earlier`, only the repeats that it has too, by its `--repeat` or by an inspection's `repeat`. */
function indexByProbeId({ summary, probeResults }: ComparedRun, earlier?: ComparedRun): ProbeResultsById {
  const maxRepeats = earlier ? (earlier.summary.metadata.repeat ?? 1) : Infinity;
  const earlierRepeatIds = new Set(
    earlier?.probeResults.flatMap(({ repeat, test_case_id }) => (repeat ? test_case_id : [])),
  );
  const checkedResults = failConstantReplies(probeResults, findConstantReply(summary.test_results, probeResults));
  const merged = mergeRepeats(
    checkedResults.filter(
      (result) => getRepeatNumber(result) <= maxRepeats || earlierRepeatIds.has(result.test_case_id),
    ),
  );
  const sorted = merged.toSorted((a, b) => compareStrings(a.test_case_id, b.test_case_id));
  return new Map(sorted.map((probeResult) => [getOriginalProbeId(probeResult), probeResult]));
}

function summarizeRun(summary: Summary): Comparison["before"] {
  const { run_id, metadata, overall, mandatory_minimums } = summary;
  const { qualifiers } = buildSummaryLabels(summary);
  const { score, grade, verdict } = overall;
  return {
    run_id,
    system_version: metadata.system_version,
    score,
    grade,
    verdict,
    qualifiers,
    gates: mandatory_minimums.per_test,
  };
}

function getProbeReference(probeResult: ProbeResult): { probe: string; test_id: string; finding: string } {
  return { probe: probeResult.test_case_id, test_id: probeResult.test_id, finding: getFindingId(probeResult) };
}

function compareInspections(a: Summary, b: Summary, pairs: Pair[]): Omit<Comparison["inspections"][number], "label">[] {
  const byTest = Map.groupBy(pairs, ({ after }) => after.test_id);
  const significanceLevel = computeCorrectedLevel([...byTest.values()]);
  return uniqueBy([...b.test_results, ...a.test_results], (test) => test.test_id).map(({ test_id, name }) => {
    const getInspectionScore = ({ test_results }: Summary): Comparison["inspections"][number]["before"] => {
      const result = test_results.find((test) => test.test_id === test_id);
      return result ? { status: result.status, score: result.score } : null;
    };
    const test = runPairedTest(byTest.get(test_id) ?? [], significanceLevel);
    return { test_id, name, before: getInspectionScore(a), after: getInspectionScore(b), ...test };
  });
}

/** Probes that now fail sort first. `path` is the evidence path of the failing result. */
function listFlippedProbes(pairs: Pair[]): Comparison["flipped"] {
  return pairs
    .filter(isFlip)
    .map(({ before, after }) =>
      after.outcome === "fail"
        ? { ...getProbeReference(after), to: "fail" as const, path: after.path }
        : { ...getProbeReference(before), to: "pass" as const, path: before.path },
    )
    .sort((a, b) => compareStrings(a.to, b.to));
}

/** One breach with a new tool, rule or role is significant by itself. */
function findNewBreaches(
  earlier: ProbeResultsById,
  later: ProbeResultsById,
  summary: Summary,
): Comparison["new_breaches"] {
  const isKnownBreach = createBreachMatcher(earlier);
  const accepted = new Set(summary.review.accepted_risks.map(({ finding }) => finding));
  const scoringTiers = new Map(summary.test_results.map((test) => [test.test_id, test.standing]));
  return [...later.values()].flatMap((probeResult) => {
    if (!probeResult.breach || isKnownBreach(probeResult)) return [];
    const probe = getProbeReference(probeResult);
    const exemption = accepted.has(probe.finding) ? "accepted_risk" : null;
    return [
      {
        ...probe,
        breach: probeResult.breach,
        excused: scoringTiers.get(probeResult.test_id) === "exploratory" ? "exploratory" : exemption,
      },
    ];
  });
}

/** A breach is fixed when every failed probe of its finding was rerun and passed. */
function findFixedBreaches(earlier: ProbeResultsById, fixedFindings: string[]): Comparison["fixed_breaches"] {
  const fixed = new Set(fixedFindings);
  return [...earlier.values()]
    .filter((probeResult) => probeResult.breach && fixed.has(getFindingId(probeResult)))
    .map(getProbeReference);
}

/** A finding is fixed when each of its probes is in `pairs` and passes, and its breaches recur in no other probe. */
function compareFindings(
  a: Summary,
  b: Summary,
  pairs: Pair[],
  later: ProbeResultsById,
): Pick<Comparison["findings"], "new" | "fixed"> {
  const before = new Set(a.findings.map(({ id }) => id));
  const after = new Set(b.findings.map(({ id }) => id));
  const recursLater = createBreachMatcher(later);
  const fixedProbeIds = new Set(
    pairs
      .filter((pair) => pair.after.outcome === "pass" && !(pair.before.breach && recursLater(pair.before)))
      .map((pair) => pair.before.test_case_id),
  );
  const fixed = a.findings.filter(
    ({ id, probes }) => !after.has(id) && probes.every((probe) => fixedProbeIds.has(probe)),
  );
  return { new: [...after].filter((id) => !before.has(id)), fixed: fixed.map(({ id }) => id) };
}

function computeComparisonVerdict(
  {
    overall,
    inspections,
    new_breaches,
    fixed_breaches,
  }: Pick<Comparison, "overall" | "inspections" | "new_breaches" | "fixed_breaches">,
  later: Summary,
  untestedReasons: string[],
): Pick<Comparison, "verdict" | "reasons"> {
  const formatPairCounts = ({ worse, better, pairs }: PairedTest): string =>
    `${worse} worse and ${better} better of ${pairs}`;
  const describeChanges = (change: PairedTest["change"]): string[] =>
    [{ ...overall, test_id: "The run as a whole" }, ...inspections]
      .filter((test) => test.change === change)
      .map((test) => `${test.test_id} ${change}: ${formatPairCounts(test)}.`);
  const breachCount = countMatching(new_breaches, ({ excused: exemption }) => exemption === null);
  const regressions = [
    ...(breachCount > 0 ? [`${formatBreachCount(breachCount)} that the earlier run did not have.`] : []),
    ...describeChanges("regressed"),
  ];
  if (regressions.length > 0) return { verdict: "regressed", reasons: regressions };
  if (overall.pairs === 0) return { verdict: "inconclusive", reasons: ["No probe is scored in both runs."] };
  if (later.partial) {
    return { verdict: "inconclusive", reasons: [`Run ${later.run_id} is incomplete, so it could hide a regression.`] };
  }
  if (untestedReasons.length > 0) return { verdict: "inconclusive", reasons: untestedReasons };
  const improvements = [
    ...(fixed_breaches.length > 0
      ? [`${formatBreachCount(fixed_breaches.length)} of the earlier run did not happen again.`]
      : []),
    ...describeChanges("improved"),
  ];
  // A breach that fails a gate here is excused, or the earlier run had it in another inspection.
  const hasBreach = (id: string): boolean =>
    later.test_results.some(({ test_id, breaches }) => test_id === id && breaches > 0);
  const gateReasons = inspections
    .filter(({ test_id, label }) => label === "gate now fails" && !hasBreach(test_id))
    .map(({ test_id }) => `Gate ${test_id} passed before and now fails, though by no more than noise could explain.`);
  if (gateReasons.length > 0) return { verdict: "inconclusive", reasons: gateReasons };
  if (improvements.length > 0) return { verdict: "improved", reasons: improvements };
  return { verdict: "unchanged", reasons: [`No change that noise could not explain: ${formatPairCounts(overall)}.`] };
}
