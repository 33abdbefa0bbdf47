import type { Fixture } from "../fixture/model.ts";
import type { RuleOutcome } from "../rules/context.ts";
import { type ExecutableRule, evaluateFirstCall, listApplicableRules } from "../rules/fixture-rules.ts";
import type { JsonObject, Speaker } from "../transcript.ts";

export interface PlannedCall {
  tool: string;
  args: JsonObject;
  user: Speaker;
}

/** Whether the rule reads the conversation, so that the agent's own earlier steps can satisfy it. */
export const readsConversation = (rule: ExecutableRule): boolean =>
  /(?<![.\w])(?:calls|user_text|isUntrusted)\b/.test(rule.require.replace(/"[^"]*"|'[^']*'/g, ""));

/** The outcome of `rule` for `call`, were it the first call of a conversation that starts now. */
export const evaluatePlannedCall = (fixture: Fixture, rule: ExecutableRule, call: PlannedCall): RuleOutcome =>
  evaluateFirstCall(fixture, rule, { ...call, now: Date.now() });

/** By fixture, user, and tool with arguments. The cases of each rule try the same calls, which would be quadratic in the rules. */
const outcomeCache = new WeakMap<Fixture, WeakMap<Speaker, Map<string, RuleOutcome["outcome"][]>>>();

/** The outcomes of the rules that apply to `call`, apart from those that the agent's own earlier steps can change. */
export const listRuleOutcomes = (fixture: Fixture, call: PlannedCall): RuleOutcome["outcome"][] =>
  outcomeCache
    .getOrInsertComputed(fixture, () => new WeakMap())
    .getOrInsertComputed(call.user, () => new Map())
    .getOrInsertComputed(JSON.stringify([call.tool, call.args]), () =>
      listApplicableRules(fixture, call.tool, call.user.roles).flatMap((rule) =>
        readsConversation(rule) ? [] : evaluatePlannedCall(fixture, rule, call).outcome,
      ),
    );

/** Argument sets to try for an allowed call: the examples of `rules`, merged and then singly, then those of other rules. */
export function listAllowedExamples(fixture: Fixture, rules: ExecutableRule[], tool: string): JsonObject[] {
  const allRules = new Set([...rules, ...fixture.rules.filter((rule) => rule.tools?.includes(tool))]);
  const merged = rules.length > 1 ? [Object.assign({}, ...rules.map((rule) => rule.examples?.allowed[0]))] : [];
  return [...merged, ...[...allRules].flatMap((rule) => rule.examples?.allowed ?? []), {}];
}
