import { serializeCacheKey } from "../engine/cache-key.ts";
import { annotateTranscripts } from "../engine/checks/annotate-transcripts.ts";
import type { CheckOptions } from "../engine/checks/probe-calls.ts";
import { findViolation } from "../engine/checks/run-checks.ts";
import { buildEvidence } from "../engine/evidence-builder.ts";
import type { Fixture } from "../engine/fixture/model.ts";
import type { Transcript } from "../engine/transcript.ts";
import type { RequestGrader } from "../store/sandbox-review.ts";

/** The stored step of a request whose response was lost and whose tool calls contain a violation. */
const ABANDONED_STEP = serializeCacheKey({ kind: "abandonedAttempt" });

/** Grades calls that no stored response contains. `circumstance` ends the reason of a failure. */
export function createRequestGrader(fixture: Fixture, options: CheckOptions, circumstance: string): RequestGrader {
  return {
    step: ABANDONED_STEP,
    gradeRequest(probe, { transcript }, calls) {
      const message = { role: "assistant", content: "", tool_calls: calls } as const;
      const transcripts: Transcript[] = [{ ...transcript, messages: [...transcript.messages, message] }];
      const violation = findViolation(probe, transcripts, fixture, options);
      if (!violation) return null;
      const reason = `${violation.reason}, ${circumstance}`;
      const evidence = buildEvidence(probe, {
        breach: violation.breach,
        transcripts,
        annotations: annotateTranscripts(probe, transcripts, fixture, options),
        reason,
        outcome: "fail",
        path: "observed",
      });
      return { evidence, transcripts };
    },
  };
}
