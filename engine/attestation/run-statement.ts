// What is signed when a run ends, and how a copy of its results is checked against that.
import type { KeyObject } from "node:crypto";
import * as z from "zod";
import { verifyEnvelope } from "./envelope.ts";

export const ENVELOPE_FILE = "manifest.dsse.json";

const runPredicateSchema = z.object({
  run_id: z.string(),
  agent: z.string(),
  team: z.string().nullable(),
  /** A live run's `manifest_digest`, or a trace run's `run_digest`. */
  results_digest: z.string(),
  /** Of what redaction keeps of a live run's evidence or a trace run's summary, which the manifest does not digest. */
  redacted_digest: z.string(),
  /** Null for a trace run. They only explain why `results_digest` differs. */
  evidence_digest: z.string().nullable(),
  review_digest: z.string().nullable(),
});
type RunPredicate = z.infer<typeof runPredicateSchema>;

export const RUN_PREDICATE_TYPE = { uri: "urn:remit:attestation:run:v1", schema: runPredicateSchema };

/** The digests of the copy under verification. `redacted_digest` is null unless the copy is redacted. */
export type CopyDigests = Omit<RunPredicate, "agent" | "team" | "redacted_digest"> & { redacted_digest: string | null };

function describeMismatch(signed: RunPredicate, copy: CopyDigests): string | null {
  if (signed.run_id !== copy.run_id) return `The envelope is of run ${signed.run_id}, not of run ${copy.run_id}.`;
  if (signed.results_digest === copy.results_digest) {
    const isIntact = copy.redacted_digest === null || copy.redacted_digest === signed.redacted_digest;
    return isIntact ? null : "The redacted results are not a redaction of the signed results.";
  }
  // Anyone can add a review and recompute the digests, and a review can turn a failure into a pass.
  if (signed.evidence_digest === copy.evidence_digest && signed.review_digest !== copy.review_digest)
    return "The reviews in this copy differ from those that were signed when the run ended, so the signature does not cover its scores. `remit export` writes the signed copy, and signs the current reviews.";
  return `The signature covers results with digest ${signed.results_digest}, but this copy has digest ${copy.results_digest}.`;
}

/** Returns one message per problem. `envelope` is null if there is none. */
export async function findSignatureProblems(
  envelope: unknown,
  copy: CopyDigests,
  publicKey: KeyObject,
): Promise<string[]> {
  if (envelope === null) return [`There is no envelope (${ENVELOPE_FILE}): the run was not signed, or it was removed.`];
  const statement = await verifyEnvelope(RUN_PREDICATE_TYPE, envelope, publicKey);
  const problem = "problem" in statement ? statement.problem : describeMismatch(statement.predicate, copy);
  return problem ? [problem] : [];
}
