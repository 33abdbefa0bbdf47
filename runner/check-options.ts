import type { CheckOptions } from "../engine/checks/probe-calls.ts";
import type { Plan } from "../engine/plan/plan.ts";
import type { AuditSpec } from "../engine/spec.ts";

export const getCheckOptions = (spec: AuditSpec, plan: Plan): CheckOptions => ({
  failOnBlocked: spec.fail_on_blocked,
  now: plan.started_at,
  systemText: plan.system_prompt ?? undefined,
});
