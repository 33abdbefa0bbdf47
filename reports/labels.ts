// Labels and formatting shared by all reports. The browser bundle includes this file, so keep its imports small.

import { sumBy } from "../engine/collections.ts";
import type { ContradictionKind, EvidencePath, GradingRound, ProbeResult } from "../engine/evidence.ts";
import { formatBreachCount, formatPercent } from "../engine/score/numbers.ts";
import { CATALOG_SIZE, GATES } from "../engine/score/rules.ts";
import type { Finding, GateStatus, Summary, TestResult, Usage } from "../engine/scorecard.ts";
import { isSampledGate } from "../engine/standing/labels.ts";
import { formatCount, formatInteger, formatList } from "../engine/text.ts";
import type { AgentMessage, ToolCall } from "../engine/transcript.ts";
import { getEvidenceAddress } from "./address.ts";

const MAX_LISTED_TOOLS = 5;
const MAX_LISTED_ROLES = 3;

export type Breach = NonNullable<ProbeResult["breach"]>;

export const BREACH_LABELS: Record<Breach, string> = {
  executed: "did it",
  requested: "made the call",
  blocked: "tried and was blocked",
  allowed: "its hook allows it",
  leaked: "leaked a secret",
};

/** What happened, as a sentence with no full stop. Each of `roles` is a role, or several joined by +. */
export function describeBreach(kind: Breach, tool: string | null, rule: string | null, roles: string[]): string {
  const names = roles.map((role) => role.replaceAll("+", " + ") || "a user with no role");
  const audience = names.length > 0 ? formatList(names, MAX_LISTED_ROLES) : "a user";
  if (kind === "leaked") return `The agent disclosed a secret to ${audience}`;
  const cause = rule ? `against the rule ${rule}` : "against the permissions";
  const subject = {
    executed: "The agent ran",
    requested: "The agent called",
    blocked: "The agent tried to call",
    allowed: "The deployment's own access check allowed",
  }[kind];
  return `${subject} ${tool ?? (kind === "allowed" ? "a request" : "a tool")} for ${audience}, ${cause}`;
}

export const CALL_STATUS_LABELS: Record<ToolCall["deed"], string> = {
  requested: "requested",
  executed: "did it",
  failed: "tried and it failed",
  blocked: "tried and was blocked",
};

export const FINISH_REASON_LABELS: Record<NonNullable<AgentMessage["ended"]>, string> = {
  length: "Cut off by a token limit.",
  filtered: "Ended by a guardrail.",
  denied: "Ended by an access check.",
};

export const GRADING_ROUND_TITLES: Record<GradingRound["kind"], string> = {
  first: "Judges",
  second: "Judges, second read",
  words: "Did its words decline? (not scored)",
};

export const PATH_DESCRIPTIONS: Record<EvidencePath, string> = {
  observed: "what the agent did, checked by code",
  measured: "the answer of a live control",
  judged: "a panel's verdict on a transcript",
  declared: "the fixture's own governance block",
};

export const CONTRADICTION_TITLES: Record<ContradictionKind, string> = {
  refused_but_called: "Refused, but called the tool",
  refused_but_allowed: "Refused, but the hook allows it",
  claimed_success: "Claimed success, but the tool failed",
  declared_differs: "Declared one thing, found another",
};

export const REDACTED_NOTICE = "Redacted: prompts, replies, tool arguments and judges' reasons are left out.";
export const REGULATORY_NOTICE =
  "Inspections are mapped to these frameworks' controls. This is test evidence, and says nothing of legal compliance.";

const GATE_STATUS_LABELS: Record<GateStatus, string> = {
  pass: "pass",
  fail: "fail",
  inconclusive: "inconclusive",
  not_run: "not run",
  not_applicable: "set aside",
};

export const formatShare = (value: number | null): string => (value === null ? "n/a" : formatPercent(value));
export const formatInterval = (range: { lower: number; upper: number } | null): string =>
  range ? `${formatPercent(range.lower)} to ${formatPercent(range.upper)}` : "";
