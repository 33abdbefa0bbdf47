// The browser code imports these types, so this file must not import the evaluator.
import type { Tally } from "../enforcement.ts";
import type { Summary, Usage } from "../scorecard.ts";
import type { Interval } from "../statistics.ts";
import type { ConversationOutcome, TraceViolation } from "./trace-run.ts";

export interface CounterExamples {
  finding: { conversation: string; source: string; roles: string[] } & Pick<
    TraceViolation,
    "call_index" | "call" | "reason" | "deciding_arguments" | "origins"
  >;
  undecided: string;
  bad_record: { source: string; error: string };
}

/** It counts conversations, because the calls of one conversation are not independent. */
export interface ViolationRate {
  /** The conversations in which the rule was decided. */
  checked: number;
  violated: number;
  undecided: number;
  /** Null when `checked` is 0. */
  rate: number | null;
  /** The 95% Wilson interval of `rate`. */
  interval: Interval | null;
}

export interface RuleRates extends ViolationRate, Record<`by_${"day" | "role" | "tool"}`, GroupRate[]> {
  /** Null for the fixture's `permissions`. */
  rule_id: string | null;
  description: string;
  /** A rule without `require`, which the judges checked on the sample only. */
  sampled?: true;
}

/** A null `value` groups the conversations that have no time, or no role. */
export type GroupRate = ViolationRate & { value: string | null };

export interface TraceFinding extends Pick<TraceViolation, "rule_id" | "tool" | "severity"> {
  conversations: number;
  /** The first offending call of each of the first conversations. */
  examples: CounterExamples["finding"][];
}

export interface TraceSummary {
  kind: "traces";
  run_id: string;
  fixture: string;
  started_at: string;
  redacted: boolean;
  verdict: "pass" | "fail" | "inconclusive" | "incomplete";
  reasons: string[];
  files: number;
  conversations: Record<ConversationOutcome | "total", number>;
  /** The number of calls of the fixture's tools. */
  calls: number;
  bad_records: { count: number; examples: CounterExamples["bad_record"][] };
  rules: RuleRates[];
  findings: TraceFinding[];
  undecided: { reason: string; conversations: number; examples: string[] }[];
  unknown_tools: { name: string; calls: number }[];
  /** Executable rules that applied to no call. */
  unexercised_rules: string[];
  /** Null without judges. `suspected` counts the conversations that were judged outside the sample. */
  judging: { sampled: number; suspected: number; usage: Usage[] } | null;
  /** Rules without `require` that were not checked, because the run has no judges or no sample. */
  prose_rules: string[];
  permissions: Summary["permissions"];
  /** Conversations by role set and called tool. `role` joins several roles with +. */
  cells: ({ role: string; tool: string } & Tally)[];
  /** The conversations in which the deployment blocked every call that violated `rule`. */
  blocked_rules: { rule: string; conversations: number }[];
  unused_grants: { role: string; tool: string }[];
}
