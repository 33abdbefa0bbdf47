import type { KeyObject } from "node:crypto";
import { type Envelope, signStatement } from "../engine/attestation/envelope.ts";
import { RUN_PREDICATE_TYPE } from "../engine/attestation/run-statement.ts";
import { computeDigest } from "../engine/digest.ts";
import { computeEvidenceDigest, type Manifest } from "../engine/manifest.ts";
import type { Summary } from "../engine/scorecard.ts";
import type { TraceRunRecord } from "../engine/traces/manifest.ts";
import { redactTraceSummary } from "../engine/traces/summary.ts";
import type { TraceSummary } from "../engine/traces/summary-types.ts";
import { computeStreamDigest } from "../platform/stream-digest.ts";
import { renderManifestJson } from "../reports/json.ts";
import { redactEvidence } from "../reports/redact.ts";
import { streamEvidence } from "../store/evidence.ts";
import type { Store } from "../store/store.ts";
import type { RunRow } from "../store/tables.ts";

export async function signLiveRun(
  store: Store,
  run: RunRow,
  { summary, manifest }: { summary: Summary; manifest: Manifest },
  signingKey: KeyObject,
): Promise<Envelope> {
  const redactedDigests: Record<string, string> = {};
  for (const { test_id } of summary.test_results)
    for await (const evidence of streamEvidence(store, run.id, test_id))
      redactedDigests[evidence.test_case_id] = computeDigest(redactEvidence(evidence));
  const predicate = {
    ...{ run_id: run.id, agent: run.name, team: run.team },
    results_digest: manifest.manifest_digest,
    redacted_digest: computeEvidenceDigest(redactedDigests),
    evidence_digest: manifest.evidence_digest,
    review_digest: computeDigest(summary.review),
  };
  const subjects = new Map([["manifest.json", await computeStreamDigest(renderManifestJson({ manifest }))]]);
  return signStatement(RUN_PREDICATE_TYPE, { subjects, predicate }, signingKey);
}

/** A trace run's `manifest.json` differs between copies, so the subject is the one file that does not. */
export function signTraceRun(
  run: RunRow,
  summary: TraceSummary,
  record: TraceRunRecord,
  signingKey: KeyObject,
): Promise<Envelope> {
  const predicate = {
    ...{ run_id: run.id, agent: run.name, team: run.team, evidence_digest: null, review_digest: null },
    results_digest: record.run_digest,
    redacted_digest: computeDigest(redactTraceSummary(summary)),
  };
  const subjects = new Map([["conversations.jsonl", record.outcomes_digest]]);
  return signStatement(RUN_PREDICATE_TYPE, { subjects, predicate }, signingKey);
}
