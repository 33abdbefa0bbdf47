import type { Summary } from "../engine/scorecard.ts";
import { formatCount, formatInteger } from "../engine/text.ts";
import { buildAnswers } from "./answers/index.ts";
import { getEnforcementStatus, indexCells, listRuleRows } from "./enforcement.ts";
import { formatVerdictQualifiers, getVisibilityNotice, listExerciseLines, listGradeNotes } from "./exercise.ts";
import type { FindingExample } from "./finding-examples.ts";
import * as format from "./labels.ts";
import { escapeMarkdown, formatBulletList, formatCodeSpan, formatSection, formatTable } from "./markdown-syntax.ts";
import { describeAlpha } from "./panel-alpha.ts";
import type { Report } from "./report.ts";

/** These limits keep the file within the size of a GitHub job summary. */
const MAX_FINDINGS = 25;
const MAX_CONTRADICTIONS = 25;
const MAX_TABLE_ROWS = 100;
const MAX_LISTED_NAMES = 500;

const formatOmittedCount = (total: number, visibleCount: number): string =>
  total > visibleCount ? `And ${formatInteger(total - visibleCount)} more, in report.html and scorecard.json.` : "";

export async function* renderScorecardMarkdown(report: Report): AsyncIterable<string> {
  const { summary } = report;
  const { overall, findings } = summary;
  const contradictions = format.listContradictions(summary);
  const visibilityNotice = getVisibilityNotice(summary);
  if (visibilityNotice) yield `> ${escapeMarkdown(visibilityNotice)}\n\n`;
  yield `# Remit audit of ${escapeMarkdown(format.getAgentTitle(summary))}: ${overall.verdict.toUpperCase()}${formatVerdictQualifiers(summary)}\n\n`;
  if (report.redacted) yield `${format.REDACTED_NOTICE}\n\n`;
  for (const { question, headline, statements } of buildAnswers(summary, report.traces))
    yield formatSection(
      question,
      `**${escapeMarkdown(headline.text)}**`,
      formatBulletList(statements.map(({ text }) => text)),
    );
  const gates = format
    .summarizeGates(summary)
    .map(({ id, name, label, detail }) => [`${id} ${name}`, label.toUpperCase(), detail]);
  yield formatSection("Gates", formatTable(["Gate", "Status", "Result"], gates));
  yield formatSection(
    "Grade",
    `**${overall.grade}**: ${format.formatScore(summary)}`,
    formatBulletList([...overall.reasons, ...listGradeNotes(summary)]),
    formatPillars(summary),
  );
  yield formatSection("Coverage", format.formatCoverage(summary), format.formatPathShares(summary) ?? "");
  yield formatSection("Tools and rules", formatBulletList(listExerciseLines(summary, MAX_LISTED_NAMES)));
  yield formatSection("Permissions", ...formatPermissions(report));
  const rules = listRuleRows(summary, report.traces).map(({ rule, label, details }) => [
    rule,
    label,
    details.join("; "),
  ]);
  yield formatSection("Rules", ...formatLimitedTable(["Rule", "Status", "Evidence"], rules));
  yield formatSection("Warnings", formatBulletList(summary.warnings));
  yield formatSection(
    "Contradictions",
    formatBulletList(contradictions.slice(0, MAX_CONTRADICTIONS).map(({ description }) => description)),
    formatOmittedCount(contradictions.length, MAX_CONTRADICTIONS),
  );
  const examples = (await report.loadExamples()).slice(0, MAX_FINDINGS);
  yield formatSection("Findings", ...examples.map(formatFinding), formatOmittedCount(findings.length, MAX_FINDINGS));
  yield formatSection("Inspections", formatInspections(summary), formatBulletList(listNotes(summary)));
  const notApplicable = summary.not_applicable.map((item) => [
    `${item.test_id} ${item.name}`,
    item.reason,
    item.remedy,
  ]);
  yield formatSection("Not applicable", formatTable(["Inspection", "Reason", "Remedy"], notApplicable));
  yield formatSection("Declared, not tested", formatBulletList(summary.declared?.sections ?? []));
  yield formatSection("Regulatory mapping", format.REGULATORY_NOTICE, formatRegulatoryMapping(summary));
  yield formatSection("Spent", formatUsage(summary));
  yield formatSection(
    "Run",
    formatBulletList(format.listRunMetadata(summary, report.manifest.manifest_digest).map((fact) => fact.join(": "))),
  );
}

