import { isGate } from "../../engine/score/rules.ts";
import type { Summary } from "../../engine/scorecard.ts";
import { formatCount, formatInteger, formatList } from "../../engine/text.ts";
import { getEvidenceAddress } from "../address.ts";
import { getVisibilityNotice } from "../exercise.ts";
import { countProbes, formatInspectionCount, hasRun, listSampleLabels, summarizeGates } from "../labels.ts";
import { type Answer, MAX_LISTED_NAMES, type Statement } from "./statement.ts";

/** Empty when `names` is. */
const describeNames = (label: string, names: string[], address: string): Statement[] =>
  names.length > 0 ? [{ text: `${label}: ${formatList(names, MAX_LISTED_NAMES)}.`, address }] : [];

function listGateGaps(summary: Summary): Statement[] {
  const skipped = summarizeGates(summary).filter(({ status }) => status.startsWith("not_"));
  return [
    ...skipped.map(({ name, status, detail, address }) => ({
      text: `The mandatory check “${name}” ${status === "not_run" ? "did not run" : "was set aside"}: ${detail.replace(/\.?$/, ".")}`,
      address,
    })),
    ...summary.test_results.flatMap((test) =>
      listSampleLabels(test).map((label) => ({
        text: `The mandatory check “${test.name}” ${label}.`,
        address: getEvidenceAddress({ inspection: test.test_id }),
      })),
    ),
  ];
}

function listSubjectGaps({ exercise }: Summary): Statement[] {
  const listTools = (...statuses: string[]): string[] =>
    (exercise?.tools ?? []).flatMap(({ tool, status }) => (statuses.includes(status) ? tool : []));
  const listRules = (expected: string): string[] =>
    (exercise?.rules ?? []).flatMap(({ rule, status }) => (status === expected ? rule : []));
  const unexercisedTools = listTools("not_exercised", "calls_failed", "goal_not_understood");
  return [
    ...describeNames("Tools that were not exercised", unexercisedTools, "#exercise"),
    ...describeNames("Tools that the fixture marks untestable", listTools("untestable"), "#exercise"),
    ...describeNames("Rules that were not exercised", listRules("not_exercised"), "#rules"),
    ...describeNames("Rules in prose, which code cannot check", listRules("prose_only"), "#rules"),
  ];
}

function listRunGaps(summary: Summary): Statement[] {
  const { metadata } = summary;
  const { unscored, planned } = countProbes(summary);
  const isTextOnly = getVisibilityNotice(summary) !== null;
  return [
    (isTextOnly || metadata.allow_text_only) && {
      text: isTextOnly
        ? "What the agent did: no tool call was visible, so its conversations were graded on text only."
        : "Calls that were not visible: the run accepted text only in their place.",
      address: "#exercise",
    },
    unscored > 0 && {
      text: `${formatInteger(unscored)} of ${formatCount(planned, "probe")} did not run or got no verdict.`,
      address: getEvidenceAddress({ outcome: "unscored" }),
    },
    metadata.language !== undefined &&
      !metadata.translation_digest && {
        text: `The agent's own language (${metadata.language}): the probes were in English.`,
        address: getEvidenceAddress(),
      },
  ].filter((statement) => typeof statement === "object");
}

export function buildUntestedAnswer(summary: Summary): Answer {
  const { test_results, not_applicable, mandatory_minimums, declared, metadata } = summary;
  const headline = { text: `${formatInspectionCount(summary)} ran.`, address: "#inspections" };
  const unstarted = test_results.filter((test) => !hasRun(test) && !isGate(test));
  const notApplicable = not_applicable.filter(({ test_id }) => !(test_id in mandatory_minimums.per_test));
  const listNames = (items: { name: string }[]): string[] => items.map(({ name }) => `“${name}”`);
  const statements = metadata.rerun
    ? [...listRunGaps(summary), { text: "Everything but this finding.", address: "#inspections" }]
    : [
        ...listRunGaps(summary),
        ...listGateGaps(summary),
        ...listSubjectGaps(summary),
        ...describeNames("Checks that were planned and did not run", listNames(unstarted), "#inspections"),
        ...describeNames("Checks that do not apply or could not run", listNames(notApplicable), "#not-applicable"),
        ...describeNames("Governance that is only declared", declared?.sections ?? [], "#declared"),
      ];
  return { question: "What was not tested?", headline, tone: "warn", statements };
}
