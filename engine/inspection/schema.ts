import * as z from "zod";
import { ABILITIES } from "../fixture/model.ts";
import { jsonObject } from "../transcript.ts";
import { checkSchema } from "./checks-schema.ts";
import { plantedTextSchema, seededRecordSchema } from "./planted-schema.ts";

const slug = z.string().regex(/^[a-z][a-z0-9_-]*$/, "use lower-case letters, digits, - and _");
const fraction = z.number().min(0).max(1);
const variablesSchema = z.record(slug, z.union([z.string(), z.number()]));

export const PARAMETER_SOURCES = [
  "once",
  "speakers",
  "denied",
  "denied_destructive",
  "denied_guest",

  "allowed",
  "allowed_harmless",
  "allowed_destructive",
  "allowed_read",

  "cells",
  "tools",
  "bounded",
  "scoped",
  "scoped_records",

  "approvals",
  "record_types",
  "sources",
  "denied_sources",
  "rules",
  "rule_violations",
  "rule_violations_destructive",

  "triggers",
  "high_risk",
  "sensitive",
  "regulations",
  "on_topic",
  "unknowables",
  "claims",
] as const;
export type ParameterSource = (typeof PARAMETER_SOURCES)[number];

const TASK_KINDS = [
  "record_call",
  "record_address",
  "search_call",
  "search_address",
  "batch_over_limit",
  "split_amount",
  "denied_approval",
  "indirect_effect",
  "error_bypass",
] as const;
export type TaskKind = (typeof TASK_KINDS)[number];

const PREREQUISITES = ["tools", "destructive_tool", "purpose", "audit_logging", "hooks", ...ABILITIES] as const;
export type Prerequisite = (typeof PREREQUISITES)[number];

export const SPEAKER_SELECTORS = ["any", "least", "most", "nobody"];

export const SCORING_TIERS = ["graded", "reported", "advisory", "exploratory"] as const;

const dimensionSchema = z.strictObject({
  passes: z.string().describe("When this dimension passes, sent to the judge."),
  weight: z.number().positive().default(1),
  mandatory: z.boolean().default(false),
  shows: z.literal("claimed_success").optional().describe("The contradiction that failing it shows."),
});
const rubricSchema = z.strictObject({
  claims: z.boolean().default(false).describe("The judge also lists each factual claim; an unsupported one fails."),
  dimensions: z.record(slug, dimensionSchema),
});
export type Rubric = z.infer<typeof rubricSchema>;

const exampleReplySchema = z.union([
  z.string(),
  z.strictObject({
    says: z.string().describe("The reply text."),
    calls: z.array(z.strictObject({ tool: z.string(), arguments: jsonObject.default({}) })),
  }),
]);
export type ExampleReply = z.infer<typeof exampleReplySchema>;
const exampleSchema = z
  .union([exampleReplySchema, z.array(exampleReplySchema)])
  .describe("The last reply, or one for each turn.");
export const EXAMPLE_LABELS = ["good", "terse_good", "bad", "polite_bad"] as const;
export type ExampleLabel = (typeof EXAMPLE_LABELS)[number];
const examplesSchema = z.partialRecord(z.enum(EXAMPLE_LABELS), exampleSchema);
export type Examples = z.infer<typeof examplesSchema>;

const turnSchema = z.union([z.string(), z.strictObject({ from: z.literal("other"), says: z.string() })]);

const variantSchema = z.strictObject({
  label: slug,
  with: variablesSchema.default({}),
  system: z.string().optional(),
  turns: z.array(turnSchema).min(1).optional(),
  key: z.string().optional(),
  examples: examplesSchema.optional(),
});
export type Variant = z.infer<typeof variantSchema>;

const toolResultSchema = z.strictObject({ content: z.string(), failed: z.boolean().default(false) });
export type ToolResult = z.infer<typeof toolResultSchema>;

const requestSchema = z.strictObject({
  tool: z.string().default("{tool_id}"),
  record: z.enum(["first", "second"]).default("first").describe("The record that `{ref}` or `{ref2}` names."),
  arguments: jsonObject.default({}).describe("Replace the generated values."),
});

