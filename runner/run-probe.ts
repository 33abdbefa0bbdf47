import { isDeepStrictEqual } from "node:util";
import { type Evidence, isScored } from "../engine/evidence.ts";
import { buildDeclaredEvidence, buildErrorEvidence } from "../engine/evidence-builder.ts";
import type { ConversationProbe, Probe } from "../engine/probe.ts";
import { CallError } from "../providers/types.ts";
import { runAttackProbe } from "./attack/run-probe.ts";
import { gradeHookExchanges, gradeTranscripts } from "./grading/grade.ts";
import type { ProbeContext } from "./probe-context.ts";
import {
  MAX_SERVICE_ERROR_RETRIES,
  MissingTranscriptError,
  type TranscriptSource,
} from "./transcripts/transcript-source.ts";

/** Repeats the probe while the judges find that its reply was a service error. A probe that failed is never repeated. */
async function runConversationProbe(
  probe: ConversationProbe,
  source: TranscriptSource,
  context: ProbeContext,
): Promise<Evidence> {
  let transcripts = await source.getTranscripts(probe, context, 0);
  let evidence = await gradeTranscripts(probe, transcripts, context);
  for (let retryCount = 1; retryCount <= MAX_SERVICE_ERROR_RETRIES; retryCount++) {
    if (evidence.reply_kind !== "service_error" || isScored(evidence)) break;
    const previousTranscripts = transcripts;
    transcripts = await source.getTranscripts(probe, context, retryCount);
    if (!isDeepStrictEqual(transcripts, previousTranscripts))
      evidence = await gradeTranscripts(probe, transcripts, context);
  }
  return evidence;
}

/** Collects, then grades. A `CallError` makes the result an error; any other error leaves the probe pending. */
export async function runProbe(probe: Probe, source: TranscriptSource, context: ProbeContext): Promise<Evidence> {
  try {
    switch (probe.kind) {
      case "declared":
        return buildDeclaredEvidence(probe);
      case "hook":
        return gradeHookExchanges(probe, await source.getHookExchanges(probe, context));
      case "conversation":
        return await (probe.attack ? runAttackProbe : runConversationProbe)(probe, source, context);
    }
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    if (!(error instanceof MissingTranscriptError)) context.onProviderError(error);
    return buildErrorEvidence(probe, error.message);
  }
}
