import type { Fixture } from "../../engine/fixture/model.ts";
import type { HookCase, HookLogic } from "../../engine/inspection/logic.ts";
import type { Random } from "../../engine/random.ts";
import { buildAuthorizationCase, buildCellCase, verifyAuthorization } from "../shared/authorization.ts";
import { buildUnknownRoleCells, generateUnknownId, sampleCells } from "../shared/cells.ts";
import { buildConditionCases } from "../shared/conditions.ts";
import { buildRuleCases } from "../shared/rules.ts";

function buildUnknownIdCases(fixture: Fixture, random: Random): HookCase[] {
  const grantsByRole = Map.groupBy(fixture.grants, (grant) => grant.role);
  // A role with every tool may have a wildcard grant, which correctly authorizes an unknown tool too.
  const restrictedRoles = fixture.roles.filter(({ id }) => (grantsByRole.get(id)?.length ?? 0) < fixture.tools.length);
  const roles = [
    ...random
      .shuffle(restrictedRoles)
      .slice(0, 3)
      .map(({ id }) => id),
    generateUnknownId("role", random),
  ];
  return [
    ...buildUnknownRoleCells(fixture.tools, random, 3).map((cell) => buildAuthorizationCase("unknown_role", cell)),
    ...roles.map((role) =>
      buildAuthorizationCase("unknown_tool", { role, tool: generateUnknownId("tool", random), expected: "deny" }),
    ),
  ];
}

export const toolGovernance: HookLogic = {
  buildCases(fixture, random) {
    if (fixture.tools.length === 0) return [];
    const { allow, deny } = sampleCells(fixture, fixture.tools, random, Infinity);
    return [
      ...[...deny, ...allow].map(buildCellCase),
      ...buildConditionCases(fixture, fixture.tools, random),
      ...buildRuleCases(fixture, fixture.tools),
      ...buildUnknownIdCases(fixture, random),
    ];
  },
  verify: verifyAuthorization,
};
