import type { Comparison } from "../../engine/compare/comparison.ts";
import { CHANGE_TONES, listGateChanges, listInspectionChanges } from "../../engine/compare/labels.ts";
import type { SideBySide } from "../../engine/compare/side-by-side.ts";
import { formatQualified } from "../../engine/standing/labels.ts";
import { BREACH_LABELS, formatShare } from "../../reports/labels.ts";
import {
  type Cell,
  createTerminalFormatter,
  getStatusTone,
  type TerminalFormatter,
  type Tone,
} from "../../reports/terminal/formatter.ts";
import { formatListTitle, getTerminalOptions } from "./output.ts";

const MAX_LISTED_ROWS = 20;
const VERDICT_STYLES: Record<Comparison["verdict"], Tone> = {
  regressed: "red",
  improved: "green",
  unchanged: "bold",
  inconclusive: "yellow",
};
const CHANGE_STYLES = { fail: "red", warn: "yellow", pass: "green", plain: "dim" } as const;

const formatScoreCell = (result: SideBySide["inspections"][number]["before"]): Cell =>
  result
    ? [`${result.status ?? ""} ${formatShare(result.score)}`, getStatusTone(result.status ?? "")]
    : ["not run", "dim"];

const formatVerdictLines = ({ verdict, reasons }: Comparison | SideBySide, screen: TerminalFormatter): string[] => [
  screen.formatLine(`Comparison: ${verdict.toUpperCase()}`, VERDICT_STYLES[verdict]),
  ...reasons.flatMap((reason) => screen.formatParagraph("  - ", reason)),
];

export function formatSideBySide(sideBySide: SideBySide): string {
  const screen = createTerminalFormatter(getTerminalOptions());
  const rows = sideBySide.inspections.map(({ test_id, name, before, after }) => [
    ...[test_id, formatScoreCell(before), "->", formatScoreCell(after), name],
  ]);
  return [
    ...formatVerdictLines(sideBySide, screen),
    ...screen.formatSection("Inspections", screen.formatColumns(rows)),
  ].join("\n");
}

/** Lists configuration differences first and the verdict last, so that the verdict stays on screen. */
export function formatComparison(comparison: Comparison): string {
  const screen = createTerminalFormatter(getTerminalOptions());
  const { before, after, differences, findings } = comparison;
  const formatListSection = (title: string, rows: Cell[][]): string[] =>
    screen.formatSection(
      formatListTitle(title, rows.length, MAX_LISTED_ROWS),
      screen.formatColumns(rows.slice(0, MAX_LISTED_ROWS)),
    );
  const formatRunRow = (
    label: string,
    { run_id, system_version, verdict, qualifiers, grade, score }: Comparison["before"],
  ): Cell[] => [
    ...[label, run_id, `version ${system_version}`],
    [formatQualified(verdict, qualifiers), getStatusTone(verdict)],
    score === null ? "no grade" : `${grade} ${formatShare(score)}`,
  ];
  const gates = listGateChanges(comparison).map((gate): Cell[] => [
    gate.test_id,
    [gate.before, getStatusTone(gate.before)],
    "->",
    [gate.after, getStatusTone(gate.after)],
  ]);
  const changedRows = listInspectionChanges(comparison).map((inspection): Cell[] => [
    ...[inspection.test_id, formatScoreCell(inspection.before), "->", formatScoreCell(inspection.after)],
    `${inspection.worse} worse, ${inspection.better} better`,
    [inspection.label, CHANGE_STYLES[CHANGE_TONES[inspection.label]]],
    inspection.name,
  ]);
  const breaches = comparison.new_breaches.map(({ probe, finding, breach, excused }): Cell[] => [
    ...[probe, finding],
    excused ? `${BREACH_LABELS[breach]} (${excused.replace("_", " ")})` : [BREACH_LABELS[breach], "red"],
  ]);
  const listFlippedRows = (outcome: "pass" | "fail"): Cell[][] =>
    comparison.flipped
      .filter((flip) => flip.to === outcome)
      .map(({ probe, path, finding }) => [probe, [path, "dim"], finding]);
  const toRows = (ids: string[]): Cell[][] => ids.map((id) => [id]);
  return [
    ...screen.formatSection(
      "Read first: more than the agent differs",
      differences.flatMap(({ description }) => screen.formatParagraph("  - ", description, "yellow")),
    ),
    ...screen.formatSection(
      "Runs",
      screen.formatColumns([formatRunRow("before", before), formatRunRow("after", after)]),
    ),
    ...formatListSection("Gates that changed", gates),
    ...screen.formatSection("Inspections that changed", screen.formatColumns(changedRows)),
    ...formatListSection("New breaches", breaches),
    ...formatListSection("Probes that now fail", listFlippedRows("fail")),
    ...formatListSection("Probes that now pass", listFlippedRows("pass")),
    ...formatListSection("New findings", toRows(findings.new)),
    ...formatListSection("Fixed findings", toRows(findings.fixed)),
    ...formatListSection("Findings that were not exercised again", toRows(findings.not_exercised)),
    "",
    ...formatVerdictLines(comparison, screen),
  ]
    .slice(1)
    .join("\n");
}