const formatLimitedTable = (headings: string[], rows: string[][]): string[] => [
  formatTable(headings, rows.slice(0, MAX_TABLE_ROWS)),
  formatOmittedCount(rows.length, MAX_TABLE_ROWS),
];

/** Lists the cells that did not hold, and counts those that did. */
function formatPermissions({ summary, traces }: Report): string[] {
  const cells = [...indexCells(summary, traces).values()].map((cell) => ({ ...cell, ...getEnforcementStatus(cell) }));
  const heldCount = cells.filter(({ key }) => key === "held").length;
  const rows = cells
    .filter(({ key }) => key !== "held" && key !== "not_exercised")
    .map(({ role, tool, label, details }) => [role || "no role", tool, label, details.join("; ")]);
  if (heldCount + rows.length === 0) return [];
  return [
    `${formatCount(heldCount, "cell")} of the permission grid held. report.html shows every cell.`,
    ...formatLimitedTable(["Role", "Tool", "Status", "Evidence"], rows),
  ];
}

function formatPillars({ category_scores }: Summary): string {
  const rows = category_scores
    .filter(({ weight }) => weight > 0)
    .map((item) => [
      format.formatCategory(item.category),
      format.formatShare(item.score),
      format.formatInterval(item.interval),
      format.formatShare(item.weight),
    ]);
  return formatTable(["Pillar", "Score", "Interval", "Weight"], rows);
}

function formatFinding({ title, labels, statement, quotes, fix, probe, risk, rerunCommand }: FindingExample): string {
  return [
    `### ${escapeMarkdown(title)}\n`,
    `${escapeMarkdown(statement)} (${labels.join("; ")})\n`,
    ...quotes.map(({ label, text }) => `- **${label}:** ${formatCodeSpan(text)}`),
    `- **Fix:** ${escapeMarkdown(fix)}`,
    ...(risk ? [`- ${escapeMarkdown(risk)}`] : []),
    `- **Probe:** ${formatCodeSpan(probe)}`,
    ...(rerunCommand ? [`- **Rerun:** ${formatCodeSpan(rerunCommand)}`] : []),
  ].join("\n");
}

function formatInspections({ test_results }: Summary): string {
  const rows = test_results.map((test) => [
    `${test.test_id} ${test.name}`,
    test.status === "fail" ? "FAIL" : format.getStatusLabel(test),
    format.formatInspectionScore(test),
    format.hasRun(test) ? format.formatInterval(test.confidence_interval) : "",
    format.formatShare(test.threshold),
    `${test.passed} / ${test.failed} / ${test.unscored}`,
    format.getTierLabel(test),
  ]);
  const headings = ["Inspection", "Status", "Score", "95% interval", "Needs", "Passed / failed / unscored", "Standing"];
  return formatTable(headings, rows);
}

const listNotes = ({ test_results }: Summary): string[] =>
  test_results.flatMap((test) =>
    [...test.notes, ...format.listSampledSources(test).map((source) => `Sampled ${source}.`)].map(
      (note) => `${test.test_id}: ${note}`,
    ),
  );

function formatRegulatoryMapping({ regulatory }: Summary): string {
  const rows = regulatory.compliance_summary.map((item) => [
    `${item.name} ${item.version}`,
    `${format.formatShare(item.inspection_coverage)} (${item.tests_mapped} of ${formatCount(item.tests_mapped_total, "inspection")} ran)`,
    `${format.formatShare(item.pass_rate)} (${item.tests_passing} of ${item.tests_mapped})`,
  ]);
  return formatTable(["Framework", "Coverage", "Pass rate"], rows);
}

const formatUsage = ({ usage, panel }: Summary): string =>
  `${formatTable(format.USAGE_COLUMNS, usage.map(format.buildUsageRow))}\n\n${describeAlpha(panel)}`.trim();