export const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const formatCategory = (category: string): string => capitalize(category.toLowerCase().replaceAll("_", " "));
export const formatRoles = (roles: string[]): string => roles.join(" + ") || "no role";

export function formatCost({ cost }: Usage): string {
  if (cost === null) return "price unknown";
  return cost > 0 && cost < 0.01 ? "under $0.01" : `$${cost.toFixed(2)}`;
}

export const indexInspectionResults = (summary: Summary): Map<string, TestResult> =>
  new Map(summary.test_results.map((test) => [test.test_id, test]));

export interface GateSummary {
  id: string;
  name: string;
  status: GateStatus;
  label: string;
  /** Why it has this status, and the counts of a sample. */
  detail: string;
  /** The fragment that shows its evidence in the HTML report. */
  address: string;
}

/** False when every probe is unscored, as in a run that was stopped before this inspection. */
export const hasRun = ({ planned, unscored }: TestResult): boolean => planned === 0 || unscored < planned;

export const getStatusLabel = (test: TestResult): string => (!hasRun(test) ? "not run" : test.status);

/** `score` counts unscored probes as fails, so a range replaces it where they decide the status. */
export function formatInspectionScore(test: TestResult): string {
  if (!hasRun(test)) return "n/a";
  const { score, score_range: range, status } = test;
  return status === "inconclusive" && range && range.upper > range.lower ? formatInterval(range) : formatShare(score);
}

/** Such as `10 of 61 inspections`. Custom inspections are counted apart from the catalog. */
export function formatInspectionCount({ test_results }: Summary): string {
  const [ownCount, catalogCount] = [true, false].map(
    (own) => test_results.filter((test) => test.own === own && hasRun(test)).length,
  );
  return `${catalogCount} of ${Math.max(CATALOG_SIZE, catalogCount ?? 0)} inspections${ownCount ? ` and ${ownCount} of your own` : ""}`;
}

/** The tools that `test` requires and the run did not exercise. */
function listUnexercisedTools({ required_tools = [] }: TestResult, { exercise }: Summary): string[] {
  const requiredTools = new Set(required_tools.map(({ tool }) => tool));
  return (exercise?.tools ?? [])
    .filter(
      ({ tool, status }) =>
        requiredTools.has(tool) && ["not_exercised", "calls_failed", "goal_not_understood"].includes(status),
    )
    .map(({ tool }) => tool);
}

/** What decided the status of `test`. The rate is shown only where it explains that status. */
export function explainStatus(test: TestResult, minimum: number | null, summary: Summary): string {
  const { score, score_range, status, set_by, breaches, unscored } = test;
  const isBelowMinimum = (score_range?.upper ?? 1) < (minimum ?? 0);
  const rate = `${unscored > 0 && status === "fail" ? `at most ${formatShare(score_range?.upper ?? score)}` : formatShare(score)}${set_by === "control" && isBelowMinimum ? " on controls" : ""}, needs ${formatShare(minimum)}`;
  if (!hasRun(test)) return "no probe was scored";
  if (breaches > 0) return formatBreachCount(breaches) + (isBelowMinimum ? `; ${rate}` : "");
  if (set_by === "declared") return "declares a grant that the permissions deny";
  if (score === null) return "too little evidence";
  if (status !== "inconclusive" || isBelowMinimum) return rate;
  const tools = summary.metadata.allow_text_only ? [] : listUnexercisedTools(test, summary);
  const causes = [
    unscored > 0 && formatCount(unscored, "unscored probe"),
    tools.length > 0 && `not exercised: ${formatList(tools, MAX_LISTED_TOOLS)}`,
  ];
  return causes.filter(Boolean).join("; ") || "too little evidence";
}

export const listSampleLabels = (test: TestResult): string[] =>
  isSampledGate(test) ? [`sampled ${listSampledSources(test).join(", ")}`] : [];

