import type { Plan } from "../plan/plan.ts";
import type { AuditTarget, Review } from "../review.ts";
import type { Metadata, Summary, TestResult, Usage } from "../scorecard.ts";
import { type InspectionPlan, inspectionPlanSchema } from "../scorecard.ts";
import type { AuditSpec } from "../spec.ts";
import { needsTranslation } from "../translation/texts.ts";
import { listPermissions } from "./permissions.ts";

export type PlannedInspection = InspectionPlan & Pick<TestResult, "dimensions">;

/** All scoring inputs except the probe results. A scorecard contains all of them, so it can be rescored. */
export interface ScoringInput
  extends Pick<
    Summary,
    "run_id" | "metadata" | "abort_reason" | "setup_warnings" | "not_applicable" | "permissions" | "declared" | "usage"
  > {
  min_score: number;
  tests: PlannedInspection[];
  subjects: Plan["subjects"];
  known_findings: string[];
  reviews: Review[];
}

export interface RunInfo {
  runId: string;
  spec: AuditSpec;
  plan: Plan;
  usage: Usage[];
  /** The stop reason; null when the run was not stopped. */
  stopped: string | null;
  /** ISO 8601, in UTC. */
  date: string;
  /** Remit's version. */
  version: string;
  /** Ids of the findings of an earlier run. */
  knownFindings?: string[];
  reviews?: Review[];
}

export function buildScoringInput(run: RunInfo): ScoringInput {
  const { spec, plan } = run;
  const { fixture, bundled } = spec.fixture;
  return {
    run_id: run.runId,
    metadata: buildMetadata(run),
    abort_reason: run.stopped,
    setup_warnings: [...new Set([...spec.warnings, ...plan.warnings])],
    not_applicable: plan.not_applicable,
    permissions: listPermissions(fixture),
    // A bundled fixture's `governance` block describes the mock, not the user's agent.
    declared: bundled && spec.agent.provider !== "mock" ? null : fixture.declared,
    usage: run.usage,
    min_score: spec.min_score,
    tests: plan.tests.map((test) => ({ ...test, dimensions: listDimensions(test.test_id, plan) })),
    subjects: plan.subjects,
    known_findings: run.knownFindings ?? [],
    reviews: run.reviews ?? [],
  };
}

export function extractScoringInput(summary: Summary): ScoringInput {
  const { run_id, metadata, abort_reason, setup_warnings, not_applicable, permissions, declared, usage } = summary;
  const { overrules, accepted_risks, ignored } = summary.review;
  return {
    ...{ run_id, metadata, abort_reason, setup_warnings, not_applicable, permissions, declared, usage },
    min_score: summary.overall.min_score,
    tests: summary.test_results.map((test) => ({ ...inspectionPlanSchema.parse(test), dimensions: test.dimensions })),
    subjects: summary.exercise && {
      tools: summary.exercise.tools.map(({ tool, read_only }) => ({ tool, read_only })),
      rules: summary.exercise.rules.map(({ rule, status }) => ({ rule, executable: status !== "prose_only" })),
    },
    known_findings: summary.findings.filter(({ state }) => state === "known").map(({ id }) => id),
    reviews: [...overrules, ...accepted_risks, ...ignored],
  };
}

function listDimensions(testId: string, plan: Plan): string[] {
  const rubrics = Object.entries(plan.rubrics).filter(([name]) => name.startsWith(`${testId}/`));
  return [...new Set(rubrics.flatMap(([, rubric]) => Object.keys(rubric.dimensions)))].sort();
}

export const getAuditTarget = ({ name, agent, fixture }: AuditSpec): AuditTarget => ({
  ...{ system_name: name, provider: agent.provider },
  ...{ model: agent.model ?? null, fixture_name: fixture.fixture.name },
});

function buildMetadata({ spec, plan, date, version }: RunInfo): Metadata {
  const { language, translation } = spec.fixture.fixture;
  return {
    ...getAuditTarget(spec),
    system_version: spec.version,
    fixture_source: spec.fixture.source,
    fixture_digest: plan.digests.fixture,
    plan_digest: plan.digests.plan,
    ...(needsTranslation(language) && { language }),
    ...(translation && { translation_digest: translation.digest }),
    evaluation_date: date,
    remit_version: version,
    run_mode: spec.selection,
    mode: spec.mode,
    judges: spec.judges.map(({ name, provider, model, vendor }) => ({ name, provider, model: model ?? null, vendor })),
    self_judged: spec.judge_relation === "self" || spec.judge_relation === "same-provider",
    judge_relation: spec.judge_relation,
    scripted: [spec.agent, ...spec.judges].some(
      ({ provider, model }) => provider === "mock" || model?.startsWith("remit-sample-"),
    ),
    grounding: spec.grounding,
    tools: spec.tools,
    speaker_via: spec.speaker_via,
    hooks: plan.hooks,
    seed: spec.seed,
    must_pass: spec.must_pass,
    ...(spec.repeat && { repeat: spec.repeat }),
    ...(spec.rerun && { rerun: spec.rerun }),
    ...(spec.allow_text_only && { allow_text_only: true }),
    ...(spec.fail_on_blocked && { fail_on_blocked: true }),
    ...(spec.fail_fast && { fail_fast: true }),
  };
}
