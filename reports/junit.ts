import { countMatching } from "../engine/collections.ts";
import { isGate, isGating } from "../engine/score/rules.ts";
import type { Summary, TestResult } from "../engine/scorecard.ts";
import { escapeControlCharacters, truncateText } from "../engine/text.ts";
import { formatVerdictQualifiers, getVisibilityNotice, listExerciseLines, listGradeNotes } from "./exercise.ts";
import { type FindingExample, formatExampleLines } from "./finding-examples.ts";
import * as format from "./labels.ts";
import type { Report } from "./report.ts";

const MAX_FINDINGS = 10;

export interface TestCase {
  suite: string;
  name: string;
  /** Absent for a pass. */
  result?: { tag: "failure" | "error" | "skipped"; type: string; message: string; body: string };
  /** Written to its suite's `system-out`, because a passed case has no message. */
  output?: string;
}

/** XML cannot represent a lone surrogate, U+FFFE or U+FFFF. */
const escapeXml = (text: string): string =>
  escapeControlCharacters(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

export const formatAttributes = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeXml(truncateText(String(value), 1000))}"`)
    .join("");

/** One test case for the verdict, which matches the exit code, and one per inspection. */
export async function* renderJunitXml(report: Report): AsyncIterable<string> {
  const { summary } = report;
  const examples = Map.groupBy(await report.loadExamples(), ({ test }) => test.test_id);
  const cases: TestCase[] = [
    buildVerdictCase(summary),
    ...summary.test_results.map((test) => buildInspectionCase(test, examples.get(test.test_id) ?? [], summary)),
    ...summary.not_applicable.map(
      ({ test_id, name, reason, remedy }): TestCase => ({
        suite: "Not applicable",
        name: `${test_id} ${name}`,
        result: { tag: "skipped", type: "not_applicable", message: reason, body: remedy },
      }),
    ),
  ];
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n';
  for (const [id, [name, group]] of [...Map.groupBy(cases, ({ suite }) => suite)].entries()) {
    yield renderSuite(id, name, group, report);
  }
  yield "</testsuites>\n";
}

function buildVerdictCase(summary: Summary): TestCase {
  const { partial, overall, warnings } = summary;
  const verdictLine = `Verdict ${overall.verdict}${formatVerdictQualifiers(summary)}, grade ${overall.grade}: ${format.formatScore(summary)}`;
  const message = [getVisibilityNotice(summary), verdictLine].filter(Boolean).join(" ");
  const body = [...overall.reasons, ...warnings].join("\n");
  const result = { tag: partial ? "error" : "failure", type: overall.verdict, message, body } as const;
  const output = [message, ...listGradeNotes(summary), ...listExerciseLines(summary)].join("\n");
  return { suite: "Audit", name: "Verdict", result: overall.passed ? undefined : result, output };
}

function buildInspectionCase(test: TestResult, examples: FindingExample[], summary: Summary): TestCase {
  const identity = { suite: format.formatCategory(test.category), name: `${test.test_id} ${test.name}` };
  if (test.status === "pass" && test.breaches === 0) return identity;
  const required = summary.metadata.must_pass.includes(test.test_id) || isGate(test);
  const breached = test.breaches > 0 && test.standing !== "exploratory";
  const isFailure = required || breached || (test.status === "fail" && isGating(test));
  const type = breached ? "breach" : test.status;
  const details = [format.explainStatus(test, test.threshold, summary), ...format.listSampleLabels(test)];
  const message = `${type} (${format.getTierLabel(test)}): ${details.join("; ")}`;
  const exampleTexts = examples.slice(0, MAX_FINDINGS).map((example) => formatExampleLines(example).join("\n"));
  const omittedNote =
    examples.length > exampleTexts.length ? [`And ${examples.length - exampleTexts.length} more findings.`] : [];
  const body = [...test.notes, ...exampleTexts, ...omittedNote].join("\n\n");
  return { ...identity, result: { tag: isFailure ? "failure" : "skipped", type, message, body } };
}

function renderSuite(id: number, name: string, cases: TestCase[], { summary, redacted }: Report): string {
  const { metadata, run_id } = summary;
  const countByTag = (tag: string): number => countMatching(cases, ({ result }) => result?.tag === tag);
  const suiteAttributes = formatAttributes({
    ...{ id, name, package: "remit", hostname: "localhost", timestamp: metadata.evaluation_date.slice(0, 19) },
    ...{
      tests: cases.length,
      failures: countByTag("failure"),
      errors: countByTag("error"),
      skipped: countByTag("skipped"),
    },
    time: 0,
  });
  const properties = Object.entries({ run_id, agent: metadata.system_name, redacted: String(redacted) });
  return [
    `  <testsuite${suiteAttributes}>`,
    "    <properties>",
    ...properties.map(([name, value]) => `      <property${formatAttributes({ name, value })}/>`),
    "    </properties>",
    ...cases.map((testCase) => renderTestCase(testCase, metadata.system_name)),
    `    <system-out>${escapeXml(cases.flatMap(({ output }) => output ?? []).join("\n"))}</system-out>`,
    "    <system-err/>\n  </testsuite>\n",
  ].join("\n");
}

export function renderTestCase({ suite, name, result }: TestCase, agent: string): string {
  const openingTag = `    <testcase${formatAttributes({ name, classname: `${agent}.${suite}`, time: 0 })}`;
  if (!result) return `${openingTag}/>`;
  const { tag, type, message, body } = result;
  const resultAttributes = formatAttributes(tag === "skipped" ? { message } : { type, message });
  return `${openingTag}>\n      <${tag}${resultAttributes}>${escapeXml(body)}</${tag}>\n    </testcase>`;
}
