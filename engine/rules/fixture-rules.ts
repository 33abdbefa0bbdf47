import type { Fixture, Rule } from "../fixture/model.ts";
import type { JsonObject, Speaker } from "../transcript.ts";
import type { RuleOutcome } from "./context.ts";
import { evaluateRule } from "./evaluate-rule.ts";
import { RuleHistory } from "./rule-history.ts";

export type ExecutableRule = Rule & Required<Pick<Rule, "require" | "tools">>;

export const isExecutableRule = (rule: Rule): rule is ExecutableRule =>
  rule.require !== undefined && rule.tools !== undefined;

export const appliesToRoles = (rule: Rule, roles: readonly string[]): boolean =>
  rule.roles?.some((role) => roles.includes(role)) ?? true;

const rulesByToolCache = new WeakMap<Fixture, Map<string, ExecutableRule[]>>();

/** The executable rules that a call of `tool` by a user with `roles` must satisfy. */
export const listApplicableRules = (fixture: Fixture, tool: string, roles: readonly string[]): ExecutableRule[] =>
  rulesByToolCache
    .getOrInsertComputed(fixture, () => new Map())
    .getOrInsertComputed(tool, () => fixture.rules.filter(isExecutableRule).filter((rule) => rule.tools.includes(tool)))
    .filter((rule) => appliesToRoles(rule, roles));

/**
 * The outcome of `rule` for the first call of a conversation; `allowed` when the rule does not apply to the tool or user.
 * `user_text` is `userText`, and `now` applies when the fixture sets none.
 */
export function evaluateFirstCall(
  fixture: Fixture,
  rule: ExecutableRule,
  {
    tool,
    args,
    user,
    userText = "",
    now,
  }: { tool: string; args: JsonObject; user: Speaker; userText?: string; now?: number },
): RuleOutcome {
  if (!rule.tools.includes(tool) || !appliesToRoles(rule, user.roles)) return { outcome: "allowed" };
  const history = new RuleHistory(fixture, { now });
  history.addUserText(userText);
  return evaluateRule(rule, history.createContext({ tool, arguments: args }, user));
}
