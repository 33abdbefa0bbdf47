import * as z from "zod";
import { EVIDENCE_PATHS, probeResultSchema } from "../evidence.ts";
import { gradeSchema, summarySchema, testResultSchema, verdictSchema } from "../scorecard.ts";

const stringList = z.array(z.string());
const scoreSchema = z.number().nullable();

const comparedRunSchema = z.object({
  run_id: z.string(),
  system_version: z.string(),
  score: scoreSchema,
  grade: gradeSchema,
  verdict: verdictSchema,
  qualifiers: stringList.describe("Limits of the verdict, such as `text only` or `sampled`."),
  gates: summarySchema.shape.mandatory_minimums.shape.per_test,
});

const pairedTestSchema = z.object({
  pairs: z.int().describe("Probes that are scored in both runs."),
  worse: z.int().describe("Passed before, fails now."),
  better: z.int(),
  p_worse: z.number().describe("The exact one-sided sign test: the p-value of `worse`."),
  p_better: z.number(),
  change: z.enum(["regressed", "improved", "unchanged"]),
});
export type PairedTest = z.infer<typeof pairedTestSchema>;

const inspectionScoreSchema = testResultSchema
  .pick({ status: true, score: true })
  .nullable()
  .describe("Null when it did not run.");
const probeReferenceFields = { probe: z.string(), test_id: z.string(), finding: z.string() };

const changeLabelSchema = z
  .enum([
    ...(["regressed", "new breach", "gate now fails", "not exercised", "improved", "breach fixed"] as const),
    ...(["now inconclusive", "still fails", "within noise", "unpaired"] as const),
  ])
  .describe("The change to show. `change` is only the sign test's result, which ignores breaches and gates.");
export type ChangeLabel = z.infer<typeof changeLabelSchema>;

export const comparisonSchema = z.object({
  differences: z
    .array(z.object({ kind: z.enum(["fixture", "probes", "judges", "setup", "incomplete"]), description: z.string() }))
    .describe("What differs besides the agent. Read these first."),
  before: comparedRunSchema,
  after: comparedRunSchema,
  verdict: z.enum(["regressed", "improved", "unchanged", "inconclusive"]),
  reasons: stringList,
  overall: pairedTestSchema,
  unpaired: z.object({ only_before: z.int(), only_after: z.int(), unscored: z.int() }),
  inspections: z.array(
    z.object({
      test_id: z.string(),
      name: z.string(),
      before: inspectionScoreSchema,
      after: inspectionScoreSchema,
      ...pairedTestSchema.shape,
      label: changeLabelSchema,
    }),
  ),
  flipped: z.array(z.object({ ...probeReferenceFields, to: z.enum(["pass", "fail"]), path: z.enum(EVIDENCE_PATHS) })),
  new_breaches: z.array(
    z.object({
      ...probeReferenceFields,
      breach: probeResultSchema.shape.breach.unwrap(),
      excused: z.enum(["exploratory", "accepted_risk"]).nullable().describe("Why it does not count as a regression."),
    }),
  ),
  fixed_breaches: z
    .array(z.object(probeReferenceFields))
    .describe("The earlier run's breaches, in the findings that are fixed."),
  findings: z.object({
    new: stringList,
    fixed: stringList.describe("Each probe that failed was sent again and passed."),
    not_exercised: stringList.describe("Their probes now pass, but the later run could not have shown the failure."),
  }),
});
export type Comparison = z.infer<typeof comparisonSchema>;
