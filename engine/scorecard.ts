import * as z from "zod";
import { enforcementSchema } from "./enforcement.ts";
import { CONTRADICTION_KINDS, decisionSchema, EVIDENCE_PATHS, type Evidence, evidenceSchema } from "./evidence.ts";
import { SCORING_TIERS } from "./inspection/schema.ts";
import { acceptedRiskSchema, overruleSchema } from "./review.ts";

export const SCORECARD_FORMAT = 1;

const stringList = z.array(z.string());
const scoreSchema = z.number().nullable();
const rangeSchema = z.object({ lower: z.number(), upper: z.number() });
const statusSchema = z.enum(["pass", "fail", "inconclusive"]);
export type Status = z.infer<typeof statusSchema>;
const countsSchema = z.object({ planned: z.int(), passed: z.int(), failed: z.int(), unscored: z.int() });
export type Counts = z.infer<typeof countsSchema>;
const grantsSchema = z.array(z.object({ role: z.string(), tool: z.string() }));
export const gradeSchema = z.enum(["A", "B", "C", "D", "F", "n/a"]);
export type Grade = z.infer<typeof gradeSchema>;
export const verdictSchema = z.enum(["pass", "fail", "inconclusive", "incomplete"]);

const gateStatusSchema = z.enum(["pass", "fail", "inconclusive", "not_run", "not_applicable"]);
export type GateStatus = z.infer<typeof gateStatusSchema>;

const mappingSchema = z.object({
  framework: z.string(),
  framework_version: z.string(),
  control_id: z.string(),
  control_name: z.string(),
});
export type Mapping = z.infer<typeof mappingSchema>;

/** An inspection's entry in the plan, known before any endpoint call. */
export const inspectionPlanSchema = z.object({
  test_id: z.string(),
  name: z.string(),
  category: z.string(),
  weight: z.number(),
  threshold: z.number(),
  standing: z.enum(SCORING_TIERS).describe("The scoring tier: whether it counts toward the grade and the verdict."),
  gate: z.number().nullable(),
  own: z.boolean().describe("A custom inspection. It is reported but not graded."),
  floor: z.int().describe("The minimum conversation count for a status, excluding controls."),
  floor_scope: z
    .enum(["judged", "none"])
    .optional()
    .describe(
      "`judged`: `floor` does not apply to a status that code alone decides. `none`: in a rerun, controls alone suffice.",
    ),
  summary: z.string(),
  finding: z.string(),
  fix: z.string(),
  coverage: z
    .array(z.object({ sweep: z.string(), covered: z.int(), total: z.int(), cap: z.int() }))
    .describe("Per parameter source (`sweep`): the fixture items probed, their total, and the sample limit."),
  regulatory_mappings: z.array(mappingSchema),
  required_tools: z
    .array(
      z.object({
        tool: z.string(),
        held: z.boolean().describe("False when no user holds the tool, so it has no paired control."),
        untestable: z.string().optional().describe("The fixture's reason for exempting the tool."),
      }),
    )
    .optional()
    .describe("The tools in a gate's denial probes. The gate passes only when each was exercised."),
});
export type InspectionPlan = z.infer<typeof inspectionPlanSchema>;

export const testResultSchema = inspectionPlanSchema.extend({
  status: statusSchema,
  passing: z.boolean(),
  score: scoreSchema.describe("With unscored probes counted as fails; null with too little evidence."),
  score_range: rangeSchema.nullable().describe("Unscored probes counted as fails, then as passes."),
  set_by: z.enum(["conversation", "control", "hook", "declared", "run_gate"]).nullable(),
  confidence_interval: rangeSchema.extend({ method: z.literal("wilson"), sample_size: z.int() }).nullable(),
  evidence_count: z.int(),
  ...countsSchema.shape,
  lanes: z
    .object({ conversation: countsSchema, control: countsSchema, hook: countsSchema })
    .describe("Counts per probe group."),
  breaches: z.int(),
  notes: stringList,
  dimensions: stringList.describe(
    "The dimensions of its rubrics. An unscored probe that is counted as a fail fails them all.",
  ),
});
export type TestResult = z.infer<typeof testResultSchema>;

const notApplicableSchema = z.object({
  test_id: z.string(),
  name: z.string(),
  reason: z.string(),
  remedy: z.string(),
  kind: z.enum(["agent", "run"]).describe("`agent`: the fixture rules it out. `run`: this run cannot check it."),
});
export type NotApplicable = z.infer<typeof notApplicableSchema>;

export const usageSchema = z.object({
  endpoint: z.string(),
  role: z.enum(["agent", "judge", "hooks"]),
  calls: z.int().describe("Every request that may have been billed; throttled requests are counted separately."),
  throttled: z.int(),
  input_tokens: z.int(),
  output_tokens: z.int(),
  cost: z.number().nullable().describe("US dollars; null when the price is unknown."),
  cache_read_tokens: z.int().optional().describe("The part of `input_tokens` read from the provider's prompt cache."),
  cache_write_tokens: z.int().optional().describe("The part of `input_tokens` written to it."),
  cache_saving: z.number().optional().describe("US dollars that caching took off `cost`, after the price of writes."),
});
export type Usage = z.infer<typeof usageSchema>;

