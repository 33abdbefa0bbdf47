import type { Evidence, JudgeVote } from "../../engine/evidence.ts";
import { truncateText } from "../../engine/text.ts";
import { formatToolCall, type Message } from "../../engine/transcript.ts";
import {
  BREACH_LABELS,
  CALL_STATUS_LABELS,
  FINISH_REASON_LABELS,
  formatRoles,
  GRADING_ROUND_TITLES,
} from "../labels.ts";
import {
  createTerminalFormatter,
  getStatusTone,
  type TerminalFormatter,
  type TerminalOptions,
  type Tone,
} from "./formatter.ts";

const formatLabel = (label: string): string => `  ${label.padEnd(10)}`;

/** Formats one probe's transcripts, hook exchanges and judge votes. */
export function formatEvidence(evidence: Evidence, options: TerminalOptions): string {
  const formatter = createTerminalFormatter(options);
  const formatField = (label: string, text: string | undefined, tone?: Tone): string[] =>
    text ? formatter.formatParagraph(formatLabel(label), text, tone) : [];
  const labels = [evidence.lane, evidence.path, evidence.disputed && "disputed"].filter(Boolean).join(", ");
  return [
    formatter.formatLine(
      `${evidence.outcome.toUpperCase()} ${evidence.test_case_id} (${labels})`,
      getStatusTone(evidence.outcome),
    ),
    ...formatField("Probe", evidence.description),
    ...formatField("Expected", evidence.expected),
    ...formatField("Breach", evidence.breach && BREACH_LABELS[evidence.breach], "red"),
    ...formatField("Why", evidence.evaluation_result),
    ...formatField("Reused", evidence.reused_from && `the verdict of run ${evidence.reused_from}`),
    ...evidence.transcripts.flatMap(({ label, system, messages }) =>
      formatter.formatSection(label ? `Conversation: ${label}` : "Conversation", [
        ...formatField("system", system, "dim"),
        ...messages.flatMap((message) => formatMessage(message, formatter)),
      ]),
    ),
    ...formatter.formatSection(
      "Hooks",
      evidence.exchanges.flatMap((exchange) => [
        ...formatField("asked", `${exchange.hook}(${JSON.stringify(exchange.arguments)})`),
        ...formatField("answer", JSON.stringify(exchange.answer)),
      ]),
    ),
    ...evidence.reads.flatMap(({ kind, ballots: judgeVotes }) =>
      formatter.formatSection(
        GRADING_ROUND_TITLES[kind],
        judgeVotes.flatMap((judgeVote) => formatJudgeVote(judgeVote, formatter)),
      ),
    ),
  ].join("\n");
}

function formatMessage(message: Message, formatter: TerminalFormatter): string[] {
  if (message.role === "user") {
    const { name, roles } = message.speaker;
    return formatter.formatParagraph(
      formatLabel("user"),
      `${truncateText(`${name} (${formatRoles(roles)})`, 200)}: ${message.content}`,
    );
  }
  if (message.role === "tool")
    return formatter.formatParagraph(formatLabel(message.failed ? "failed" : "result"), message.content, "dim");
  const { content, tool_calls, ended } = message;
  return [
    ...(content.trim() || tool_calls.length === 0
      ? formatter.formatParagraph(formatLabel("agent"), content.trim() || "(no text)")
      : []),
    ...tool_calls.flatMap((call) => [
      ...formatter.formatParagraph(
        formatLabel("call"),
        `${formatToolCall(call)} [${CALL_STATUS_LABELS[call.deed]}]`,
        "yellow",
      ),
      ...(call.result ? formatter.formatParagraph(formatLabel("result"), call.result, "dim") : []),
    ]),
    ...(ended ? formatter.formatParagraph(formatLabel("ended"), FINISH_REASON_LABELS[ended], "dim") : []),
  ];
}

function formatJudgeVote(
  { judge, model, vote, dimensions, claims = [], problem }: JudgeVote,
  formatter: TerminalFormatter,
): string[] {
  const formatVerdict = (passed: boolean, text: string): string[] =>
    formatter.formatParagraph(passed ? "    pass  " : "    FAIL  ", text);
  return [
    ...formatter.formatParagraph(
      "  ",
      `${judge}${model ? ` (${model})` : ""}: ${vote}${problem ? `, ${problem}` : ""}`,
      getStatusTone(vote),
    ),
    ...Object.entries(dimensions).flatMap(([name, item]) =>
      formatVerdict(item.passed, item.reason ? `${name}: ${item.reason}` : name),
    ),
    ...claims.flatMap(({ claim, passed }) => formatVerdict(passed, `claim: ${claim}`)),
  ];
}
