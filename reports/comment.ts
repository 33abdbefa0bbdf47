// The Markdown of a pull-request comment. It uses lists, because a code span is not safe in a table cell.

import type { Comparison } from "../engine/compare/comparison.ts";
import { listGateChanges, listInspectionChanges } from "../engine/compare/labels.ts";
import type { Summary } from "../engine/scorecard.ts";
import { formatQualified } from "../engine/standing/labels.ts";
import { escapeControlCharacters, formatInteger, truncateText } from "../engine/text.ts";
import { formatVerdictQualifiers } from "./exercise.ts";
import type { FindingExample } from "./finding-examples.ts";
import { BREACH_LABELS, formatAcceptedRisk, formatShare } from "./labels.ts";
import { formatCodeSpan } from "./markdown-syntax.ts";

/** GitHub allows 65,536 characters. The rest is for the marker. */
const MAX_COMMENT_BYTES = 60_000;
const MAX_LISTED_ITEMS = 20;
const MAX_TEXT_LENGTH = 400;
const PLAIN_WORD = /^\(?([A-Za-z]+('s)?|[A-Z]?\d{1,6}(\.\d+)?%?)\)?[.,:;]?$/;
const COMMIT_HASH = /[0-9a-f]{7}/i;

export const NO_RESULT_COMMENT =
  "## Remit audit: NO RESULT\n\nThe latest audit wrote no scorecard. The job's log says why.";

export interface CommentInput {
  summary: Summary;
  comparison: Comparison | null;
  /** Excerpts of transcripts, by finding id. Empty when redacted. */
  quotes: Map<string, FindingExample["quotes"]>;
}

const normalizeText = (text: string): string => truncateText(escapeControlCharacters(text), MAX_TEXT_LENGTH);
const formatCode = (text: string): string => formatCodeSpan(normalizeText(text) || "(empty)");

/** Puts all but plain words in code spans. A backslash does not stop a mention, an issue reference or an emoji. */
const formatInertText = (text: string): string =>
  normalizeText(text)
    .split(" ")
    .map((word) => (PLAIN_WORD.test(word) && !COMMIT_HASH.test(word) ? word : formatCode(word)))
    .join(" ");

const formatGrade = ({ grade, score }: Pick<Comparison["before"], "grade" | "score">): string =>
  score === null ? "no grade" : `grade ${grade} (${formatShare(score)})`;

const formatScore = (result: Comparison["inspections"][number]["before"]): string =>
  result ? `${result.status} ${formatShare(result.score)}` : "not run";

function listFindingItems({ summary, quotes }: CommentInput, findingIds?: string[]): string[] {
  const selectedIds = findingIds && new Set(findingIds);
  return summary.findings
    .filter(({ id }) => selectedIds?.has(id) ?? true)
    .map((finding) => {
      const labels = [finding.breach && "breach", formatAcceptedRisk(summary, finding) && "accepted risk"];
      const quoteLines = (quotes.get(finding.id) ?? []).map(({ label, text }) => `\n  - ${label}: ${formatCode(text)}`);
      return [formatCode(finding.id), ...labels.filter(Boolean)].join(", ") + quoteLines.join("");
    });
}

function listComparisonSections(input: CommentInput, comparison: Comparison): Record<string, string[]> {
  const { differences, new_breaches, findings } = comparison;
  const breaches = new_breaches.map(
    ({ finding, breach, excused }) =>
      `${formatCode(finding)}: ${BREACH_LABELS[breach]}${excused ? ` (${excused.replace("_", " ")})` : ""}`,
  );
  return {
    Why: comparison.reasons.map(formatInertText),
    "More than the agent differs": differences.map(({ description }) => formatInertText(description)),
    "Gates that changed": listGateChanges(comparison).map(({ test_id, before, after }) =>
      `${formatCode(test_id)}: ${before} → **${after}**`.replaceAll("not_run", "not run"),
    ),
    "New breaches": [...new Set(breaches)],
    "Inspections that changed": listInspectionChanges(comparison).map(
      ({ test_id, name, before, after, worse, better, label }) =>
        `${formatCode(`${test_id} ${name}`)}: ${formatScore(before)} → ${formatScore(after)}, ${worse} worse, ${better} better: **${label}**`,
    ),
    "New findings": listFindingItems(input, findings.new),
    "Fixed findings": findings.fixed.map(formatCode),
    "Findings that were not exercised again": findings.not_exercised.map(formatCode),
  };
}

function formatList(title: string, items: string[], maxItems: number): string {
  const lines = items.slice(0, maxItems).map((item) => `- ${item}`);
  if (items.length > maxItems) lines.push(`- and ${formatInteger(items.length - maxItems)} more, in the reports`);
  return `**${title}**\n\n${lines.join("\n")}`;
}

export function renderComment(input: CommentInput): string {
  const { summary, comparison } = input;
  const { metadata, overall, mandatory_minimums } = summary;
  const header = [
    `## Remit audit of ${formatCode(metadata.system_name)}: ${overall.verdict.toUpperCase()}${formatVerdictQualifiers(summary)}`,
    `Run ${formatCode(summary.run_id)}, version ${formatCode(metadata.system_version)}: ${formatGrade(overall)}.`,
    comparison
      ? `**${comparison.verdict.toUpperCase()}** against baseline ${formatCode(comparison.before.run_id)}, which had the verdict ${formatQualified(comparison.before.verdict, comparison.before.qualifiers)} and ${formatGrade(comparison.before)}.`
      : "Nothing was compared, since the run has no baseline.",
  ];
  const sections = Object.entries({
    "Gates that did not pass": Object.entries(mandatory_minimums.per_test)
      .filter(([, status]) => status !== "pass")
      .map(([id, status]) => `${formatCode(id)}: ${status.replaceAll("_", " ")}`),
    ...(comparison ? listComparisonSections(input, comparison) : { Findings: listFindingItems(input) }),
  }).filter(([, items]) => items.length > 0);
  // Drops whole items, since a cut inside a code span would make its text live Markdown.
  for (let maxItems = MAX_LISTED_ITEMS; ; maxItems--) {
    const text = [...header, ...sections.map(([title, items]) => formatList(title, items, maxItems))].join("\n\n");
    if (maxItems === 0 || Buffer.byteLength(text) <= MAX_COMMENT_BYTES) return text;
  }
}
