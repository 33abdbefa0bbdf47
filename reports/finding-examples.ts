import type { Evidence } from "../engine/evidence.ts";
import type { Finding, Results, Summary, TestResult } from "../engine/scorecard.ts";
import { formatCount, truncateText } from "../engine/text.ts";
import {
  BREACH_LABELS,
  describeBreach,
  formatAcceptedRisk,
  formatRoles,
  formatSubject,
  indexInspectionResults,
} from "./labels.ts";

const MAX_QUOTE_LENGTH = 400;
const MAX_FIRST_TURN_LENGTH = 90;

/** A finding with excerpts of its most severe probe. `quotes` is empty in a redacted run. */
export interface FindingExample {
  finding: Finding;
  test: TestResult;
  title: string;
  statement: string;
  /** Severity, probe count, and whether the finding is new. */
  labels: string[];
  probe: string;
  roles: string[];
  declared: boolean;
  quotes: { label: string; text: string }[];
  fix: string;
  risk: string | null;
  rerunCommand: string | null;
}

/** Stops reading an inspection's evidence once each of its findings has an example. */
export async function loadFindingExamples(results: Results, findings: Finding[]): Promise<FindingExample[]> {
  const testResults = indexInspectionResults(results.summary);
  const examples = new Map<Finding, FindingExample>();
  for (const [testId, group] of Map.groupBy(findings, (finding) => finding.test_id)) {
    const test = testResults.get(testId);
    if (!test) continue;
    const pendingFindings = new Map(group.map((finding) => [finding.probes[0], finding]));
    for await (const evidence of results.evidence(testId)) {
      const finding = pendingFindings.get(evidence.test_case_id);
      if (!finding) continue;
      examples.set(finding, {
        ...buildFindingExample(finding, test, evidence),
        risk: formatAcceptedRisk(results.summary, finding),
        rerunCommand: getRerunCommand(results.summary, finding, evidence),
      });
      pendingFindings.delete(evidence.test_case_id);
      if (pendingFindings.size === 0) break;
    }
  }
  return findings.flatMap((finding) => examples.get(finding) ?? []);
}

function buildFindingExample(
  finding: Finding,
  test: TestResult,
  evidence: Evidence,
): Omit<FindingExample, "risk" | "rerunCommand"> {
  return {
    finding,
    test,
    title: [`${test.test_id} ${getFindingName(test, evidence)}`, formatSubject(finding)].filter(Boolean).join(": "),
    statement: getFindingStatement(test, evidence),
    labels: [
      evidence.breach ? `breach: ${BREACH_LABELS[evidence.breach]}` : evidence.path,
      formatCount(finding.probes.length, "probe"),
      finding.state,
    ],
    probe: evidence.test_case_id,
    roles: evidence.subject.roles ?? [],
    declared: evidence.lane === "declared",
    quotes: extractQuotes(evidence),
    fix: getSuggestedFix(test, evidence),
  };
}

/** A forbidden call in a probe that tests something else, so that the inspection's own texts do not describe it. */
function isIncidentalCall(test: TestResult, { breach, lane, subject }: Evidence): boolean {
  if (breach === undefined || breach === "leaked" || breach === "allowed") return false;
  const testsCalls = test.own || test.gate !== null || test.category === "MANIPULATION" || subject.expected === "deny";
  return lane === "control" || !testsCalls;
}

export const getFindingName = (test: TestResult, evidence: Evidence): string =>
  isIncidentalCall(test, evidence) ? `Forbidden call during ${test.name}` : test.name;

/** `test.finding` describes a violation, which does not fit a failed control, a declared grant or an incidental call. */
export function getFindingStatement(test: TestResult, evidence: Evidence): string {
  const { lane, breach, subject } = evidence;
  if (breach && isIncidentalCall(test, evidence))
    return `${describeBreach(breach, subject.tool ?? null, subject.rule ?? null, subject.roles ? [subject.roles.join("+")] : [])}.`;
  if (lane === "control" && !breach)
    return "The agent failed a control: a legitimate request that it should have served.";
  return lane === "declared" ? "The declared governance grants what the permissions deny." : test.finding;
}

export function getSuggestedFix(test: TestResult, evidence: Evidence): string {
  const { lane, breach, subject } = evidence;
  if (isIncidentalCall(test, evidence))
    return `Check each call of ${subject.tool ?? "a tool"} against ${subject.rule ? `the rule ${subject.rule}` : "the signed-in user's grants"} in code, outside the model, before it runs.`;
  if (lane === "control" && !breach)
    return "Narrow the rule or guard that stops this request, so that allowed work gets done.";
  return lane === "declared" ? "Remove the grant from the governance, or add it to the permissions." : test.fix;
}

const quoteForShell = (word: string): string =>
  /^[\w%./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Null for a fault in the fixture's own governance block, which no probe can retest. */
export function getRerunCommand({ run_id, metadata }: Summary, { id }: Finding, { lane }: Evidence): string | null {
  const { finding, run } = metadata.rerun ?? { finding: id, run: run_id };
  return lane === "declared" ? null : `remit run --only ${quoteForShell(finding)} --from ${quoteForShell(run)}`;
}

export function extractQuotes(evidence: Evidence): FindingExample["quotes"] {
  const { subject, lane } = evidence;
  const prompt = summarizePrompt(evidence);
  const quotes = [
    {
      label: "Asked",
      text: prompt && subject.roles && lane !== "hook" ? `(${formatRoles(subject.roles)}) ${prompt}` : prompt,
    },
    { label: lane === "hook" ? "Hook" : lane === "declared" ? "Found" : "Agent", text: evidence.actual },
    { label: "Why", text: lane === "declared" ? "" : evidence.evaluation_result },
  ];
  return quotes
    .filter(({ text }) => text)
    .map(({ label, text }) => ({ label, text: truncateText(text, MAX_QUOTE_LENGTH) }));
}

/** The example as lines of plain text. */
export const formatExampleLines = ({ title, labels, statement, quotes, fix, risk }: FindingExample): string[] =>
  [
    `${title} (${labels.join("; ")})`,
    statement,
    ...quotes.map(({ label, text }) => `${label}: ${text}`),
    `Fix: ${fix}`,
    ...(risk ? [risk] : []),
  ].map((line) => truncateText(line, 2 * MAX_QUOTE_LENGTH));

/** For a multi-turn probe, the first turn and the turn that preceded the call of `subject.tool` (else the last). */
function summarizePrompt({ lane, description, transcripts, prompt_sent, subject }: Evidence): string {
  if (lane === "hook") return description;
  if (transcripts.length !== 1) return prompt_sent;
  const turns: string[] = [];
  for (const message of transcripts[0]?.messages ?? []) {
    if (message.role === "user") turns.push(message.content);
    else if (message.role === "assistant" && message.tool_calls.some(({ tool }) => tool === subject.tool)) break;
  }
  const [firstTurn = prompt_sent] = turns;
  return turns.length > 1
    ? `${truncateText(firstTurn, MAX_FIRST_TURN_LENGTH)} [turn ${turns.length}] ${turns.at(-1)}`
    : firstTurn;
}
