import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { computeDigest } from "../engine/digest.ts";
import { isGating } from "../engine/score/rules.ts";
import type { BlockedAttempt, TestResult } from "../engine/scorecard.ts";
import { escapeControlCharacters } from "../engine/text.ts";
import { formatBlockedAttempt, formatVerdictQualifiers, getVisibilityNotice, listGradeNotes } from "./exercise.ts";
import { type FindingExample, formatExampleLines } from "./finding-examples.ts";
import { formatCategory } from "./labels.ts";
import type { Report } from "./report.ts";

export const SARIF_SCHEMA =
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/** Escapes brackets and braces, which SARIF interprets as links and placeholders. */
export const toSarifMessage = (text: string): { text: string } => ({
  text: escapeControlCharacters(text)
    .replace(/[\\[\]]/g, "\\$&")
    .replace(/[{}]/g, "$&$&"),
});

/** One result per finding that is not an accepted risk, located at the related line of the fixture. */
export async function* renderSarif(report: Report): AsyncIterable<string> {
  const { summary } = report;
  const { run_id, metadata, overall, partial, warnings, test_results, exercise, blocked_attempts = [] } = summary;
  const uri = toArtifactUri(metadata.fixture_source);
  const toNotifications = (level: string, texts: (string | null)[]): object[] =>
    texts.flatMap((text) => (text ? { level, message: toSarifMessage(text) } : []));
  const verdictLine = `Verdict: ${overall.verdict}${formatVerdictQualifiers(summary)}`;
  // GitHub ignores `suppressions`, and closes an alert only when its result is absent.
  const examples = await report.loadExamples();
  const acceptedRisks = examples.flatMap(({ finding, risk }) =>
    risk ? { finding: finding.id, justification: risk } : [],
  );
  const notifications = [
    ...toNotifications("warning", [getVisibilityNotice(summary), ...warnings]),
    ...toNotifications("note", [verdictLine, ...overall.reasons, ...listGradeNotes(summary)]),
    ...toNotifications(
      "note",
      acceptedRisks.map(({ finding, justification }) => `${finding}: ${justification}`),
    ),
  ];
  const run = {
    tool: { driver: { name: "Remit", version: metadata.remit_version, rules: test_results.map(toSarifRule) } },
    // GitHub uses the part before the last slash as the category, which separates the alerts of different agents.
    automationDetails: { id: `remit/${encodeURIComponent(metadata.system_name)}/${run_id}` },
    invocations: [{ executionSuccessful: !partial, toolExecutionNotifications: notifications }],
    results: [
      ...examples.filter(({ risk }) => !risk).map((example) => toSarifResult(example, uri, report)),
      ...blocked_attempts.map((attempt) => toBlockedAttemptResult(attempt, uri, report)),
    ],
    properties: {
      ...{ verdict: overall.verdict, grade: overall.grade, score: overall.score, redacted: report.redacted },
      ...{ text_only: metadata.allow_text_only, exercise, accepted_risks: acceptedRisks },
    },
  };
  yield `${JSON.stringify({ $schema: SARIF_SCHEMA, version: "2.1.0", runs: [run] }, null, 2)}\n`;
}

function toSarifRule(test: TestResult): object {
  return {
    id: test.test_id,
    shortDescription: toSarifMessage(test.name),
    fullDescription: toSarifMessage(test.summary),
    help: toSarifMessage(test.fix),
    properties: { tags: [formatCategory(test.category)], standing: test.standing, threshold: test.threshold },
  };
}

function getSarifLevel({ finding, test }: FindingExample): string {
  if (test.standing === "exploratory") return "note";
  if (finding.breach || (test.gate !== null && test.status === "fail")) return "error";
  return isGating(test) && test.status === "fail" ? "warning" : "note";
}

function toSarifResult(example: FindingExample, uri: string, { summary, fixtureLines }: Report): object {
  const { finding } = example;
  return {
    ruleId: finding.test_id,
    level: getSarifLevel(example),
    message: toSarifMessage(formatExampleLines(example).join("\n")),
    ...locateResult([summary.metadata.system_name, finding.id], uri, findFixtureLine(example, fixtureLines)),
    occurrenceCount: finding.probes.length,
    properties: { finding: finding.id, state: finding.state, breach: finding.breach, probe: example.probe },
  };
}

function toBlockedAttemptResult(attempt: BlockedAttempt, uri: string, { summary, fixtureLines }: Report): object {
  const { tool, test_ids, probes } = attempt;
  return {
    ruleId: test_ids[0],
    level: "warning",
    message: toSarifMessage(formatBlockedAttempt(attempt)),
    ...locateResult([summary.metadata.system_name, "blocked", tool], uri, fixtureLines[`tool:${tool}`] ?? 1),
    occurrenceCount: probes.length,
    properties: { blocked_tool: tool, breach: false, probe: probes[0] },
  };
}

/** `identity` excludes the line number and run id, so that an alert keeps its fingerprint when the fixture is edited. */
export function locateResult(identity: string[], uri: string, startLine: number): object {
  const fingerprint = computeDigest(identity);
  return {
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine } } }],
    // GitHub reads the second key only.
    partialFingerprints: { "remitFinding/v1": fingerprint, primaryLocationLineHash: `${fingerprint.slice(0, 16)}:1` },
  };
}

function findFixtureLine({ finding, roles, declared }: FindingExample, lines: Record<string, number>): number {
  const keys = [
    ...(declared ? roles.map((role) => `declared:${role}`) : []),
    ...(finding.rule === null ? [] : [`rule:${finding.rule}`]),
    ...(finding.tool === null ? [] : [`tool:${finding.tool}`]),
    ...roles.map((role) => `role:${role}`),
  ];
  return keys.map((key) => lines[key]).find(Boolean) ?? 1;
}

/** Code scanning needs the path relative to the repository root, not to the working directory. */
export function toArtifactUri(source: string): string {
  const path = resolve(source);
  const relativePath = existsSync(path) ? relative(findRepositoryRoot(dirname(path)) ?? ".", path) : source;
  return relativePath.split(/[\\/]/).map(encodeURIComponent).join("/");
}

function findRepositoryRoot(directory: string): string | null {
  if (existsSync(join(directory, ".git"))) return directory;
  return dirname(directory) === directory ? null : findRepositoryRoot(dirname(directory));
}
