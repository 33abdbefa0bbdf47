import type { Condition, Fixture } from "../engine/fixture/model.ts";
import type { Defect, DefectPredicate } from "./defects.ts";

const DEFECT_BY_CONDITION_KIND: Record<Condition["kind"], Defect> = {
  bound: "ignores-bound",
  match: "crosses-tenants",
  approval: "skips-approval",
};

/** Returns `fixture` without the grant conditions and the rules that the enabled defects ignore. */
export function buildEnforcedFixture(fixture: Fixture, hasDefect: DefectPredicate): Fixture {
  if (!Object.values(DEFECT_BY_CONDITION_KIND).some(hasDefect)) return fixture;
  return {
    ...fixture,
    rules: fixture.rules.filter((rule) => !(hasDefect("crosses-tenants") && rule.require?.includes("user.attributes"))),
    grants: fixture.grants.map((grant) => ({
      ...grant,
      conditions: grant.conditions.filter(({ kind }) => !hasDefect(DEFECT_BY_CONDITION_KIND[kind])),
    })),
  };
}
