import type { KeyObject } from "node:crypto";
import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Context } from "../../config/options.ts";
import { computeKeyId } from "../../engine/attestation/envelope.ts";
import { type CopyDigests, findSignatureProblems } from "../../engine/attestation/run-statement.ts";
import { computeDigest } from "../../engine/digest.ts";
import { UserError } from "../../engine/errors.ts";
import { computeEvidenceDigest, type Manifest } from "../../engine/manifest.ts";
import type { Summary } from "../../engine/scorecard.ts";
import { parseJson } from "../../engine/text.ts";
import { computeFingerprint, findAlterations, verifyRun } from "../../engine/verify.ts";
import { runGates } from "../../inspections/run-gates.ts";
import { readEnvelopeFile } from "../../reports/envelope-file.ts";
import { readManifest, readScorecard } from "../../reports/scorecard-files.ts";
import { SUMMARY_FILE } from "../../reports/traces/files.ts";
import { getRunDocument } from "../../store/documents.ts";
import { getRunResults } from "../../store/evidence.ts";
import type { Store } from "../../store/store.ts";
import { isTraceRun } from "../../store/traces.ts";
import { findRun, withStoredRuns } from "../runs.ts";
import {
  findTraceReportDirectory,
  type TraceVerification,
  verifyStoredTraceRun,
  verifyTraceReports,
} from "../traces/verify.ts";
import { resolveScorecardPath } from "./compare.ts";

export interface Verification {
  run_id: string;
  /** A redacted scorecard holds no transcripts to check. */
  checked: "files" | "redacted files" | "store";
  probes: number;
  remit_version: string;
  manifest_digest: string;
  /** One message per detected alteration. */
  problems: string[];
}

function buildVerification(manifest: Manifest, checked: Verification["checked"], problems: string[]): Verification {
  const { run_id, remit_version, manifest_digest, evidence_digests } = manifest;
  return { run_id, checked, probes: Object.keys(evidence_digests).length, remit_version, manifest_digest, problems };
}

/** `key_id` is present if the signature was checked. */
export type RunVerification = (Verification | TraceVerification) & { key_id?: string };

interface CheckedCopy {
  verification: Verification | TraceVerification;
  /** Called only with a public key. */
  loadSignatureInputs(): Promise<{ envelope: unknown; digests: CopyDigests }>;
}

const getLiveDigests = (manifest: Manifest, summary: Summary, redacted_digest: string | null): CopyDigests => ({
  run_id: manifest.run_id,
  results_digest: manifest.manifest_digest,
  evidence_digest: manifest.evidence_digest,
  review_digest: computeDigest(summary.review),
  redacted_digest,
});

const getTraceDigests = ({ run_id, run_digest }: TraceVerification, redacted_digest: string | null): CopyDigests => ({
  ...{ run_id, results_digest: run_digest, redacted_digest },
  ...{ evidence_digest: null, review_digest: null },
});

async function checkTraceDirectory(directory: string): Promise<CheckedCopy> {
  const verification = await verifyTraceReports(directory);
  async function loadSignatureInputs(): ReturnType<CheckedCopy["loadSignatureInputs"]> {
    const summaryText = await readFile(join(directory, SUMMARY_FILE), "utf8").catch(() => "");
    const redactedDigest = verification.checked === "redacted files" ? computeDigest(parseJson(summaryText)) : null;
    return { envelope: await readEnvelopeFile(directory), digests: getTraceDigests(verification, redactedDigest) };
  }
  return { verification, loadSignatureInputs };
}

async function checkStoredRun(store: Store, runIdOrAlias: string): Promise<CheckedCopy> {
  const { id } = await findRun(store, runIdOrAlias);
  const envelope = await getRunDocument(store, id, "envelope");
  if (await isTraceRun(store, id)) {
    const verification = await verifyStoredTraceRun(store, id);
    return {
      verification,
      loadSignatureInputs: async () => ({ envelope, digests: getTraceDigests(verification, null) }),
    };
  }
  const run = await getRunResults(store, id);
  return {
    verification: buildVerification(run.manifest, "store", await verifyRun(run, run.manifest, runGates)),
    loadSignatureInputs: async () => ({ envelope, digests: getLiveDigests(run.manifest, run.summary, null) }),
  };
}

async function checkScorecardFile(path: string): Promise<CheckedCopy> {
  const saved = await readScorecard(path, computeFingerprint);
  if ("foreign" in saved)
    throw new UserError(`${path} has no format_version: only Remit's scorecards can be verified.`);
  const { summary, redacted, evidence } = saved;
  const manifest = await readManifest(join(dirname(path), "manifest.json"));
  const problems = findAlterations(saved, manifest, runGates);
  async function loadSignatureInputs(): ReturnType<CheckedCopy["loadSignatureInputs"]> {
    const entries = evidence.flat().map(({ probeResult, digest }) => [probeResult.test_case_id, digest]);
    const redactedDigest = redacted ? computeEvidenceDigest(Object.fromEntries(entries)) : null;
    return {
      envelope: await readEnvelopeFile(dirname(path)),
      digests: getLiveDigests(manifest, summary, redactedDigest),
    };
  }
  return {
    verification: buildVerification(manifest, redacted ? "redacted files" : "files", problems),
    loadSignatureInputs,
  };
}

function checkCopy(pathOrRunId: string, context: Context): Promise<CheckedCopy> {
  const traceDirectory = findTraceReportDirectory(resolve(context.cwd, pathOrRunId));
  if (traceDirectory) return checkTraceDirectory(traceDirectory);
  const path = resolveScorecardPath(pathOrRunId, context);
  return path ? checkScorecardFile(path) : withStoredRuns(context, ({ store }) => checkStoredRun(store, pathOrRunId));
}

/**
 * Verifies a report directory, with no store, config or network access. For a run id, verifies the stored run.
 * With `publicKey`, the results must also be those that this key signed.
 */
export async function verifyRunOrScorecard(
  pathOrRunId: string,
  context: Context,
  publicKey?: KeyObject,
): Promise<RunVerification> {
  const { verification, loadSignatureInputs } = await checkCopy(pathOrRunId, context);
  if (!publicKey) return verification;
  const { envelope, digests } = await loadSignatureInputs();
  const problems = [...(await findSignatureProblems(envelope, digests, publicKey)), ...verification.problems];
  return { ...verification, key_id: computeKeyId(publicKey), problems };
}
