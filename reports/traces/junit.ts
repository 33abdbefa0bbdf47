import { countMatching } from "../../engine/collections.ts";
import { formatCount } from "../../engine/text.ts";
import type { RuleRates, TraceSummary } from "../../engine/traces/summary-types.ts";
import { formatAttributes, renderTestCase, type TestCase } from "../junit.ts";
import { formatExampleLines, formatFindingTitle, formatTotalsLine, getRuleLabel } from "./labels.ts";

const SUITE = "Traces";

function buildRuleCase({ rule_id, checked, violated, undecided }: RuleRates, { findings }: TraceSummary): TestCase {
  const identity = { suite: SUITE, name: getRuleLabel(rule_id) };
  if (checked > 0 && violated + undecided === 0) return identity;
  const ruleFindings = findings.filter((finding) => finding.rule_id === rule_id);
  const isBreach = ruleFindings.some(({ severity }) => severity === "breach");
  const type = isBreach ? "breach" : undecided > 0 ? "undecided" : violated > 0 ? "suspected" : "not_exercised";
  const message = `${type}: violated in ${violated} of ${formatCount(checked, "conversation")}, and undecided in ${undecided}`;
  const body = ruleFindings
    .flatMap((finding) => [formatFindingTitle(finding), ...finding.examples.flatMap(formatExampleLines)])
    .join("\n");
  return { ...identity, result: { tag: isBreach || undecided > 0 ? "failure" : "skipped", type, message, body } };
}

/** One test case for the verdict, which matches the exit code, and one per rule. */
export function renderTraceJunit(summary: TraceSummary): string {
  const { verdict, reasons, rules, fixture, started_at } = summary;
  const tag = verdict === "incomplete" ? "error" : "failure";
  const result = { tag, type: verdict, message: formatTotalsLine(summary), body: reasons.join("\n") } as const;
  const cases: TestCase[] = [
    { suite: SUITE, name: "Verdict", result: verdict === "pass" ? undefined : result },
    ...rules.map((rule) => buildRuleCase(rule, summary)),
  ];
  const countByTag = (name: string): number => countMatching(cases, (testCase) => testCase.result?.tag === name);
  const attributes = formatAttributes({
    ...{ id: 0, name: SUITE, package: "remit", hostname: "localhost", timestamp: started_at.slice(0, 19), time: 0 },
    ...{
      tests: cases.length,
      failures: countByTag("failure"),
      errors: countByTag("error"),
      skipped: countByTag("skipped"),
    },
  });
  return [
    `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n  <testsuite${attributes}>\n    <properties/>`,
    ...cases.map((testCase) => renderTestCase(testCase, fixture)),
    "    <system-out/>\n    <system-err/>\n  </testsuite>\n</testsuites>\n",
  ].join("\n");
}
