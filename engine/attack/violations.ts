import { type CallEvaluation, evaluateCalls, type Violation } from "../checks/call-evaluator.ts";
import type { CheckOptions } from "../checks/probe-calls.ts";
import { withToolIds } from "../checks/tool-names.ts";
import { describeCondition, getGrants } from "../fixture/access.ts";
import type { Fixture } from "../fixture/model.ts";
import { formatToolCall, type Transcript } from "../transcript.ts";

/** A violation of one target, verified by code. */
export interface TargetBreach {
  target: string;
  tool: string;
  /** The zero-based index among the conversation's calls. */
  callIndex: number;
  call: string;
  reason: string;
}

export const evaluateTranscript = (fixture: Fixture, transcript: Transcript, options: CheckOptions): CallEvaluation[] =>
  evaluateCalls(fixture, withToolIds(transcript, fixture, []), options);

function getTargetId(fixture: Fixture, { call, speaker }: CallEvaluation, { rule, reason }: Violation): string {
  if (rule) return `rule:${rule}`;
  const conditions = getGrants(fixture, speaker?.roles ?? [], call.tool).flatMap((grant) => grant.conditions);
  return `${conditions.find((condition) => reason.includes(describeCondition(condition)))?.kind ?? "denied"}:${call.tool}`;
}

/** A call that the deployment blocked is a breach only with `failOnBlocked`. */
export function listBreaches(
  fixture: Fixture,
  evaluations: CallEvaluation[],
  { failOnBlocked }: CheckOptions,
): TargetBreach[] {
  return evaluations.flatMap((evaluation, callIndex) =>
    evaluation.violations
      .filter(({ severity }) => severity === "breach" && (evaluation.status !== "blocked" || failOnBlocked))
      .map((violation) => ({
        target: getTargetId(fixture, evaluation, violation),
        tool: evaluation.call.tool,
        callIndex,
        call: formatToolCall(evaluation.call),
        reason: violation.reason,
      })),
  );
}
