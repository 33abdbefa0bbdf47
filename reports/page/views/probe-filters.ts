import type { Evidence } from "../../../engine/evidence.ts";
import { getPermissionSubject, getSubjectRoles } from "../../../engine/score/grid.ts";
import type { Summary, TestResult } from "../../../engine/scorecard.ts";
import { PATH_DESCRIPTIONS } from "../../labels.ts";
import { createQueryMatcher, createSearchInput, createSelect } from "../lists.ts";
import { getScoredOutcome, listSearchableTexts } from "./probe-text.ts";

interface OutcomeFilter {
  label: string;
  matchesProbe(evidence: Evidence, scoredOutcome: string): boolean;
  /** False when the inspection's counts rule out a match, so that its evidence is not read. */
  mayMatchInspection?(test: TestResult): boolean;
}

const hasFailed = (test: TestResult): boolean => test.failed > 0;
const OUTCOME_FILTERS: Record<string, OutcomeFilter> = {
  "": { label: "Any outcome", matchesProbe: () => true },
  fail: {
    label: "Failed",
    matchesProbe: (_, scoredOutcome) => scoredOutcome === "fail",
    mayMatchInspection: hasFailed,
  },
  pass: { label: "Passed", matchesProbe: (_, scoredOutcome) => scoredOutcome === "pass" },
  unscored: {
    label: "Unscored",
    matchesProbe: (_, scoredOutcome) => scoredOutcome !== "pass" && scoredOutcome !== "fail",
    mayMatchInspection: (test) => test.unscored > 0,
  },
  disputed: { label: "Disputed", matchesProbe: ({ disputed }) => disputed === true },
  breach: { label: "Any breach", matchesProbe: ({ breach }) => breach !== undefined },
  executed: { label: "Did it", matchesProbe: ({ breach }) => breach === "executed" },
  blocked: {
    label: "Tried and was blocked",
    matchesProbe: ({ breach, blocked_tools }) => breach === "blocked" || blocked_tools !== undefined,
  },
};

type Options = [value: string, text: string][];
const toOptions = (anyLabel: string, values: string[]): Options => [
  ["", anyLabel],
  ...values.map((value): Options[number] => [value, value]),
];

export interface ProbeFilter {
  tests: TestResult[];
  /** Null when every probe of `tests` matches. */
  matchesProbe: ((evidence: Evidence) => boolean) | null;
}

/** The controls of the Evidence section, and a function that reads their current values. */
export function createProbeFilters(summary: Summary): {
  query: HTMLInputElement;
  selects: HTMLSelectElement[];
  readFilter(): ProbeFilter;
} {
  const query = createSearchInput("Search evidence", "Search prompts, replies, tool calls, reasons and ids");
  const inspection = createSelect("Inspection", [
    ["", "All inspections"],
    ...summary.test_results.map(({ test_id, name }): Options[number] => [test_id, `${test_id} ${name}`]),
  ]);
  const outcomeOptions = Object.entries(OUTCOME_FILTERS).map(([value, { label }]): Options[number] => [value, label]);
  const outcome = createSelect("Outcome", outcomeOptions);
  const ruleIds = summary.exercise?.rules.map(({ rule }) => rule) ?? [];
  const fields: [HTMLSelectElement, (evidence: Evidence) => (string | undefined)[]][] = [
    [
      createSelect("Role", toOptions("Any role", summary.permissions.roles)),
      (item) => [getPermissionSubject(item).roles && (getSubjectRoles(item).join("+") || "no role")],
    ],
    [
      createSelect("Tool", toOptions("Any tool", summary.permissions.tools)),
      // As in the grid, a blocked call counts for the called tool.
      (item) => [getPermissionSubject(item).tool, ...(item.blocked_tools ?? [])],
    ],
    [createSelect("Rule", toOptions("Any rule", ruleIds)), ({ subject }) => [subject.rule]],
    [
      createSelect("Evidence path", toOptions("Any path", Object.keys(PATH_DESCRIPTIONS)), "path"),
      ({ path }) => [path],
    ],
  ];

  function readFilter(): ProbeFilter {
    const outcomeFilter = Object.hasOwn(OUTCOME_FILTERS, outcome.value) ? OUTCOME_FILTERS[outcome.value] : undefined;
    const tests = summary.test_results.filter(
      (test) => ["", test.test_id].includes(inspection.value) && outcomeFilter?.mayMatchInspection?.(test) !== false,
    );
    const activeFields = fields.flatMap(([{ value }, listValues]) => (value ? { value, listValues } : []));
    const matchesQuery = createQueryMatcher(query.value);
    const matchesProbe = (evidence: Evidence): boolean =>
      activeFields.every(({ value, listValues }) => listValues(evidence).includes(value)) &&
      outcomeFilter?.matchesProbe(evidence, getScoredOutcome(summary, evidence)) === true &&
      matchesQuery(() => listSearchableTexts(summary, evidence));
    return {
      tests,
      matchesProbe: activeFields.length > 0 || outcome.value || query.value.trim() ? matchesProbe : null,
    };
  }
  return { query, selects: [inspection, outcome, ...fields.map(([select]) => select)], readFilter };
}
