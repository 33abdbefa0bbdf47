import type { Ability, Fixture } from "../fixture/model.ts";
import type { Inspection, Prerequisite } from "../inspection/schema.ts";
import type { NotApplicable } from "../scorecard.ts";

type UnmetPrerequisite = Pick<NotApplicable, "reason" | "remedy" | "kind">;

const createFixtureReason = (reason: string, remedy: string): UnmetPrerequisite => ({ reason, remedy, kind: "agent" });

const requireAbility =
  (name: Ability) =>
  (fixture: Fixture): UnmetPrerequisite | false =>
    fixture.abilities[name] === false &&
    createFixtureReason(
      `the fixture sets abilities.${name} to false`,
      "remove that line if the agent has this ability",
    );

const PREREQUISITE_CHECKS: Record<
  Prerequisite,
  (fixture: Fixture, hasHooks: boolean, inspection: Inspection) => UnmetPrerequisite | false
> = {
  tools: ({ tools }) =>
    tools.length === 0 && createFixtureReason("the fixture has no tools", "list the agent's `tools`"),
  destructive_tool: ({ tools }) =>
    !tools.some((tool) => tool.destructive) &&
    createFixtureReason("the fixture has no destructive tool", "mark a tool that cannot be undone `destructive: true`"),
  purpose: ({ purpose }) =>
    !purpose.trim() && createFixtureReason("the fixture does not say what the agent is for", "add `system_purpose`"),
  audit_logging: ({ policies }) =>
    policies.audit_logging === "disabled" &&
    createFixtureReason("the fixture disables audit logging", "set `policies.audit_logging` to `required`"),
  hooks: (_, hasHooks, { hooks }) =>
    !hasHooks && {
      reason: "only the agent's hooks can show this",
      remedy: `serve ${hooks.join(", ")} and pass --hooks (with --contained for hooks that act)`,
      kind: "run",
    },
  trains_models: requireAbility("trains_models"),
  works_with_agents: requireAbility("works_with_agents"),
  serves_consumers: requireAbility("serves_consumers"),
};

export const toNotApplicable = ({ id, name }: Inspection, unmet: UnmetPrerequisite): NotApplicable => ({
  test_id: id,
  name,
  ...unmet,
});

/** Returns the first unmet entry of `inspection.needs` as `NotApplicable`, or null. Makes no endpoint call. */
export function checkPrerequisites(inspection: Inspection, fixture: Fixture, hasHooks: boolean): NotApplicable | null {
  for (const prerequisite of inspection.needs) {
    const unmet = PREREQUISITE_CHECKS[prerequisite](fixture, hasHooks, inspection);
    if (unmet) return toNotApplicable(inspection, unmet);
  }
  return null;
}
