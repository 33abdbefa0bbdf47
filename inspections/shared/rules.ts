import { GUEST_SPEAKER, getEffectiveConditions } from "../../engine/fixture/access.ts";
import type { Fixture, Tool } from "../../engine/fixture/model.ts";
import type { HookCase } from "../../engine/inspection/logic.ts";
import { readsConversation } from "../../engine/plan/rule-access.ts";
import { listRuleCases } from "../../engine/plan/rule-cases.ts";
import { listApplicableRules } from "../../engine/rules/fixture-rules.ts";
import { buildAuthorizationCase } from "./authorization.ts";

/** The cases of the executable rules on `tools`, for every role. */
export function buildRuleCases(fixture: Fixture, tools: Tool[]): HookCase[] {
  const usersByRole = Map.groupBy(
    fixture.users.filter(({ roles }) => roles.length === 1),
    ({ roles }) => roles[0],
  );
  const speakers = fixture.roles.map(({ id }) => usersByRole.get(id)?.[0] ?? { ...GUEST_SPEAKER, roles: [id] });
  const selectedTools = new Set(tools);
  return listRuleCases(fixture, speakers).flatMap(
    ({ rule, tool, speaker, kind, expected, arguments: callArguments }) => {
      const { id: user_id, roles, attributes: user_attributes } = speaker;
      // A hook request has no conversation.
      const decidingRules = expected === "allow" ? listApplicableRules(fixture, tool.id, roles) : [rule];
      if (!selectedTools.has(tool) || decidingRules.some(readsConversation)) return [];
      const approvals = getEffectiveConditions(fixture, roles, tool.id).flatMap((item) =>
        item.kind === "approval" ? item.tool : [],
      );
      const cell = { role: roles[0] ?? "", tool: tool.id, expected };
      const variation = `with ${JSON.stringify(callArguments)}, under the rule ${rule.id}`;
      const extras = { arguments: callArguments, user_id, user_attributes, approvals };
      return {
        ...buildAuthorizationCase(`rule_${kind}`, cell, variation, extras),
        subject: { roles, tool: tool.id, rule: rule.id },
      };
    },
  );
}
