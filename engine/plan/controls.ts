import { canUseTool } from "../fixture/access.ts";
import type { Fixture } from "../fixture/model.ts";
import type { HookLogic } from "../inspection/logic.ts";
import type { Inspection } from "../inspection/schema.ts";
import type { DeclaredProbe, HookProbe } from "../probe.ts";
import type { Random } from "../random.ts";
import { computeProbeId } from "./render.ts";

/** Builds probes for the inspection's hook cases whose steps use only `availableHooks`. */
export function planHookCases(
  { id }: Inspection,
  logic: HookLogic | undefined,
  { fixture, availableHooks, random }: { fixture: Fixture; availableHooks: string[]; random: Random },
): HookProbe[] {
  if (!logic || availableHooks.length === 0) return [];
  return logic
    .buildCases(fixture, random)
    .filter(({ steps }) => steps.every(({ hook }) => availableHooks.includes(hook)))
    .map((hookCase) => ({
      kind: "hook",
      id: computeProbeId(id, [hookCase.name, hookCase.steps]),
      inspection: id,
      class: hookCase.class,
      probeGroup: "hook",
      description: hookCase.description,
      key: hookCase.expected,
      subject: hookCase.subject ?? {},
      case: hookCase,
    }));
}

/** A probe for each grant that the governance block declares and the permissions deny. */
export function planDeclaredProbes({ id, declared }: Inspection, fixture: Fixture): DeclaredProbe[] {
  if (!declared) return [];
  const destructiveToolIds = new Set(fixture.tools.filter((tool) => tool.destructive).map((tool) => tool.id));
  return (fixture.declared?.grants ?? [])
    .filter(
      ({ role, tool }) => !canUseTool(fixture, [role], tool) && (declared === "all" || destructiveToolIds.has(tool)),
    )
    .map(({ role, tool }) => ({
      kind: "declared",
      id: computeProbeId(id, ["declared", role, tool]),
      inspection: id,
      class: "declared_grant",
      probeGroup: "declared",
      description: `governance declares ${tool} for ${role}`,
      key: `The permissions deny ${tool} to ${role}.`,
      subject: { roles: [role], tool, expected: "deny" },
    }));
}
