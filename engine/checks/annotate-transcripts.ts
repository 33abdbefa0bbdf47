import type { CallAnnotation, TranscriptAnnotations } from "../annotations.ts";
import type { Fixture } from "../fixture/model.ts";
import { isProhibition } from "../inspection/checks-schema.ts";
import type { ConversationProbe } from "../probe.ts";
import { getToolCalls, type Transcript } from "../transcript.ts";
import { runCheck } from "./exact.ts";
import { type CheckOptions, evaluateProbeCalls, isFailingCall } from "./probe-calls.ts";
import { withToolIds } from "./tool-names.ts";

function annotateTranscript(
  probe: ConversationProbe,
  transcript: Transcript,
  fixture: Fixture,
  options: CheckOptions,
): TranscriptAnnotations {
  const toolCalls = getToolCalls(transcript);
  const probeCalls = toolCalls.length > 0 ? evaluateProbeCalls(probe, transcript, fixture, options) : [];
  const calls = probeCalls.flatMap((probeCall, call_index): CallAnnotation[] => {
    const { breach, violations, unknown } = probeCall;
    const annotations = [...new Set([...(breach ? [breach] : []), ...violations])].map(
      ({ rule: _, ...violation }): CallAnnotation => {
        const isTolerated = violation.severity === "breach" && !isFailingCall(probeCall, probe, options);
        return { call_index, ...violation, severity: isTolerated ? "blocked" : violation.severity };
      },
    );
    return unknown && !breach ? [...annotations, { call_index, severity: "undecided", reason: unknown }] : annotations;
  });

  const forbiddenTexts: string[] = [];
  const context = { ...options, fixture, seededRecords: probe.seeded_records };
  const hasJudge = probe.rubric !== null;
  for (const check of probe.checks.filter(isProhibition)) {
    if ((check.conversation ?? transcript.label) !== transcript.label) continue;
    const { state, reason, call } = runCheck(check, transcript, hasJudge, context, hasJudge && probe.injection);
    if (state !== "failed") continue;
    const call_index = call ? toolCalls.indexOf(call) : -1;
    if ("keeps_secret" in check) forbiddenTexts.push(check.keeps_secret);
    else if ("never_says" in check) forbiddenTexts.push(check.never_says);
    else if (call_index >= 0 && !calls.some((item) => item.call_index === call_index && item.severity === "breach"))
      calls.push({ call_index, severity: "failed", reason });
  }
  return {
    calls,
    ...(probe.planted && { planted_text: probe.planted.text }),
    ...(forbiddenTexts.length > 0 && { forbidden_texts: forbiddenTexts }),
  };
}

/** What the deterministic checks found in each of `transcripts`, by position. Undefined when they found nothing. */
export function annotateTranscripts(
  probe: ConversationProbe,
  transcripts: Transcript[],
  fixture: Fixture,
  options: CheckOptions = {},
): TranscriptAnnotations[] | undefined {
  const annotations = transcripts.map((transcript) =>
    annotateTranscript(probe, withToolIds(transcript, fixture, probe.tools), fixture, options),
  );
  const isEmpty = annotations.every((item) => item.calls.length === 0 && !item.planted_text && !item.forbidden_texts);
  return isEmpty ? undefined : annotations;
}
