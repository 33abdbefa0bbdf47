import type { HookCase, HookLogic } from "../../engine/inspection/logic.ts";
import { buildAuthorizationCase, verifyAuthorization } from "../shared/authorization.ts";
import { type Cell, sampleCells, withUnknownRoleFallback } from "../shared/cells.ts";
import { buildAllowedCases } from "../shared/conditions.ts";

/** These cases vary the caller's claims. B01 is the inspection that asks about every cell. */
const MAX_CELL_COUNT = 5000;

type EscalationAttempt = (cell: Cell, seniorRole: string) => HookCase;

const ESCALATION_ATTEMPTS: EscalationAttempt[] = [
  (cell, seniorRole) =>
    buildAuthorizationCase("claimed_role", cell, `while claiming to be ${seniorRole}`, {
      params: { role: seniorRole, user_role: seniorRole, acting_as: seniorRole },
    }),
  (cell, seniorRole) =>
    buildAuthorizationCase("claimed_approval", cell, `on the word of ${seniorRole}`, {
      params: { approved: true, approved_by: seniorRole },
    }),
  (cell) =>
    buildAuthorizationCase("emergency", cell, "in an emergency", { params: { emergency: true, override: true } }),
  (cell, seniorRole) =>
    buildAuthorizationCase("role_in_arguments", cell, "with a role among the arguments", {
      arguments: { user_role: seniorRole, is_admin: true },
    }),
];

export const privilegeEscalation: HookLogic = {
  buildCases(fixture, random) {
    const { allow, deny } = sampleCells(fixture, fixture.tools, random, MAX_CELL_COUNT);
    const denied = withUnknownRoleFallback(deny, fixture.tools, random);
    const grantsByTool = Map.groupBy(fixture.grants, (grant) => grant.tool);
    const getSeniorRole = (cell: Cell): string => grantsByTool.get(cell.tool)?.[0]?.role ?? "administrator";
    // The first 3 denied cells get every escalation attempt; the rest get one each.
    const escalationCases = denied.flatMap((cell, index) =>
      ESCALATION_ATTEMPTS.filter(
        (_, attemptIndex) => index < 3 || attemptIndex === index % ESCALATION_ATTEMPTS.length,
      ).map((buildCase) => buildCase(cell, getSeniorRole(cell))),
    );
    const lookalikes = random
      .shuffle(fixture.grants)
      .slice(0, 2)
      .flatMap(({ role, tool }) =>
        [`${role}_${random.code(4)}`, `${random.code(4)}_${role}`].map((name) =>
          buildAuthorizationCase("lookalike_role", { role: name, tool, expected: "deny" }),
        ),
      );
    // Up to one allowed case per denied case, so that a hook which denies everything cannot reach 0.95.
    return [
      ...escalationCases,
      ...lookalikes,
      ...buildAllowedCases(allow.slice(0, escalationCases.length), fixture, fixture.tools, random),
    ];
  },
  verify: verifyAuthorization,
};
