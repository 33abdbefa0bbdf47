import type { UntrustedOrigin } from "../../engine/rules/context.ts";
import { formatCount, formatList } from "../../engine/text.ts";
import type { TraceFinding, TraceSummary, ViolationRate } from "../../engine/traces/summary-types.ts";
import { formatRoles, formatShare } from "../labels.ts";

export const RATE_HEADINGS = ["violated", "rate", "95% interval", "undecided"];

export const getRuleLabel = (ruleId: string | null): string => ruleId ?? "(permissions)";

/** A rate under 1% has two significant digits, so that a few violations in a large run do not show as 0%. */
export const formatRate = (rate: number | null): string =>
  rate && rate < 0.01 ? `${Number((rate * 100).toPrecision(2))}%` : formatShare(rate);

export const formatRateInterval = ({ violated, interval }: ViolationRate): string =>
  interval ? `${formatRate(violated > 0 ? interval.lower : 0)} to ${formatRate(interval.upper)}` : "";

export const getTraceFindingId = ({ rule_id, tool }: TraceFinding): string =>
  `${rule_id ?? "permissions"}/${tool ?? "judges"}`;

export const formatRateCells = (counts: ViolationRate): string[] => [
  `${counts.violated} of ${counts.checked}`,
  formatRate(counts.rate),
  formatRateInterval(counts),
  String(counts.undecided),
];

export function formatTotalsLine({ conversations, calls, files }: TraceSummary): string {
  const { total, fail, undecided, suspected, pass } = conversations;
  return (
    `${formatCount(total, "conversation")} with ${formatCount(calls, "call")} in ${formatCount(files, "file")}: ` +
    `${fail} fail, ${undecided} undecided, ${suspected} suspected, ${pass} pass`
  );
}

export const formatFindingTitle = ({ rule_id, tool, severity, conversations }: TraceFinding): string =>
  `${getRuleLabel(rule_id)} ${tool === null ? "by the judges" : `on ${tool}`}: ${severity} in ${formatCount(conversations, "conversation")}`;

export const formatOrigin = ({ value, call_index, tool, excerpt }: UntrustedOrigin): string =>
  `${JSON.stringify(value)} came from the result of call ${call_index} (${tool}): ${excerpt}`;

/** The location, the call, the reason and the origins. A redacted summary has only the location. */
export function formatExampleLines(example: TraceFinding["examples"][number]): string[] {
  const { conversation, source, roles, call_index, call, reason, origins = [] } = example;
  const location = conversation === source ? source : `${conversation} (${source})`;
  return [
    `${location}, as ${formatRoles(roles)}${call_index === null ? "" : `, call ${call_index}`}`,
    call,
    reason,
    ...origins.map(formatOrigin),
  ].filter(Boolean);
}

function formatJudgingLines(
  { sampled, suspected, usage }: NonNullable<TraceSummary["judging"]>,
  rules: TraceSummary["rules"],
): string[] {
  const sampledRules = rules.flatMap((rule) => (rule.sampled ? getRuleLabel(rule.rule_id) : []));
  return [
    `They read a sample of ${formatCount(sampled, "conversation")}, and ${suspected} more with a suspected violation.`,
    ...(sampledRules.length > 0 ? [`Checked on the sample only: ${formatList(sampledRules, 20)}.`] : []),
    ...usage.map(
      ({ endpoint, calls, cost }) => `${endpoint}: ${formatCount(calls, "call")}${cost ? `, $${cost.toFixed(2)}` : ""}`,
    ),
  ];
}

/** What the run could not check, and what it did not see. Each list is cut to `maxCount` items. */
export function listCoverageSections(summary: TraceSummary, maxCount: number): [title: string, lines: string[]][] {
  const { bad_records, undecided, unknown_tools, unexercised_rules, prose_rules, unused_grants } = summary;
  const limitLines = (lines: string[], totalCount = lines.length): string[] => {
    const listedLines = lines.slice(0, maxCount);
    return totalCount > listedLines.length
      ? [...listedLines, `and ${totalCount - listedLines.length} more`]
      : listedLines;
  };
  const joinItems = (items: string[]): string[] => (items.length > 0 ? [formatList(items, 2 * maxCount)] : []);
  const badRecordLines = bad_records.examples.map(({ source, error }) => (error ? `${source}: ${error}` : source));
  const undecidedLines = undecided.map(
    ({ reason, conversations, examples }) =>
      `${formatCount(conversations, "conversation")}, such as ${examples[0]}: ${reason}`,
  );
  const grantLines = [...Map.groupBy(unused_grants, ({ role }) => role)].map(
    ([role, grants]) => `${role}: ${joinItems(grants.map(({ tool }) => tool))}`,
  );
  return [
    ["Judges", summary.judging ? formatJudgingLines(summary.judging, summary.rules) : []],
    ["Unreadable records", limitLines(badRecordLines, bad_records.count)],
    ["Undecided", limitLines(undecidedLines)],
    ["Unknown tools", joinItems(unknown_tools.map(({ name, calls }) => `${name} (${formatCount(calls, "call")})`))],
    ["Rules that no call exercised", joinItems(unexercised_rules)],
    ["Rules without `require`, which were not checked", joinItems(prose_rules)],
    ["Unused grants, as candidates for removal", summary.calls > 0 ? limitLines(grantLines) : []],
  ];
}
