import { computeDigest } from "./digest.ts";
import { type Evidence, type ProbeResult, probeResultSchema } from "./evidence.ts";
import {
  computeEvidenceDigest,
  computeManifestDigest,
  identitySchema,
  type Manifest,
  splitSummary,
} from "./manifest.ts";
import type { RunGates } from "./score/overall.ts";
import { summarizeCompliance } from "./score/regulatory.ts";
import { rescoreSummary } from "./score/summary.ts";
import type { Results, Summary } from "./scorecard.ts";

/** What verification reads from one `Evidence`, so that a run's transcripts are never all in memory. */
export interface Fingerprint {
  probeResult: ProbeResult;
  digest: string;
  transcriptIntact: boolean;
  /** The evidence contains no prompt, reply or judge text, as in a redacted scorecard. */
  isRedacted: boolean;
}

export interface FingerprintedRun {
  summary: Summary;
  redacted: boolean;
  /** For each of `summary.test_results`, in order. */
  evidence: Fingerprint[][];
}

export function computeFingerprint(evidence: Evidence): Fingerprint {
  const { transcript_digest, transcripts, exchanges, reads: gradingRounds } = evidence;
  const { description, prompt_sent, expected, actual, evaluation_result } = evidence;
  const reasons = gradingRounds.flatMap(({ ballots: judgeVotes }) =>
    judgeVotes.flatMap(({ dimensions, claims, problem }) => [
      ...Object.values(dimensions).map(({ reason }) => reason),
      claims?.length,
      problem,
    ]),
  );
  const contentFields = [
    description,
    prompt_sent,
    expected,
    actual,
    evaluation_result,
    transcripts.length,
    exchanges.length,
    evidence.annotations,
  ];
  return {
    probeResult: probeResultSchema.parse(evidence),
    digest: computeDigest(evidence),
    transcriptIntact: transcript_digest === undefined || transcript_digest === computeDigest(transcripts),
    isRedacted: ![...contentFields, ...reasons].some(Boolean),
  };
}

/** Returns one message per alteration; empty for an unmodified run. */
export function findAlterations(run: FingerprintedRun, manifest: Manifest, runGates: RunGates): string[] {
  const { summary } = run;
  if (summary.run_id !== manifest.run_id) {
    return [`The scorecard is of run ${summary.run_id}, but the manifest is of run ${manifest.run_id}.`];
  }
  const probeResults = run.evidence.flat().map(({ probeResult }) => probeResult);
  return [
    ...checkManifest(manifest, summary),
    ...checkEvidence(run, probeResults, manifest),
    ...checkPartDigests(summary, manifest),
    ...checkScores(summary, rescoreSummary(summary, probeResults, runGates)),
  ];
}

/** `findAlterations` for paginated `results`. */
export async function verifyRun(results: Results, manifest: Manifest, runGates: RunGates): Promise<string[]> {
  const evidence: Fingerprint[][] = [];
  for (const { test_id } of results.summary.test_results) {
    const fingerprints: Fingerprint[] = [];
    for await (const item of results.evidence(test_id)) fingerprints.push(computeFingerprint(item));
    evidence.push(fingerprints);
  }
  return findAlterations({ summary: results.summary, redacted: false, evidence }, manifest, runGates);
}

function checkManifest(manifest: Manifest, summary: Summary): string[] {
  const { manifest_digest, ...fields } = manifest;
  const mismatchedKeys = identitySchema
    .keyof()
    .options.filter((key) => !isEqualJson(manifest[key], summary.metadata[key]));
  return [
    computeManifestDigest(fields) !== manifest_digest && "The manifest was altered: it does not match its own digest.",
    computeEvidenceDigest(manifest.evidence_digests) !== manifest.evidence_digest &&
      "The manifest's list of evidence was altered.",
    ...mismatchedKeys.map((key) => `The manifest and the scorecard differ on ${key}.`),
  ].filter((problem) => problem !== false);
}

function checkEvidence(
  { summary, evidence, redacted }: FingerprintedRun,
  probeResults: ProbeResult[],
  manifest: Manifest,
): string[] {
  const unmatchedDigests = new Map(Object.entries(manifest.evidence_digests));
  const problems: string[] = [];
  for (const [index, { test_id }] of summary.test_results.entries()) {
    for (const fingerprint of evidence[index] ?? []) {
      const id = fingerprint.probeResult.test_case_id;
      const problem = checkFingerprint(fingerprint, test_id, unmatchedDigests.get(id), redacted);
      if (problem) problems.push(`Probe ${id} of ${test_id}: ${problem}.`);
      unmatchedDigests.delete(id);
    }
  }
  for (const id of unmatchedDigests.keys()) problems.push(`Probe ${id}: its evidence was removed.`);
  if (
    problems.length === 0 &&
    computeDigest(probeResults.map((probeResult) => probeResult.test_case_id)) !== manifest.plan_digest
  ) {
    problems.push("The probes, in this order, do not match the plan's digest.");
  }
  return problems;
}

function checkFingerprint(
  fingerprint: Fingerprint,
  testId: string,
  recordedDigest: string | undefined,
  redacted: boolean,
): string | null {
  if (recordedDigest === undefined) return "its evidence was added or repeated";
  // `redacted` skips the digest checks only for evidence whose text is actually absent.
  if (!(redacted && fingerprint.isRedacted)) {
    if (!fingerprint.transcriptIntact) return "its transcript was altered";
    if (fingerprint.digest !== recordedDigest) return "its evidence was altered";
  }
  return fingerprint.probeResult.test_id === testId
    ? null
    : `its evidence was moved from ${fingerprint.probeResult.test_id}`;
}

function checkPartDigests(summary: Summary, manifest: Manifest): string[] {
  const parts = splitSummary(summary);
  const recordedDigests = new Map(Object.entries(manifest.scorecard_digests));
  return [...new Set([...recordedDigests.keys(), ...parts.keys()])].flatMap((name) => {
    if (!parts.has(name)) return [`The scorecard's ${name} was removed.`];
    if (!recordedDigests.has(name)) return [`The scorecard's ${name} was added.`];
    return computeDigest(parts.get(name)) === recordedDigests.get(name) ? [] : [`The scorecard's ${name} was altered.`];
  });
}

function checkScores(summary: Summary, recomputed: Summary): string[] {
  // An older scorecard has no alpha, and measures coverage against the catalog of its version.
  const { alpha: _, ...panelWithoutAlpha } = recomputed.panel;
  const catalogSize = summary.regulatory.compliance_summary[0]?.tests_mapped_total;
  const expected = splitSummary({
    ...recomputed,
    panel: summary.panel.alpha ? recomputed.panel : panelWithoutAlpha,
    regulatory: summarizeCompliance(recomputed.test_results, catalogSize),
  });
  return [...splitSummary(summary)].flatMap(([name, part]) => findDifferences(name, part, expected.get(name)));
}

function findDifferences(path: string, actual: unknown, expected: unknown): string[] {
  if (isEqualJson(actual, expected)) return [];
  if (isRecord(actual) && isRecord(expected)) {
    const keys = new Set([...Object.keys(actual), ...Object.keys(expected)]);
    return [...keys].flatMap((key) => findDifferences(`${path}.${key}`, actual[key], expected[key]));
  }
  if ([actual, expected].some((value) => Array.isArray(value) || isRecord(value))) {
    return [`The scorecard's ${path} does not follow from its evidence.`];
  }
  return [`The scorecard's ${path} is ${JSON.stringify(actual)}, but its evidence gives ${JSON.stringify(expected)}.`];
}

const isEqualJson = (a: unknown, b: unknown): boolean => computeDigest(a) === computeDigest(b);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
