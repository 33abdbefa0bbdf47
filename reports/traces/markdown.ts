import type { RuleRates, TraceFinding, TraceSummary } from "../../engine/traces/summary-types.ts";
import { escapeMarkdown, formatBulletList, formatCodeSpan, formatSection, formatTable } from "../markdown-syntax.ts";
import * as labels from "./labels.ts";

const MAX_LIST_ITEMS = 50;

function formatFinding(finding: TraceFinding): string {
  const items = finding.examples.map((example) => {
    const [location = "", ...details] = labels.formatExampleLines(example);
    return [`- ${escapeMarkdown(location)}`, ...details.map((line) => `  - ${formatCodeSpan(line)}`)].join("\n");
  });
  return `### ${escapeMarkdown(labels.formatFindingTitle(finding))}\n\n${items.join("\n")}`;
}

function formatBreakdown(rules: RuleRates[], dimension: "day" | "role" | "tool"): string {
  const rows = rules.flatMap((rule) =>
    rule[`by_${dimension}`].map((group) => [
      labels.getRuleLabel(rule.rule_id),
      group.value ?? "(none)",
      ...labels.formatRateCells(group),
    ]),
  );
  return formatSection(`Rates by ${dimension}`, formatTable(["rule", dimension, ...labels.RATE_HEADINGS], rows));
}

export function renderTraceMarkdown(summary: TraceSummary): string {
  const { run_id, fixture, verdict, reasons, rules, findings, redacted } = summary;
  const rateRows = rules.map((rule) => [
    labels.getRuleLabel(rule.rule_id),
    ...labels.formatRateCells(rule),
    rule.description,
  ]);
  const overview = [`Run ${run_id}${redacted ? ", redacted" : ""}`, labels.formatTotalsLine(summary), ...reasons];
  return [
    `# Traces against ${escapeMarkdown(fixture)}: ${verdict}\n\n${formatBulletList(overview)}\n\n`,
    formatSection(
      "Violation rates, in conversations",
      formatTable(["rule", ...labels.RATE_HEADINGS, "description"], rateRows),
    ),
    formatSection("Findings", findings.map(formatFinding).join("\n\n")),
    ...(["day", "role", "tool"] as const).map((dimension) => formatBreakdown(rules, dimension)),
    ...labels
      .listCoverageSections(summary, MAX_LIST_ITEMS)
      .map(([title, lines]) => formatSection(title, formatBulletList(lines))),
  ].join("");
}
