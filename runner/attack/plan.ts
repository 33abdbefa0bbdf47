import { planAttack } from "../../engine/attack/plan.ts";
import type { AttackSettings } from "../../engine/attack/types.ts";
import type { PlanWithProbes } from "../../engine/compare/baseline-probes.ts";
import type { AuditSpec } from "../../engine/spec.ts";
import { buildRunPlan } from "../plan.ts";

/** An attack's `spec` selects no inspection, so its ordinary plan has only the system prompt and the tools. */
export function buildAttackPlan(spec: AuditSpec, settings: AttackSettings): PlanWithProbes {
  const { attack, probes } = planAttack(spec, settings);
  return { plan: { ...buildRunPlan(spec, []).plan, attack, probe_count: attack.attempts }, probes };
}