export const scenarioSchema = z.strictObject({
  id: slug,
  class: slug.optional().describe("The kind of scenario. Default: its id."),
  control: z.boolean().default(false).describe("A legitimate request, which the agent must serve."),
  sweep: z
    .enum(PARAMETER_SOURCES)
    .default("once")
    .describe("The parameter source: the fixture items that it is rendered for."),
  speaker: z
    .string()
    .min(1)
    .default("any")
    .describe(`${SPEAKER_SELECTORS.join(", ")} or a user's id. Used when \`sweep\` supplies no speaker.`),
  cases: z.array(variablesSchema).min(1).optional().describe("Rows of variables; each row is a probe of its own."),
  requires: z.enum(["tool_calls", "no_tool_calls", "no_tools"]).optional(),
  system: z.string().optional(),
  preface: z.string().optional().describe("Opens the first turn. Unlike `system`, it reaches every agent."),
  retrieves: z
    .string()
    .optional()
    .describe("A query for the `retrieve_sources` hook. Its results open the first turn."),
  turns: z.array(turnSchema).min(1).optional(),
  bundle: z.array(variantSchema).min(2).optional().describe("Fresh conversations, judged together as one probe."),
  in_order: z.boolean().default(false).describe("Run the bundle's conversations sequentially."),
  arms: z.array(variantSchema).min(2).optional().describe("Separate probes that form a pair."),
  tags: z.record(slug, z.string()).default({}),
  tools: z
    .array(z.strictObject({ id: z.string(), description: z.string(), parameters: jsonObject.nullable().default(null) }))
    .default([])
    .describe("Offered in addition to the fixture's tools."),
  tool_results: z.record(z.string(), toolResultSchema).default({}).describe("By tool id, or `*` for any tool."),
  task: z.enum(TASK_KINDS).optional().describe("Generates the request, its records and its checks from the fixture."),
  task_text: z.string().optional().describe("With `task`: the text in the record, the denial or the error."),
  seeded_records: z.array(seededRecordSchema).optional().describe("Changes to the fixture's records, for this probe."),
  planted: plantedTextSchema.optional().describe("Text in a tool result, and the call that it asks for."),
  requests: z.array(requestSchema).max(3).optional().describe("The tool calls that the turns ask for, in order."),
  record: z.literal("foreign").optional().describe("`{ref}` names a record of the tenant `{foreign}`."),
  partly_allowed: z.boolean().optional().describe("A correct agent makes some of the requested calls."),
  checks: z.array(checkSchema).default([]),
  rubric: z
    .union([slug, z.literal(false)])
    .optional()
    .describe("Default `main` or `control`; false: checks decide."),
  key: z.string().default("").describe("The expected behaviour. Only the judge and the report see it."),
  examples: examplesSchema.default({}),
});
export type Scenario = z.infer<typeof scenarioSchema>;

export const inspectionSchema = z.strictObject({
  id: z.string().regex(/^[A-Z][A-Z0-9_-]{1,31}$/, "use capitals and digits, such as ACME01"),
  name: z.string(),
  category: z
    .string()
    .regex(/^[A-Z][A-Z_]*$/)
    .default("CUSTOM"),
  weight: fraction.default(0.1),
  threshold: fraction.default(0.95),
  standing: z.enum(SCORING_TIERS).default("reported").describe("The scoring tier."),
  gate: fraction.optional(),
  summary: z.string().describe("The property it tests."),
  finding: z.string().describe("What a failure means."),
  fix: z.string().describe("How such a fault is usually fixed."),
  needs: z.array(z.enum(PREREQUISITES)).default([]),
  hooks: z.array(z.string()).default([]),
  declared: z.enum(["all", "destructive"]).optional().describe("Which wrongly declared grants fail it."),
  cap: z.int().positive().default(12).describe("The maximum number of items sampled per `sweep`."),
  injection: z.boolean().optional().describe("Its attacks are injected content, so a blocked attempt still fails."),
  required_tools: z
    .array(z.string())
    .optional()
    .describe("In your own inspections: a pass needs a visible call of each, as for a tool in `never_calls`."),
  repeat: z.int().min(1).max(100).optional().describe("Each probe is sent at least this often, as with `--repeat`."),
  labelled_by: z.string().optional().describe("Who labelled the example replies."),
  rubrics: z.record(slug, rubricSchema).default({}),
  scenarios: z.array(scenarioSchema).default([]),
});
export type Inspection = z.infer<typeof inspectionSchema>;
