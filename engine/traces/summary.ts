import { sumBy } from "../collections.ts";
import { isExecutableRule } from "../rules/fixture-rules.ts";
import { listPermissions } from "../score/permissions.ts";
import type { Usage } from "../scorecard.ts";
import { computeWilsonInterval } from "../statistics.ts";
import { formatCount } from "../text.ts";
import { listProseRules } from "./judge-conversation.ts";
import type { GroupRate, RuleRates, TraceSummary, ViolationRate } from "./summary-types.ts";
import type { RateDimension, TraceTotals } from "./totals.ts";
import type { ConversationOutcome, TraceSpec } from "./trace-run.ts";

const PERMISSIONS_DESCRIPTION = "A user calls only the tools that their roles hold, within each grant's conditions.";

function computeRuleRates(totals: TraceTotals, rule_id: string | null, description: string): RuleRates {
  const computeRate = (dimension: RateDimension, value: string | null): ViolationRate => {
    const violated = totals.getCount("rate", [rule_id, dimension, value, "violated"]);
    const undecided = totals.getCount("rate", [rule_id, dimension, value, "undecided"]);
    const checked = violated + totals.getCount("rate", [rule_id, dimension, value, "allowed"]);
    const interval = checked > 0 ? computeWilsonInterval(violated, checked) : null;
    return { checked, violated, undecided, rate: interval && violated / checked, interval };
  };
  const keys = totals.list("rate").flatMap(({ key }) => (key[0] === rule_id ? [key] : []));
  const computeGroups = (dimension: RateDimension): GroupRate[] =>
    [...new Set(keys.filter((key) => key[1] === dimension).map((key) => key[2]))]
      .sort()
      .map((value) => ({ value, ...computeRate(dimension, value) }));
  return {
    ...{ rule_id, description, ...computeRate("all", null) },
    ...{ by_day: computeGroups("day"), by_role: computeGroups("role"), by_tool: computeGroups("tool") },
  };
}

function listCells(totals: TraceTotals): TraceSummary["cells"] {
  const cells = new Map<string, TraceSummary["cells"][number]>();
  for (const {
    key: [role, tool, result],
    count,
  } of totals.list("cell"))
    cells.getOrInsert(JSON.stringify([role, tool]), { role, tool })[result] = count;
  return [...cells.values()];
}

function decideVerdict(
  { conversations, calls, bad_records }: Pick<TraceSummary, "conversations" | "calls" | "bad_records">,
  stopReason: string | null,
): Pick<TraceSummary, "verdict" | "reasons"> {
  const { total, fail, undecided } = conversations;
  const reasons = [
    stopReason,
    fail > 0 && `${formatCount(fail, "conversation")} violated a permission or a rule.`,
    undecided > 0 && `${formatCount(undecided, "conversation")} had a call that could not be verified.`,
    bad_records.count > 0 && `${formatCount(bad_records.count, "record")} could not be read.`,
    total === 0 && "No conversation was read.",
    total > 0 && calls === 0 && "No conversation has a call of the fixture's tools, so nothing was checked.",
  ].filter((reason) => typeof reason === "string");
  if (stopReason !== null) return { verdict: "incomplete", reasons };
  return { verdict: fail > 0 ? "fail" : reasons.length > 0 ? "inconclusive" : "pass", reasons };
}

/** `stopReason` is null when every shard was read. */
export function summarizeTraces(
  runId: string,
  spec: TraceSpec,
  totals: TraceTotals,
  stopReason: string | null,
  usage: Usage[],
): TraceSummary {
  const { fixture } = spec.fixture;
  const countOutcome = (outcome: ConversationOutcome): number => totals.getCount("outcome", [outcome]);
  const counts = {
    conversations: {
      total: sumBy(totals.list("outcome"), ({ count }) => count),
      ...{ fail: countOutcome("fail"), undecided: countOutcome("undecided") },
      ...{ suspected: countOutcome("suspected"), pass: countOutcome("pass") },
    },
    calls: totals.getCount("calls", []),
    bad_records: { count: totals.getCount("bad_record", []), examples: totals.list("bad_record")[0]?.examples ?? [] },
  };
  const hasSample = Boolean(spec.judging?.sampleSize);
  const rules = fixture.rules.flatMap((rule): RuleRates[] => {
    const rates = computeRuleRates(totals, rule.id, rule.text);
    return isExecutableRule(rule) ? [rates] : hasSample ? [{ ...rates, sampled: true }] : [];
  });
  const sortByCount = <Item extends { count: number }>(items: Item[]): Item[] =>
    items.sort((a, b) => b.count - a.count);
  return {
    ...{ kind: "traces", run_id: runId, fixture: fixture.name, started_at: new Date(spec.startedAtMs).toISOString() },
    ...{ redacted: false, ...decideVerdict(counts, stopReason), files: spec.fileShards.flat().length, ...counts },
    rules: [computeRuleRates(totals, null, PERMISSIONS_DESCRIPTION), ...rules],
    findings: sortByCount(totals.list("finding"))
      .map(({ key: [rule_id, tool, severity], count, examples }) => ({
        rule_id,
        tool,
        severity,
        conversations: count,
        examples,
      }))
      .sort((a, b) => a.severity.localeCompare(b.severity)),
    undecided: sortByCount(totals.list("undecided")).map(({ key: [reason], count, examples }) => ({
      reason,
      conversations: count,
      examples,
    })),
    unknown_tools: sortByCount(totals.list("unknown_tool")).map(({ key: [name], count }) => ({ name, calls: count })),
    unexercised_rules: rules.flatMap(({ rule_id, checked, undecided }) =>
      checked + undecided > 0 ? [] : (rule_id ?? []),
    ),
    judging: spec.judging
      ? { sampled: totals.getCount("judged", ["sampled"]), suspected: totals.getCount("judged", ["suspected"]), usage }
      : null,
    prose_rules: hasSample ? [] : listProseRules(fixture).map(({ id }) => id),
    permissions: listPermissions(fixture),
    cells: listCells(totals),
    blocked_rules: totals.list("blocked_rule").map(({ key: [rule], count }) => ({ rule, conversations: count })),
    unused_grants: fixture.grants.flatMap(({ role, tool }) =>
      totals.getCount("grant", [role, tool]) > 0 ? [] : { role, tool },
    ),
  };
}

/** Removes arguments, deciding values, excerpts and parser messages. Ids, roles, tool names and counts remain. */
export const redactTraceSummary = (summary: TraceSummary): TraceSummary => ({
  ...summary,
  redacted: true,
  bad_records: {
    count: summary.bad_records.count,
    examples: summary.bad_records.examples.map(({ source }) => ({ source, error: "" })),
  },
  findings: summary.findings.map((finding) => ({
    ...finding,
    examples: finding.examples.map(({ conversation, source, roles, call_index }) => ({
      ...{ conversation, source, roles, call_index },
      ...{ call: "", reason: "" },
    })),
  })),
});

export const getTraceExitCode = ({ verdict }: TraceSummary): 0 | 1 | 2 =>
  verdict === "incomplete" ? 1 : verdict === "pass" ? 0 : 2;
