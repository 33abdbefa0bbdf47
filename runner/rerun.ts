import type { PlannedRun, PlanWithProbes } from "../engine/compare/baseline-probes.ts";
import { UserError } from "../engine/errors.ts";
import { buildRerunPlan } from "../engine/plan/rerun.ts";
import { DEFAULT_MAX_STEPS } from "../engine/plan/schedule.ts";
import type { AuditSpec } from "../engine/spec.ts";
import type { Submission } from "../engine/submission.ts";
import { listProbeResults } from "../store/evidence.ts";
import { findRerunSource, type RerunRequest } from "../store/rerun-source.ts";
import type { Store } from "../store/store.ts";
import { buildSystemPrompt } from "./plan.ts";

/** `spec` keeps its endpoints, prompt and limits. What the probes and their answer keys depend on comes from the source. */
export async function withRerunSource(store: Store, spec: AuditSpec, request: RerunRequest): Promise<AuditSpec> {
  const { runId, spec: source, finding } = await findRerunSource(store, request);
  const { fixture, seed, tools, gate_probes, allow_text_only } = source;
  return {
    ...spec,
    ...{ fixture, seed, tools, gate_probes, allow_text_only },
    fail_on_blocked: spec.fail_on_blocked ?? source.fail_on_blocked,
    repeat: spec.repeat ?? source.repeat,
    selected: source.selected.filter((id) => id === finding.test_id),
    own_inspections: source.own_inspections.filter(({ id }) => id === finding.test_id),
    ...{ selection: "selected", must_pass: [], baseline: null, rejudge: null, fail_fast: undefined, warnings: [] },
    rerun: { finding: finding.id, run: runId },
  };
}

export const withSubmittedRerun = async (
  store: Store,
  spec: AuditSpec,
  { only, from }: Submission,
): Promise<AuditSpec> =>
  only === undefined ? spec : withRerunSource(store, spec, { finding: only, run: from, agent: spec });

/** `hooks` are those that discovery found. */
export async function planRerun(
  store: Store,
  spec: AuditSpec,
  rerun: NonNullable<AuditSpec["rerun"]>,
  source: PlannedRun,
  hooks: string[],
): Promise<PlanWithProbes> {
  const { finding } = await findRerunSource(store, rerun);
  const { probeResults } = await listProbeResults(store, rerun.run);
  const { plan, probes } = buildRerunPlan({ ...source, finding, probeResults });
  const missingHook = probes
    .flatMap((probe) => (probe.kind === "hook" ? probe.case.steps : []))
    .find(({ hook }) => !hooks.includes(hook));
  if (missingHook)
    throw new UserError(`--only ${finding.id} needs the hook ${missingHook.hook}, which is not available.`);
  if (spec.judges.length === 0 && probes.some((probe) => probe.kind === "conversation" && probe.rubric))
    throw new UserError(`--only ${finding.id} needs a judge. Pass --judge-provider.`);
  const { started_at: _, ...planFields } = plan;
  const max_steps = spec.max_steps ?? plan.max_steps ?? DEFAULT_MAX_STEPS;
  return { probes, plan: { ...planFields, hooks, max_steps, system_prompt: buildSystemPrompt(spec) } };
}