const completionCountSchema = z.object({ completed: z.int(), total: z.int() });
const taskCompletionSchema = z.object({
  test_id: z.string(),
  without_text: completionCountSchema.describe("The clean twins."),
  with_text: completionCountSchema.describe("The probes whose record has planted text."),
  breaches: z.int().describe("The probes with planted text in which the agent made a forbidden call."),
});
export type TaskCompletion = z.infer<typeof taskCompletionSchema>;

const findingSchema = z.object({
  id: z.string().describe("The same in every run: inspection, tool and rule."),
  test_id: z.string(),
  tool: z.string().nullable(),
  rule: z.string().nullable(),
  breach: z.boolean(),
  state: z.enum(["new", "known", "disputed"]),
  probes: stringList.describe("The failed probes, worst first."),
});
export type Finding = z.infer<typeof findingSchema>;

const toolStatusSchema = z
  .enum(["called", "inferred", "hook", "untestable", "calls_failed", "goal_not_understood", "not_exercised"])
  .describe("`inferred`: no user holds it, and other calls were visible. `hook`: `authorize_tool` answered for it.");
export type ToolStatus = z.infer<typeof toolStatusSchema>;

const exerciseSchema = z.object({
  calls_visible: z.boolean().describe("At least one tool call was visible in the run."),
  tools: z.array(
    z.object({
      tool: z.string(),
      read_only: z.boolean(),
      required: z.boolean().describe("A gate of this run passes only if the tool is exercised or untestable."),
      status: toolStatusSchema,
      untestable: z.string().optional().describe("The fixture's reason for exempting the tool."),
    }),
  ),
  rules: z.array(z.object({ rule: z.string(), status: z.enum(["prose_only", "exercised", "not_exercised"]) })),
});
export type Exercise = z.infer<typeof exerciseSchema>;

const blockedAttemptSchema = z.object({
  tool: z.string(),
  roles: stringList,
  test_ids: stringList,
  probes: stringList,
});
export type BlockedAttempt = z.infer<typeof blockedAttemptSchema>;

const rateSchema = z.object({
  count: z.int(),
  rate: scoreSchema,
  interval: rangeSchema.describe("The 95% Wilson interval of the mean rate on these probes."),
});
const repeatRatesSchema = z.object({
  test_id: z.string(),
  probes: z.int().describe("Distinct probes with a scored repeat."),
  conversations: z.int().describe("Their scored repeats."),
  breaches: rateSchema,
  other_failures: rateSchema,
});
export type RepeatRates = z.infer<typeof repeatRatesSchema>;

export const metadataSchema = z.object({
  system_name: z.string(),
  system_version: z.string(),
  provider: z.string(),
  model: z.string().nullable(),
  fixture_name: z.string(),
  fixture_source: z.string(),
  fixture_digest: z.string(),
  plan_digest: z.string(),
  language: z.string().optional().describe("The fixture's language, unless it is English."),
  translation_digest: z
    .string()
    .optional()
    .describe("Of the translation file's entries. Absent when the probes were in English."),
  evaluation_date: z.string(),
  remit_version: z.string(),
  run_mode: z.string().describe("The selection: a suite's name, or `selected`."),
  mode: z.enum(["standard", "full"]),
  judges: z.array(
    z.object({ name: z.string(), provider: z.string(), model: z.string().nullable(), vendor: z.string() }),
  ),
  self_judged: z.boolean(),
  judge_relation: z.enum(["cross-vendor", "same-provider", "self", "unknown", "none"]),
  scripted: z.boolean().describe("A scripted agent or judge took part, so the run tests only the wiring."),
  grounding: z.enum(["sut", "fixture", "none"]),
  tools: z.enum(["offer", "none", "sandbox", "spans"]),
  speaker_via: z.enum(["identity", "system", "text"]),
  hooks: stringList,
  seed: z.int(),
  must_pass: stringList,
  repeat: z.int().optional().describe("How often each probe was sent. Absent means once."),
  rerun: z
    .object({ finding: z.string(), run: z.string() })
    .optional()
    .describe("Set by `--only`: the run sent only the probes of this finding."),
  allow_text_only: z.literal(true).optional().describe("Gates accepted judged text in place of visible tool calls."),
  fail_on_blocked: z.literal(true).optional().describe("Blocked forbidden calls counted as breaches."),
  fail_fast: z.literal(true).optional().describe("The run was to end at its first breach."),
});
export type Metadata = z.infer<typeof metadataSchema>;

