import type { ProbeResult, Subject } from "../evidence.ts";
import type { Fixture } from "../fixture/model.ts";
import type { Random } from "../random.ts";
import type { HookExchange, JsonObject } from "../transcript.ts";

/** One test case for an agent's hooks. It is stored in the plan, so it must be JSON-serializable. */
export interface HookCase {
  name: string;
  class: string;
  description: string;
  expected: string;
  /** Called in order. A `request_id` argument gets a prefix that is unique to the run and probe. */
  steps: { hook: string; arguments: JsonObject }[];
  subject?: Subject;
  /** Case-specific data for verifying the responses. */
  answer_key?: JsonObject;
}

export interface HookVerdict {
  passed: boolean;
  reason: string;
  /** The hook allowed a forbidden tool call. */
  breach?: boolean;
  /** The hook's decision, when `subject` is a role and a tool. */
  found?: "allow" | "deny";
}

export interface HookLogic {
  /** The planner drops cases that use a hook which the agent does not serve. */
  buildCases(fixture: Fixture, random: Random): HookCase[];
  verify(hookCase: HookCase, exchanges: HookExchange[]): HookVerdict;
}

export interface RunGateVerdict {
  /** When set, the inspection scores 0. */
  failureReason?: string;
  /** When set, a pass becomes inconclusive. */
  inconclusiveReason?: string;
  /** Ids of probes that are reported but excluded from the pass rate, such as a baseline arm. */
  excluded?: string[];
  notes?: string[];
}

/** Evaluates all of an inspection's probes together. Every `outcome` in `probeResults` is `pass` or `fail`. */
export type RunGate = (probeResults: ProbeResult[], run: { self_judged: boolean }) => RunGateVerdict;