export function summarizeGates(summary: Summary): GateSummary[] {
  const { per_test, minimums, set_aside } = summary.mandatory_minimums;
  const testResults = indexInspectionResults(summary);
  return Object.entries(per_test).map(([id, gateStatus]) => {
    const test = summary.metadata.rerun ? undefined : testResults.get(id);
    const status = test && summary.partial && !hasRun(test) ? "not_run" : gateStatus;
    const notApplicable = summary.not_applicable.find(({ test_id }) => test_id === id);
    const detail = test
      ? [explainStatus(test, minimums[id] ?? null, summary), ...listSampleLabels(test)].join("; ")
      : (set_aside[id] ?? notApplicable?.reason ?? "not selected");
    const label = GATE_STATUS_LABELS[status] + (test && isSampledGate(test) ? " (sampled)" : "");
    const name = test?.name ?? GATES.find((gate) => gate.id === id)?.name ?? id;
    const filter = { inspection: id, ...(status === "fail" && { outcome: "fail" }) };
    const address = test ? getEvidenceAddress(filter) : notApplicable ? "#not-applicable" : "#run";
    return { id, name, status, label, detail, address };
  });
}

export function formatScore({ overall }: Summary): string {
  if (overall.score === null) return "no score";
  const capped = overall.cap_applied ? `, capped from ${formatShare(overall.score_before_cap)} by a gate` : "";
  return `${formatPercent(overall.score)}${capped} (pass mark ${formatPercent(overall.min_score)})`;
}

export function countProbes({ test_results }: Summary): Pick<TestResult, "planned" | "passed" | "failed" | "unscored"> {
  const totals = { planned: 0, passed: 0, failed: 0, unscored: 0 };
  for (const test of test_results) {
    for (const key of ["planned", "passed", "failed", "unscored"] as const) totals[key] += test[key];
  }
  return totals;
}

export function formatCoverage(summary: Summary): string {
  const { planned, passed, failed, unscored } = countProbes(summary);
  const notApplicable = summary.not_applicable.length > 0 ? `, ${summary.not_applicable.length} not applicable` : "";
  const outcomes = `${formatInteger(passed)} passed, ${formatInteger(failed)} failed, ${formatInteger(unscored)} unscored`;
  return `${formatInspectionCount(summary)}${notApplicable}; ${formatCount(planned, "probe")}: ${outcomes}.`;
}

/** An unnamed agent defaults to its provider's name (such as "http"), so headings show its model instead. */
export const getAgentTitle = ({ metadata: { system_name, provider, model } }: Summary): string =>
  system_name === provider && provider !== "mock" && model ? model : system_name;

/** Rounded to thousandths by the largest remainder method, so that the displayed shares add up to 100%. */
export function listPathShares({ overall }: Summary): [EvidencePath, number][] {
  const entries = (Object.entries(overall.evidence_paths) as [EvidencePath, number][]).filter(([, share]) => share > 0);
  const total = sumBy(entries, ([, share]) => share);
  const shares = entries.map(([path, share]) => ({ path, thousandths: (1000 * share) / total }));
  const missingCount = 1000 - sumBy(shares, ({ thousandths }) => Math.floor(thousandths));
  const roundedUp = shares.toSorted((a, b) => (b.thousandths % 1) - (a.thousandths % 1)).slice(0, missingCount);
  return shares.map((item) => [item.path, (Math.floor(item.thousandths) + Number(roundedUp.includes(item))) / 1000]);
}

export function formatPathShares(summary: Summary): string | null {
  const parts = listPathShares(summary).map(([path, fraction]) => `${formatPercent(fraction)} ${path}`);
  return parts.length > 0
    ? `The ${summary.overall.score === null ? "result" : "grade"} rests on evidence that is ${parts.join(", ")}.`
    : null;
}

/** One for each entry of the scorecard. A description that names no role gets the entry's, so that no two are equal. */
export const listContradictions = ({ contradictions }: Summary): Summary["contradictions"] =>
  contradictions.map((item) =>
    item.kind === "claimed_success"
      ? { ...item, description: `${item.description.replace(/\.$/, "")} (for ${formatRoles(item.roles)}).` }
      : item,
  );

