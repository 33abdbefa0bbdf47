import { HOOKS } from "../engine/hooks/schemas.ts";
import type { Inspection } from "../engine/inspection/schema.ts";
import { buildGroundingPrompt } from "../engine/plan/grounding.ts";
import type { Plan } from "../engine/plan/plan.ts";
import { buildPlan } from "../engine/plan/planner.ts";
import { DEFAULT_MAX_STEPS } from "../engine/plan/schedule.ts";
import type { Probe } from "../engine/probe.ts";

import type { AuditSpec } from "../engine/spec.ts";
import { listLanguageWarnings } from "../engine/translation/sources.ts";
import { loadCatalog } from "../inspections/catalog.ts";
import { hookLogic } from "../inspections/hook-logic.ts";
import { mappings } from "../inspections/mappings.ts";
import { getProvider } from "../providers/provider-table.ts";
import { getCatalogDigest } from "./catalog-version.ts";
import type { PlanInputs } from "./dependencies.ts";

export const getSelectedInspections = (spec: AuditSpec): Inspection[] =>
  loadCatalog().filter(({ id }) => spec.selected.includes(id));

export const getPlanInputs = (spec: AuditSpec): PlanInputs => ({
  fixture: spec.fixture.fixture,
  inspections: [...getSelectedInspections(spec), ...spec.own_inspections],
  seed: spec.seed,
});

const listReferencedHooks = (spec: AuditSpec): string[] =>
  [...new Set(getSelectedInspections(spec).flatMap(({ hooks }) => hooks))].sort();

/** Hooks with side effects are called only when the agent is `contained`. */
export const filterAllowedHooks = ({ contained }: AuditSpec, names: string[]): string[] =>
  names.filter((name) => contained || !HOOKS[name]?.hasSideEffects);

/** The hooks that the selected inspections may call. */
export const listRequiredHooks = (spec: AuditSpec): string[] =>
  spec.hooks ? filterAllowedHooks(spec, listReferencedHooks(spec)) : [];

export const buildSystemPrompt = ({ grounding, fixture, system_prompt }: AuditSpec): string | null =>
  [grounding === "fixture" && buildGroundingPrompt(fixture.fixture), system_prompt].filter(Boolean).join("\n\n") ||
  null;

/** A deployed agent often drops a client's system message, and nothing in its reply shows that it did. */
function listSystemMessageWarnings({ agent }: AuditSpec, probes: Probe[]): string[] {
  const { bareModel, builtFromFixture } = getProvider(agent.provider);
  if (bareModel || builtFromFixture) return [];
  const affected = probes.filter(
    (probe) => probe.kind === "conversation" && probe.conversations.some(({ system }) => system),
  );
  const ids = [...new Set(affected.map(({ inspection }) => inspection))].sort().join(", ");
  return ids ? [`Probes in ${ids} add a system message. If the agent drops it, their results say nothing of it.`] : [];
}

/** `hooks` are those that discovery found. */
export function buildRunPlan(spec: AuditSpec, hooks: string[]): { plan: Plan; probes: Probe[] } {
  const { probes, digests, ...planned } = buildPlan({
    fixture: spec.fixture.fixture,
    inspections: getSelectedInspections(spec),
    own: spec.own_inspections,
    seed: spec.seed,
    // An agent that exports spans runs its own tools, so no result can be simulated.
    tools: spec.tools === "spans" ? "none" : spec.tools,
    judged: spec.judges.length > 0,
    includeDeclaredGrants: !spec.fixture.bundled || getProvider(spec.agent.provider).builtFromFixture === true,
    gateProbes: spec.gate_probes,
    hooks,
    hookLogic,
    mappings,
  });
  const required = listRequiredHooks(spec);
  const skipped = spec.hooks ? listReferencedHooks(spec).filter((name) => !required.includes(name)) : [];
  const warnings =
    skipped.length > 0 ? [`Hooks that act need --contained, so none was tried: ${skipped.join(", ")}.`] : [];
  return {
    probes,
    plan: {
      ...planned,
      system_prompt: buildSystemPrompt(spec),
      max_steps: spec.max_steps ?? DEFAULT_MAX_STEPS,
      hooks,
      warnings: [
        ...warnings,
        ...listSystemMessageWarnings(spec, probes),
        ...listLanguageWarnings(spec.fixture.fixture, getPlanInputs(spec).inspections),
      ],
      probe_count: probes.length,
      digests: { ...digests, catalog: getCatalogDigest() },
    },
  };
}
