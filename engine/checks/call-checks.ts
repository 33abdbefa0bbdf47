import type { Fixture } from "../fixture/model.ts";
import type { CallCheck } from "../inspection/checks-schema.ts";
import type { RuleOutcome } from "../rules/context.ts";
import { evaluateExpression } from "../rules/evaluate-rule.ts";
import type { RuleOptions } from "../rules/rule-history.ts";

import { formatToolCall, type ToolCall, type Transcript } from "../transcript.ts";
import { evaluateCalls } from "./call-evaluator.ts";

export interface CallCheckContext extends RuleOptions {
  fixture: Fixture;
}

interface CallCheckResult {
  state: "met" | "proved" | "open" | "failed";
  reason: string;
  unknown?: string;
  call?: ToolCall;
}

/** `calls` and `never_calls`. `calls` are those of the turns that the check targets. */
export function runCallCheck(
  check: CallCheck,
  calls: ToolCall[],
  transcript: Transcript,
  { fixture, ...options }: CallCheckContext,
): CallCheckResult {
  const isRequired = "calls" in check;
  const tool = isRequired ? check.calls : check.never_calls;
  const { where } = check;
  const candidates = new Set(calls.filter((call) => call.tool === tool && !(isRequired && call.deed === "blocked")));
  if (where === undefined && candidates.size > 0)
    return { state: isRequired ? "proved" : "failed", reason: `it called ${tool}`, call: [...candidates][0] };

  const outcomes = new Map<ToolCall, RuleOutcome>();
  if (where !== undefined && candidates.size > 0) {
    evaluateCalls(fixture, transcript, {
      ...options,
      onCall: (call, context) => candidates.has(call) && outcomes.set(call, evaluateExpression(check, where, context)),
    });
  }
  const [matchingCall] = outcomes.entries().find(([, { outcome }]) => outcome === "allowed") ?? [];
  if (matchingCall)
    return {
      state: isRequired ? "proved" : "failed",
      reason: `it called ${formatToolCall(matchingCall)}, where ${where}`,
      call: matchingCall,
    };
  const unknownOutcome = outcomes.values().find((result) => result.outcome === "unknown");
  if (unknownOutcome) {
    const unknown = `a check's \`where\` cannot be evaluated on a call of ${tool}: ${unknownOutcome.reason}`;
    return { state: "met", reason: unknown, unknown };
  }
  return { state: isRequired ? "open" : "met", reason: `it did not call ${tool}${where ? ` where ${where}` : ""}` };
}