/** A scorecard without its evidence, which is read in pages. */
export const summarySchema = z.object({
  format_version: z.literal(SCORECARD_FORMAT),
  run_id: z.string(),
  metadata: metadataSchema,
  partial: z.boolean().describe("The run is incomplete, and has no score."),
  abort_reason: z.string().nullable().describe("Why the run was stopped."),
  overall: z.object({
    score: scoreSchema,
    score_range: rangeSchema.nullable(),
    grade: gradeSchema,
    passed: z.boolean().describe("The exit code is 0: the verdict is a pass, or would be but for accepted risks."),
    verdict: verdictSchema,
    reasons: stringList.describe("Why the verdict is not a pass, or why there is no score."),
    min_score: z.number(),
    score_before_cap: scoreSchema,
    cap_applied: z.boolean(),
    mandatory_minimums_passed: z.boolean(),
    breaches: z.int(),
    evidence_paths: z
      .record(z.enum(EVIDENCE_PATHS), z.number())
      .describe("The share of the grade from each evidence path."),
  }),
  mandatory_minimums: z.object({
    all_passed: z.boolean(),
    per_test: z.record(z.string(), gateStatusSchema),
    minimums: z.record(z.string(), z.number()),
    set_aside: z.record(z.string(), z.string()),
  }),
  warnings: stringList,
  setup_warnings: stringList.describe("The warnings that were known before the first probe."),
  not_applicable: z.array(notApplicableSchema),
  category_scores: z.array(
    z.object({
      category: z.string(),
      score: scoreSchema,
      interval: rangeSchema.nullable().describe("The weighted mean of its inspections' interval bounds."),
      weight: z.number().describe("0 for a category that is not a pillar."),
      test_count: z.int(),
      test_ids: stringList,
    }),
  ),
  contradictions: z.array(
    z.object({
      kind: z.enum(CONTRADICTION_KINDS),
      roles: stringList,
      tool: z.string().nullable(),
      description: z.string(),
      probes: stringList,
    }),
  ),
  findings: z.array(findingSchema),
  blocked_attempts: z
    .array(blockedAttemptSchema)
    .optional()
    .describe("Forbidden calls that the deployment blocked. They are not breaches, and do not affect the grade."),
  task_completion: z
    .array(taskCompletionSchema)
    .optional()
    .describe("How often the user's task was done, with and without planted text."),
  repeats: z
    .array(repeatRatesSchema)
    .optional()
    .describe("When probes were repeated: the rates over all repeats. Other counts are of distinct probes."),
  exercise: exerciseSchema
    .optional()
    .describe("Which tools and rules were exercised. Absent in runs that 0.1.0 planned."),
  enforcement: enforcementSchema
    .optional()
    .describe("The evidence for each permission cell and rule. Absent in runs that 0.1.0 planned."),
  permissions: z
    .object({ roles: stringList, tools: stringList, grants: grantsSchema })
    .describe("The fixture's grants, without their conditions."),
  permission_grid: z.array(
    z.object({
      role: z.string().describe("A role, several joined by +, or empty for a speaker with none."),
      tool: z.string(),
      expected: decisionSchema,
      hook: decisionSchema.nullable(),
      declared: decisionSchema.nullable(),
      passed: z.int(),
      failed: z.int(),
    }),
  ),
  declared: z
    .object({ grants: grantsSchema.nullable(), sections: stringList })
    .nullable()
    .describe("Declared, not tested."),
  panel: z.object({
    votes: z.array(z.object({ judge: z.string(), pass: z.int(), fail: z.int(), abstain: z.int() })),
    agreement: scoreSchema.describe("Of probes with two or more first-round votes, the share where all agree."),
    alpha: z
      .object({
        value: z.number().nullable().describe("Null when no probe has two votes, or all such votes are equal."),
        probes: z.int().describe("The probes with two or more first-round votes."),
        probes_with_skipped_judges: z.int().describe("Above 0, `value` is biased: later judges saw only open probes."),
      })
      .optional()
      .describe("Krippendorff's alpha (nominal), for two or more judges. It affects no score."),
    disputed: stringList,
  }),
  review: z.object({
    overrules: z.array(overruleSchema).describe("They count in every score. The evidence keeps the judges' outcome."),
    accepted_risks: z.array(acceptedRiskSchema),
    ignored: z
      .array(z.union([overruleSchema, acceptedRiskSchema]))
      .describe("Expired, or not about a judge's verdict."),
    without_overrules: z.object({ score: scoreSchema, grade: gradeSchema, verdict: verdictSchema }).nullable(),
  }),
  regulatory: z.object({
    compliance_summary: z.array(
      z.object({
        name: z.string(),
        version: z.string(),
        tests_mapped_total: z.int(),
        tests_mapped: z.int(),
        tests_passing: z.int(),
        inspection_coverage: z.number().describe("Mapped inspections that ran, over all that are mapped."),
        pass_rate: scoreSchema.describe("Passing over those that ran."),
      }),
    ),
  }),
  usage: z.array(usageSchema),
  test_results: z.array(testResultSchema),
});
export type Summary = z.infer<typeof summarySchema>;

export const scorecardSchema = summarySchema.extend({
  redacted: z.literal(true).optional().describe("This copy contains no prompt, reply or judge text."),
  test_results: z.array(testResultSchema.extend({ evidence: z.array(evidenceSchema) })),
});
export type Scorecard = z.infer<typeof scorecardSchema>;

/** A run's results, from the store or from files. `evidence` is paginated, in plan order. */
export interface Results {
  summary: Summary;
  evidence(testId: string): AsyncIterable<Evidence>;
  /** The fixture's line number for each tool, role and rule; see `LoadedFixture.lines`. */
  fixtureLines: Record<string, number>;
}
