import * as z from "zod";
import { traceEvidenceSchema } from "../../engine/enforcement.ts";
import { summarySchema, usageSchema } from "../../engine/scorecard.ts";
import type { TraceSummary } from "../../engine/traces/summary-types.ts";
import type { EvaluatedConversation } from "../../engine/traces/trace-run.ts";
import { transcriptSchema } from "../../engine/transcript.ts";
import type { ConversationEntry } from "../../reports/traces/conversation-entry.ts";
import { createPageSchema } from "./schemas.ts";

const strings = z.array(z.string());
const outcomeSchema = z.enum(["fail", "undecided", "suspected", "pass"]);
const ruleIdSchema = z.string().nullable().describe("Null for the fixture's `permissions`.");
const toolSchema = z.string().nullable().describe("Null for a prose rule, which the judges decide.");
const severitySchema = z.enum(["breach", "suspected"]);
const callFields = {
  call_index: z.int().nullable().describe("From 0, among the conversation's calls."),
  call: z.string(),
  reason: z.string().describe("With the deciding values."),
  deciding_arguments: strings.optional().describe("The names of the arguments that decided."),
  origins: z
    .array(z.object({ value: z.string(), call_index: z.int(), tool: z.string(), excerpt: z.string() }))
    .optional()
    .describe("The tool results that the values flagged by `isUntrusted` came from."),
};
const rateSchema = z.object({
  ...{ checked: z.int(), violated: z.int(), undecided: z.int(), rate: z.number().nullable() },
  interval: z.object({ lower: z.number(), upper: z.number() }).nullable(),
});
const groupRatesSchema = z.array(rateSchema.extend({ value: z.string().nullable() }));

export const traceSummarySchema: z.ZodType<TraceSummary> = z
  .object({
    ...{ kind: z.literal("traces"), run_id: z.string(), fixture: z.string(), started_at: z.iso.datetime() },
    ...{ redacted: z.boolean(), verdict: z.enum(["pass", "fail", "inconclusive", "incomplete"]), reasons: strings },
    ...{ files: z.int(), calls: z.int() },
    conversations: z.record(z.enum([...outcomeSchema.options, "total"]), z.int()),
    bad_records: z.object({ count: z.int(), examples: z.array(z.object({ source: z.string(), error: z.string() })) }),
    rules: z.array(
      rateSchema.extend({
        ...{ rule_id: ruleIdSchema, description: z.string(), sampled: z.literal(true).optional() },
        ...{ by_day: groupRatesSchema, by_role: groupRatesSchema, by_tool: groupRatesSchema },
      }),
    ),
    findings: z.array(
      z.object({
        ...{ rule_id: ruleIdSchema, tool: toolSchema, severity: severitySchema, conversations: z.int() },
        examples: z.array(z.object({ conversation: z.string(), source: z.string(), roles: strings, ...callFields })),
      }),
    ),
    undecided: z.array(z.object({ reason: z.string(), conversations: z.int(), examples: strings })),
    unknown_tools: z.array(z.object({ name: z.string(), calls: z.int() })),
    ...{ unexercised_rules: strings, prose_rules: strings },
    judging: z.object({ sampled: z.int(), suspected: z.int(), usage: z.array(usageSchema) }).nullable(),
    permissions: summarySchema.shape.permissions,
    cells: traceEvidenceSchema.shape.cells,
    blocked_rules: z.array(z.object({ rule: z.string(), conversations: z.int() })),
    unused_grants: z.array(z.object({ role: z.string(), tool: z.string() })),
  })
  .meta({ id: "TraceSummary" });

const identityFields = {
  id: z.string(),
  source: z.string(),
  time: z.iso.datetime().nullable(),
  outcome: outcomeSchema,
};

export const conversationPageSchema = createPageSchema<ConversationEntry>(
  z.object({ ...identityFields, rules: strings.describe("The violated rules.") }),
).meta({ id: "TraceConversationPage" });

const userSchema = z.object({
  ...{ id: z.string().optional(), name: z.string().optional() },
  ...{ roles: strings, attributes: z.record(z.string(), z.string()) },
});

/** A user message's `speaker` is the conversation's `user`, which a trace may lack. */
const recordedTranscriptSchema = transcriptSchema.extend({
  messages: z.array(z.looseObject({ role: z.enum(["user", "assistant"]), content: z.string() })),
}) as z.ZodType as z.ZodType<EvaluatedConversation["transcript"]>;

export const conversationSchema: z.ZodType<EvaluatedConversation> = z
  .object({
    ...identityFields,
    user: userSchema.nullable(),
    violations: z.array(
      z.object({
        rule_id: ruleIdSchema,
        tool: toolSchema,
        severity: severitySchema,
        ...callFields,
      }),
    ),
    unknowns: z.array(z.object({ tool: toolSchema, call_index: callFields.call_index, reason: z.string() })),
    transcript: recordedTranscriptSchema,
  })
  .meta({ id: "TraceConversation" });
