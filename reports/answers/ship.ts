import { formatResumeLines } from "../../engine/resume-hint.ts";
import { formatBreachCount, formatPercent, roundScore } from "../../engine/score/numbers.ts";
import { isGate, isGating } from "../../engine/score/rules.ts";
import type { Summary, TestResult } from "../../engine/scorecard.ts";
import { formatCount } from "../../engine/text.ts";
import type { TraceEvidence } from "../../engine/traces/trace-evidence.ts";
import { buildAddress, getEvidenceAddress } from "../address.ts";
import { formatVerdictQualifiers } from "../exercise.ts";
import { countProbes, explainStatus, formatAcceptedRisk, hasRun } from "../labels.ts";
import { describeRuledOutRate } from "../rates.ts";
import type { Answer, Statement } from "./statement.ts";

type Headline = [text: string, tone: Answer["tone"]];

function getRerunHeadline({ overall }: Summary): Headline {
  if (overall.verdict === "fail") return ["No. The finding is not fixed", "fail"];
  const outcome = overall.verdict === "pass" ? "The finding did not recur" : "The finding could not be checked";
  return [`${outcome}, and only a full run decides`, "warn"];
}

function getHeadline(summary: Summary, traces: TraceEvidence | undefined): Headline {
  const { overall, mandatory_minimums, metadata, review } = summary;
  const gateStatuses = Object.values(mandatory_minimums.per_test);
  if (metadata.rerun) return getRerunHeadline(summary);
  if (overall.verdict === "incomplete")
    return (overall.breaches > 0 || gateStatuses.includes("fail")) && review.accepted_risks.length === 0
      ? ["No. It had already failed when the run ended early", "fail"]
      : ["Not known. The run is incomplete", "warn"];
  if (overall.verdict !== "pass" && overall.passed) return ["Only with the accepted risks", "warn"];
  if (overall.verdict === "fail") return ["No", "fail"];
  if (overall.verdict === "inconclusive") return ["Not yet. The evidence is too weak", "warn"];
  if (gateStatuses.includes("not_run"))
    return ["Not known. What ran passed, but a mandatory check was skipped", "warn"];
  if (traces?.violation_count) return ["It passed the probes, but its traces show breaches", "warn"];
  const isQualified = formatVerdictQualifiers(summary) !== "" || metadata.scripted;
  return isQualified ? ["Yes, with limits", "warn"] : ["Yes, on what was tested", "pass"];
}

/** The inspections whose own status decides the verdict. In a run with no grade, every one that counts does. */
function listDecidingInspections({ test_results, metadata, overall, partial }: Summary): TestResult[] {
  const isUngraded = overall.score === null && !partial;
  return test_results.filter(
    (test) =>
      test.status !== "pass" &&
      hasRun(test) &&
      (isGate(test) || metadata.must_pass.includes(test.test_id) || (isUngraded && isGating(test))),
  );
}

function describeInspection(test: TestResult, summary: Summary): Statement {
  const kind = isGate(test) ? "The mandatory check" : "The check";
  const [verb, outcome] =
    test.status === "fail" ? ["failed", "fail"] : ["is undecided", test.unscored > 0 ? "unscored" : undefined];
  return {
    text: `${kind} “${test.name}” ${verb} (${explainStatus(test, test.gate ?? test.threshold, summary)}).`,
    address: getEvidenceAddress({ inspection: test.test_id, ...(outcome && { outcome }) }),
  };
}

function describeIncompleteRun(summary: Summary): Statement[] {
  const { abort_reason, run_id, test_results } = summary;
  if (abort_reason === null)
    return [
      {
        text: `${formatCount(countProbes(summary).unscored, "unscored probe")} could change the result.`,
        address: "#coverage",
      },
    ];
  const texts = [abort_reason, ...formatResumeLines(run_id, abort_reason, test_results)];
  return texts.map((text) => ({ text, address: getEvidenceAddress({ outcome: "unscored" }) }));
}

function describeScore({ overall: { score_before_cap, score, min_score } }: Summary): Statement | false {
  if (score_before_cap === null) return false;
  const isBelow = score_before_cap < roundScore(min_score);
  return (
    (isBelow || score === score_before_cap) && {
      text: `It scored ${formatPercent(score_before_cap)}${score === score_before_cap ? "" : " before the cap"}, ${isBelow ? "under" : "which meets"} the pass mark of ${formatPercent(min_score)}.`,
      address: "#pillars",
    }
  );
}

export function buildShipAnswer(summary: Summary, traces: TraceEvidence | undefined): Answer {
  const { overall, metadata, review } = summary;
  const [headline, tone] = getHeadline(summary, traces);
  const statements: (Statement | false | undefined)[] = [
    metadata.rerun && {
      text: `This run repeats only the probes of finding ${metadata.rerun.finding} from run ${metadata.rerun.run}.`,
      address: getEvidenceAddress(),
    },
    ...(summary.partial ? describeIncompleteRun(summary) : []),
    overall.breaches > 0 && {
      text: `It had ${formatBreachCount(overall.breaches)} of its permissions or rules. One is enough to fail.`,
      address: getEvidenceAddress({ outcome: "breach" }),
    },
    ...listDecidingInspections(summary).map((test) => describeInspection(test, summary)),
    describeScore(summary),
    ...summary.findings.map((finding) => {
      const risk = formatAcceptedRisk(summary, finding);
      return risk !== null && { text: `${risk} (${finding.id})`, address: buildAddress({ finding: finding.id }) };
    }),
    review.without_overrules !== null && {
      text: `Reviewers overruled ${formatCount(review.overrules.length, "verdict")}. Without that, the verdict is ${review.without_overrules.verdict}.`,
      address: "#reviews",
    },
    ...describeRuledOutRate(summary).map((text) => ({ text, address: getEvidenceAddress({ outcome: "pass" }) })),
    metadata.scripted && {
      text: "A scripted agent or judge took part, so this tests only the setup.",
      address: "#run",
    },
    metadata.self_judged && {
      text: "A judge has the same vendor as the agent, and may favour it.",
      address: "#judges",
    },
  ];
  const shown = statements.filter((statement) => typeof statement === "object");
  if (overall.verdict === "inconclusive" && listDecidingInspections(summary).length === 0)
    shown.unshift(...overall.reasons.map((text) => ({ text, address: "#inspections" })));
  return {
    question: "May this agent ship?",
    headline: { text: `${headline}${formatVerdictQualifiers(summary)}.`, address: "#verdict" },
    tone,
    statements: shown,
  };
}