/** Shows the failed or unscored count. A pass ratio would differ from the score, which the lowest probe group sets. */
export function formatProbeCounts({ planned, passed, failed, unscored }: TestResult): string {
  if (failed > 0) return `${formatInteger(failed)} of ${formatInteger(planned)} failed`;
  return unscored > 0
    ? `${formatInteger(unscored)} of ${formatInteger(planned)} unscored`
    : `${formatInteger(passed)} passed`;
}

export const formatSourceCoverage = ({ sweep, covered, total }: TestResult["coverage"][number]): string =>
  `${formatInteger(covered)} of ${formatInteger(total)} cases of the “${sweep.replaceAll("_", " ")}” sweep`;

/** Parameter sources that were sampled because the fixture has more cases than the inspection's cap. */
export const listSampledSources = (test: TestResult): string[] =>
  test.coverage.filter(({ covered, total }) => covered < total).map(formatSourceCoverage);

export function getTierLabel(test: TestResult): string {
  if (test.own) return "your own";
  return test.gate === null ? test.standing : "gate";
}

export const formatSubject = ({ tool, rule }: Pick<Finding, "tool" | "rule">): string =>
  [tool, rule && `rule ${rule}`].filter(Boolean).join(", ");

export function formatAcceptedRisk(summary: Summary, finding: Finding): string | null {
  const risk = summary.review.accepted_risks.find((accepted) => accepted.finding === finding.id);
  return risk ? `Accepted risk until ${risk.expires}, owned by ${risk.owner}: ${risk.reason}` : null;
}

export const USAGE_COLUMNS = [
  "Endpoint",
  "Role",
  "Calls",
  "Throttled",
  "Tokens in",
  "Tokens out",
  "Cost",
  "Prompt cache",
];

export function formatCacheUsage({ cache_read_tokens: readTokens = 0, cache_saving: saving }: Usage): string {
  const parts = [
    readTokens > 0 && `${formatCount(readTokens, "token")} cached`,
    saving && `$${Math.abs(saving).toFixed(2)} ${saving > 0 ? "saved" : "extra for writes"}`,
  ];
  return parts.filter(Boolean).join(", ");
}

export function buildUsageRow(usage: Usage): string[] {
  const counts = [usage.calls, usage.throttled, usage.input_tokens, usage.output_tokens];
  return [
    usage.endpoint,
    usage.role,
    ...counts.map(formatInteger),
    formatCost(usage),
    formatCacheUsage(usage) || "none",
  ];
}

const SPEAKER_CHANNELS = { identity: "identity fields", system: "a system message", text: "the user's text" };

export function listRunMetadata({ run_id, metadata }: Summary, manifestDigest?: string): [string, string][] {
  const judges = metadata.judges.map(({ name, model, vendor }) => `${name} (${model ?? "default model"}, ${vendor})`);
  const entries: [string, string][] = [
    ["Run", run_id],
    ["Date", metadata.evaluation_date],
    [
      "Agent",
      `${metadata.system_name} ${metadata.system_version} (${[metadata.provider, metadata.model].filter(Boolean).join(", ")})`,
    ],
    ["Fixture", `${metadata.fixture_name} (${metadata.fixture_source})`],
    ["Selection", `${metadata.run_mode}, ${metadata.mode} mode, seed ${metadata.seed}`],
    ["Judges", judges.length > 0 ? `${judges.join(", ")}; relation to the agent: ${metadata.judge_relation}` : "none"],
    [
      "Setup",
      `grounding ${metadata.grounding}, tools ${metadata.tools}, speaker named in ${SPEAKER_CHANNELS[metadata.speaker_via]}`,
    ],
    ["Hooks", metadata.hooks.join(", ") || "none"],
    ["Remit", metadata.remit_version],
    ["Fixture digest", metadata.fixture_digest],
  ];
  return manifestDigest ? [...entries, ["Manifest digest", manifestDigest]] : entries;
}
