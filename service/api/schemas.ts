// The API's response schemas. The browser code imports these types, so this file imports only from engine/.

import * as z from "zod";
import { accessEntrySchema, grantSchema } from "../../engine/access.ts";
import { comparisonSchema } from "../../engine/compare/comparison.ts";
import { evidenceSchema } from "../../engine/evidence.ts";
import { reviewSchema } from "../../engine/review.ts";
import { gradeSchema, summarySchema, usageSchema, verdictSchema } from "../../engine/scorecard.ts";
import { runLabelsSchema } from "../../engine/standing/labels.ts";
import { standingSchema } from "../../engine/standing/standing.ts";

const timestampSchema = z.iso.datetime();

export const problemSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
export type Problem = z.infer<typeof problemSchema>;

export const callerSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    ...grantSchema.shape,
    kind: z.enum(["token", "user"]),
    grants: z.array(grantSchema).describe("A user may have several. The header `Remit-Team` selects one."),
  })
  .meta({ id: "Token" });
export type Caller = z.infer<typeof callerSchema>;

/** The response of `GET /auth/status`. */
export interface SignInStatus {
  /** The URL that starts a sign-in. Null without OpenID Connect. */
  url: string | null;
  has_session: boolean;
  error: string | null;
}

export const storedReviewSchema = z
  .object({
    id: z.string(),
    run_id: z.string().describe("The run in which it was made."),
    created_at: timestampSchema,
    withdrawn_at: timestampSchema.nullable(),
    review: reviewSchema,
  })
  .meta({ id: "Review" });
export type ApiReview = z.infer<typeof storedReviewSchema>;

export const runSchema = z
  .object({
    id: z.string(),
    kind: z
      .enum(["audit", "traces", "attack"])
      .describe(
        "A trace run counts conversations, and has its results under `traces/`. An attack run has no scorecard.",
      ),
    agent: z.string(),
    team: z.string().nullable(),
    state: z
      .enum(["running", "stopping", "stopped", "finished", "abandoned"])
      .describe("`abandoned`: the process that ran it has gone."),
    resumable: z.boolean().describe("It has ended with probes still to score."),
    paused: z.string().nullable().describe("What the run is waiting for."),
    stop_cause: z.string().nullable(),
    stop_reason: z.string().nullable(),
    planned: z.int(),
    passed: z.int(),
    failed: z.int(),
    unscored: z.int(),
    verdict: verdictSchema.nullable().describe("Null while the run has no scorecard."),
    grade: gradeSchema.nullable(),
    score: z.number().nullable(),
    gates: summarySchema.shape.mandatory_minimums.shape.per_test.nullable(),
    ...runLabelsSchema.shape,
    created_at: timestampSchema,
    ended_at: timestampSchema.nullable(),
  })
  .meta({ id: "Run" });
export type Run = z.infer<typeof runSchema>;

export const runDetailSchema = runSchema
  .extend({
    previous_run_id: z
      .string()
      .nullable()
      .describe("The finished run before it with the same parameters, to compare it with."),
  })
  .meta({ id: "RunDetail" });
export type RunDetail = z.infer<typeof runDetailSchema>;

export const progressSchema = runSchema.extend({
  seconds_left: z.int().nullable(),
  usage: z.array(usageSchema.meta({ id: "Usage" })),
});
export type RunProgress = z.infer<typeof progressSchema>;

const agentSchema = z
  .object({
    name: z.string(),
    team: z.string().nullable(),
    configured: z.boolean().describe("It is in the config, so it can be audited from here. Else it only has runs."),
    schedule: z.string().nullable(),
    pool: z.string().nullable().describe("The workers that audit it."),
    parameters: z.array(z.string()).optional().describe("The placeholders in its URL, if it has any."),
    standing: standingSchema,
    last_run: runSchema.nullable(),
    last_finished: runSchema
      .nullable()
      .describe(
        "The run of `standing.run_id`, else the latest finished run that is no variant. Use `standing` to decide whether the agent passes.",
      ),
    trend: z
      .array(
        runSchema
          .pick({ id: true, created_at: true, score: true, verdict: true })
          .extend({ deleted: z.literal(true).optional().describe("Only these fields of the run remain.") }),
      )
      .describe("The latest finished runs, oldest first."),
  })
  .meta({ id: "Agent" });
export type Agent = z.infer<typeof agentSchema>;

const traceSourceSchema = z
  .object({
    name: z.string(),
    last_run: runSchema.nullable(),
    last_result: runSchema.nullable().describe("The latest run that audited a conversation."),
    missed_schedule: z.string().nullable().describe("Set when a scheduled run was missed since the last finished one."),
  })
  .meta({ id: "TraceSource" });
export type TraceSource = z.infer<typeof traceSourceSchema>;

const spendTotalsSchema = z.object({
  calls: z.int(),
  input_tokens: z.int(),
  output_tokens: z.int(),
  cost: z.number().describe("US dollars, for the calls whose price and bill are known."),
  unsettled_cost: z
    .number()
    .describe("Reserved for calls in flight or cut off, which may have been billed. Budgets count it."),
  unpriced_calls: z.int().describe("Calls to models whose price is unknown, which `cost` leaves out."),
});
export type SpendTotals = z.infer<typeof spendTotalsSchema>;

export const spendSchema = z
  .object({
    month: z.string(),
    total: spendTotalsSchema,
    agents: z.array(spendTotalsSchema.extend({ name: z.string() })),
    endpoints: z.array(spendTotalsSchema.extend({ name: z.string() })),
    days: z.array(spendTotalsSchema.extend({ day: z.iso.date() })),
  })
  .meta({ id: "Spend" });
export type Spend = z.infer<typeof spendSchema>;

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export const createPageSchema = <Item>(itemSchema: z.ZodType<Item>): z.ZodType<Page<Item>> =>
  z.object({ items: z.array(itemSchema), next_cursor: z.string().nullable().describe("Null on the last page.") });

export const summaryResponseSchema = summarySchema.meta({ id: "Summary" });
export const evidenceResponseSchema = evidenceSchema.meta({ id: "Evidence" });
export const comparisonResponseSchema = comparisonSchema.meta({ id: "Comparison" });
export const agentPageSchema = createPageSchema(agentSchema).meta({ id: "AgentPage" });
export const traceSourcePageSchema = createPageSchema(traceSourceSchema).meta({ id: "TraceSourcePage" });
export const accessLogPageSchema = createPageSchema(accessEntrySchema).meta({ id: "AccessLogPage" });
export const reviewPageSchema = createPageSchema(storedReviewSchema).meta({ id: "ReviewPage" });
export const runPageSchema = createPageSchema(runSchema).meta({ id: "RunPage" });
export const evidencePageSchema = createPageSchema(evidenceResponseSchema).meta({ id: "EvidencePage" });
