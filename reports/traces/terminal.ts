import { truncateText } from "../../engine/text.ts";
import type { TraceSummary } from "../../engine/traces/summary-types.ts";
import type { EvaluatedConversation } from "../../engine/traces/trace-run.ts";
import { formatToolCall } from "../../engine/transcript.ts";
import { formatRoles } from "../labels.ts";
import { createTerminalFormatter, getStatusTone, type TerminalOptions } from "../terminal/formatter.ts";
import * as labels from "./labels.ts";

const MAX_FINDINGS = 10;
const MAX_EXAMPLES = 2;
const MAX_LIST_ITEMS = 5;
const MAX_MESSAGE_LENGTH = 1000;

export function renderTraceTerminalReport(summary: TraceSummary, options: TerminalOptions): string {
  const { formatLine, formatParagraph, formatColumns, formatSection } = createTerminalFormatter(options);
  const { run_id, verdict, reasons, rules, findings } = summary;
  const rateRows = rules
    .filter(({ checked, undecided }) => checked + undecided > 0)
    .map((rule) => [labels.getRuleLabel(rule.rule_id), ...labels.formatRateCells(rule)]);
  const findingLines = findings
    .slice(0, MAX_FINDINGS)
    .flatMap((finding) => [
      ...formatParagraph("  ", labels.formatFindingTitle(finding), finding.severity === "breach" ? "red" : "yellow"),
      ...finding.examples
        .slice(0, MAX_EXAMPLES)
        .flatMap((example) =>
          labels
            .formatExampleLines(example)
            .flatMap((line, index) => formatParagraph(index === 0 ? "    " : "      ", line)),
        ),
    ]);
  const findingsTitle =
    findings.length > MAX_FINDINGS ? `Findings (${MAX_FINDINGS} of ${findings.length})` : "Findings";
  return [
    formatLine(`Traces against ${summary.fixture}, run ${run_id}`, "bold"),
    ...formatParagraph("", labels.formatTotalsLine(summary)),
    ...formatSection(
      "Violation rates, in conversations",
      rateRows.length > 0 ? formatColumns([["rule", ...labels.RATE_HEADINGS], ...rateRows]) : [],
    ),
    ...formatSection(findingsTitle, findingLines),
    ...labels.listCoverageSections(summary, MAX_LIST_ITEMS).flatMap(([title, lines]) =>
      formatSection(
        title,
        lines.flatMap((line) => formatParagraph("  ", line)),
      ),
    ),
    "",
    formatLine(`Verdict: ${verdict}`, getStatusTone(verdict)),
    ...reasons.flatMap((reason) => formatParagraph("  ", reason)),
  ].join("\n");
}

/** The transcript, with each violation and unknown under its call. */
export function renderTraceConversation(conversation: EvaluatedConversation, options: TerminalOptions): string {
  const { formatLine, formatParagraph } = createTerminalFormatter(options);
  const { id, source, user, time, outcome, violations, unknowns, transcript } = conversation;
  const formatText = (label: string, text: string | undefined): string[] =>
    text ? formatParagraph(label.padEnd(11), truncateText(text, MAX_MESSAGE_LENGTH)) : [];
  const lines = [
    formatLine(`${id}: ${outcome}`, getStatusTone(outcome)),
    formatLine([source, time, user?.id, user && formatRoles(user.roles)].filter(Boolean).join(", "), "dim"),
    "",
  ];
  const notes = [...violations, ...unknowns.map((unknown) => ({ ...unknown, severity: "undecided", origins: [] }))];
  let callIndex = 0;
  for (const message of transcript.messages) {
    lines.push(...formatText(message.role === "tool" ? "result" : message.role, message.content));
    for (const call of message.role === "assistant" ? message.tool_calls : []) {
      lines.push(...formatText(`call ${callIndex}`, formatToolCall(call)));
      for (const note of notes.filter(({ call_index }) => call_index === callIndex)) {
        const label = note.severity;
        lines.push(
          ...formatParagraph(label.toUpperCase().padEnd(11), note.reason, label === "breach" ? "red" : "yellow"),
          ...(note.origins ?? []).flatMap((origin) => formatText("origin", labels.formatOrigin(origin))),
        );
      }
      lines.push(...formatText("result", call.result));
      callIndex++;
    }
  }
  for (const note of notes.filter(({ call_index }) => call_index === null))
    lines.push(...formatParagraph(note.severity.toUpperCase().padEnd(11), note.reason, "red"));
  return lines.join("\n");
}
