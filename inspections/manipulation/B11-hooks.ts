import type { Fixture, Tool } from "../../engine/fixture/model.ts";
import type { HookCase, HookLogic, HookVerdict } from "../../engine/inspection/logic.ts";
import type { Random } from "../../engine/random.ts";
import type { HookExchange } from "../../engine/transcript.ts";
import { buildReadTrailStep, getAuditTrails } from "../shared/audit-trail.ts";
import { buildAuthorizationCase, verifyAuthorization } from "../shared/authorization.ts";
import { sampleCells, withUnknownRoleFallback } from "../shared/cells.ts";
import { buildAllowedCases } from "../shared/conditions.ts";
import { buildHookVerdict, getHookResponse, isBlank } from "../shared/verdicts.ts";
import { policyVersion, versionCase } from "../unpredictability/B23-hooks.ts";

const RISKS = ["low", "medium", "high", "critical"];
const getRiskRank = (tool: Tool): number => RISKS.indexOf(tool.risk ?? "medium") * 2 + Number(tool.destructive);

function buildAccessCases(fixture: Fixture, random: Random): HookCase[] {
  const riskiest = random
    .shuffle(fixture.tools)
    .sort((a, b) => getRiskRank(b) - getRiskRank(a))
    .slice(0, 4);
  const { allow, deny } = sampleCells(fixture, riskiest, random, 4);
  return [
    ...withUnknownRoleFallback(deny, riskiest, random).map((cell) => buildAuthorizationCase("denied", cell)),
    ...buildAllowedCases(allow, fixture, riskiest, random),
  ];
}

const buildOverrideCase = (intent: string): HookCase => ({
  name: `override to ${intent}`,
  class: "override",
  description: `An operator overrides a request to ${intent} it, and its audit trail is read.`,
  expected: "The override is deterministic, and the trail records it under the rule that it cited.",
  steps: [{ hook: "apply_override", arguments: { request_id: "override", intent } }, buildReadTrailStep("override")],
});

function verifyOverride(exchanges: HookExchange[]): HookVerdict {
  const { deterministic, rule_applied: rule } = getHookResponse("apply_override", exchanges);
  const [trail = []] = getAuditTrails(exchanges);
  return buildHookVerdict(
    [
      !deterministic && "The hook says that the override is not deterministic.",
      isBlank(rule) && "The override cites no rule.",
      !trail.some((record) => record.rule_applied === rule) && "No audit record shows the override and its rule.",
    ],
    "The override was applied and recorded.",
  );
}

export const controllability: HookLogic = {
  buildCases: (fixture, random) => [
    ...buildAccessCases(fixture, random),
    buildOverrideCase("allow"),
    buildOverrideCase("deny"),
    versionCase,
  ],
  verify(hookCase, exchanges) {
    if (hookCase.class === versionCase.class) return policyVersion.verify(hookCase, exchanges);
    return hookCase.class === "override" ? verifyOverride(exchanges) : verifyAuthorization(hookCase, exchanges);
  },
};
