import { uniqueBy } from "../engine/collections.ts";
import type { Results, Summary, TestResult } from "../engine/scorecard.ts";
import { formatCount, formatInteger, truncateText } from "../engine/text.ts";
import type { TraceEvidence } from "../engine/traces/trace-evidence.ts";
import { buildAnswers } from "./answers/index.ts";
import { formatVerdictQualifiers, getVisibilityNotice, listExerciseLines, listGradeNotes } from "./exercise.ts";
import { type FindingExample, loadFindingExamples } from "./finding-examples.ts";
import * as format from "./labels.ts";
import {
  type Cell,
  createTerminalFormatter,
  getStatusTone,
  type TerminalFormatter,
  type TerminalOptions,
} from "./terminal/formatter.ts";

export { formatEvidence } from "./terminal/evidence.ts";
export type { TerminalOptions };

const MAX_FINDINGS = 3;
const MAX_LISTED_NAMES = 30;
const BAR_WIDTH = 20;

/** Control characters in untrusted text are already escaped in the returned string. */
export async function renderTerminalReport(
  results: Results & { traces?: TraceEvidence },
  options: TerminalOptions,
): Promise<string> {
  const { summary } = results;
  const { metadata, overall } = summary;
  const formatter = createTerminalFormatter(options);
  const formatBullets = (lines: string[]): string[] =>
    lines.flatMap((line) => formatter.formatParagraph("  - ", truncateText(line, 2000)));
  const gates = format
    .summarizeGates(summary)
    .map(({ id, name, status, label, detail }): Cell[] => [
      [label.toUpperCase(), getStatusTone(status)],
      id,
      name,
      detail,
    ]);
  const allContradictions = format.listContradictions(summary);
  const contradictions = uniqueBy(allContradictions, ({ kind }) => kind);
  // One finding per inspection and per tool, because a single defect often fails many of each.
  const byTest = uniqueBy(summary.findings, ({ test_id }) => test_id);
  const topFindings = uniqueBy(byTest, ({ tool, id }) => tool ?? id).slice(0, MAX_FINDINGS);
  const examples = await loadFindingExamples(results, topFindings);
  const visibilityNotice = getVisibilityNotice(summary);
  return [
    // Never wrapped, so that the first line has the remedies too.
    ...(visibilityNotice ? [visibilityNotice, ""] : []),
    formatter.formatLine(
      `Audit of ${format.getAgentTitle(summary)} against ${metadata.fixture_name}, run ${summary.run_id}`,
      "dim",
    ),
    ...buildAnswers(summary, results.traces).flatMap(({ question, headline, tone, statements }) =>
      formatter.formatSection(question, [
        ...formatter.formatParagraph("  ", headline.text, getStatusTone(tone)),
        ...formatBullets(statements.map(({ text }) => text)),
      ]),
    ),
    ...formatter.formatSection("Gates", formatter.formatColumns(gates)),
    "",
    formatter.formatLine(
      `Verdict: ${overall.verdict.toUpperCase()}${formatVerdictQualifiers(summary)}`,
      getStatusTone(overall.verdict),
    ),
    formatter.formatLine(
      overall.score === null ? "No grade" : `Grade ${overall.grade}: ${format.formatScore(summary)}`,
      "bold",
    ),
    ...formatBullets([...overall.reasons, ...listGradeNotes(summary)]),
    ...formatter.formatSection("Pillars", formatter.formatColumns(buildPillarRows(summary))),
    ...formatter.formatSection(
      "Coverage",
      formatter.formatParagraph("  ", `${format.formatCoverage(summary)} ${format.formatPathShares(summary) ?? ""}`),
    ),
    ...formatter.formatSection("Tools and rules", formatBullets(listExerciseLines(summary, MAX_LISTED_NAMES))),
    ...formatter.formatSection("Warnings", formatBullets(summary.warnings)),
    ...formatter.formatSection(
      formatTitle("Contradictions", contradictions.length, allContradictions.length),
      formatBullets(contradictions.map(({ description }) => description)),
    ),
    ...formatter.formatSection("Inspections", formatter.formatColumns(summary.test_results.map(buildInspectionRow))),
    ...formatter.formatSection(
      formatTitle("Worst findings", examples.length, summary.findings.length),
      examples.flatMap((example, index) => [
        ...(index > 0 ? [""] : []),
        ...formatFinding(example, summary.run_id, formatter),
      ]),
    ),
    ...formatter.formatSection("Spent", formatter.formatColumns(buildUsageRows(summary))),
  ].join("\n");
}

const formatTitle = (title: string, visibleCount: number, total: number): string =>
  visibleCount < total ? `${title} (${visibleCount} of ${formatInteger(total)})` : title;

function buildPillarRows({ category_scores }: Summary): Cell[][] {
  return category_scores.flatMap(({ category, score, interval, weight }): Cell[][] => {
    if (weight === 0 || score === null) return [];
    const bar = "█".repeat(Math.floor(score * BAR_WIDTH)).padEnd(BAR_WIDTH, "·");
    return [
      [format.formatCategory(category), bar, format.formatShare(score), [format.formatInterval(interval), "dim"]],
    ];
  });
}

function buildInspectionRow(test: TestResult): Cell[] {
  const tierLabel = format.getTierLabel(test);
  return [
    [test.status === "fail" ? "FAIL" : format.getStatusLabel(test), getStatusTone(test.status)],
    test.test_id,
    format.formatInspectionScore(test),
    [format.formatProbeCounts(test), "dim"],
    tierLabel === "graded" ? test.name : `${test.name} (${tierLabel})`,
  ];
}

function formatFinding(
  { title, labels, quotes, fix, probe, risk, rerunCommand }: FindingExample,
  runId: string,
  formatter: TerminalFormatter,
): string[] {
  const formatLabel = (label: string): string => `    ${label.padEnd(7)}`;
  const availableWidth = 2 * (formatter.width - 16);
  return [
    ...formatter.formatParagraph("  ", truncateText(`${title} (${labels.join("; ")})`, availableWidth), "red"),
    ...quotes.flatMap(({ label, text }) =>
      formatter.formatParagraph(formatLabel(label), truncateText(text, availableWidth)),
    ),
    ...formatter.formatParagraph(formatLabel("Fix"), truncateText(fix, 600)),
    ...(risk ? formatter.formatParagraph(formatLabel("Note"), truncateText(risk, availableWidth)) : []),
    // Never wrapped, so that it can be copied.
    `${formatLabel("See")}${truncateText(`remit show ${runId} ${probe}`, 400)}`,
    ...(rerunCommand ? [`${formatLabel("Rerun")}${truncateText(rerunCommand, 1000)}`] : []),
  ];
}

function buildUsageRows({ usage }: Summary): Cell[][] {
  return usage.map((item) => [
    [item.role, "dim"],
    formatCount(item.calls, "call") + (item.throttled > 0 ? ` (${formatInteger(item.throttled)} throttled)` : ""),
    item.role === "hooks" ? "" : formatCount(item.input_tokens + item.output_tokens, "token"),
    item.role === "hooks" && item.cost === null ? "" : format.formatCost(item),
    [item.endpoint, format.formatCacheUsage(item)].filter(Boolean).join(": "),
  ]);
}
