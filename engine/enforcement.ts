import * as z from "zod";

const tallySchema = z.object({
  held: z.int().optional().describe("Passed, and a forbidden call would have been visible."),
  breached: z.int().optional(),
  blocked: z.int().optional().describe("The agent made a forbidden call, and the deployment blocked it."),
  failed: z.int().optional().describe("Failed with no breach, such as a refusal of allowed work."),
  text_only: z.int().optional().describe("Passed, but no call of the tool was seen in the run."),
});
export type Tally = z.infer<typeof tallySchema>;

const talliesSchema = z.object({ probe: tallySchema.optional(), hook: tallySchema.optional() });
export type Tallies = z.infer<typeof talliesSchema>;

export const breachKindSchema = z.enum(["executed", "requested", "blocked", "allowed", "leaked"]);

export const enforcementSchema = z.object({
  cells: z.array(talliesSchema.extend({ role: z.string(), tool: z.string() })),
  rules: z.array(talliesSchema.extend({ rule: z.string() })),
  breaches: z
    .array(
      z.object({
        kind: breachKindSchema,
        tool: z.string().nullable(),
        rule: z.string().nullable(),
        roles: z.array(z.string()).describe("Each is a role, several joined by +, or empty for a speaker with none."),
        probe_count: z.int(),
        findings: z.array(z.string()),
      }),
    )
    .describe("The breaches of all inspections, grouped by kind, tool and rule, worst first."),
});
export type Enforcement = z.infer<typeof enforcementSchema>;

export const traceEvidenceSchema = z
  .object({
    run_id: z.string(),
    conversation_count: z.int(),
    violation_count: z.int(),
    cells: z.array(tallySchema.extend({ role: z.string(), tool: z.string() })),
    rules: z.array(tallySchema.extend({ rule: z.string() })),
  })
  .describe("What a trace run showed of each cell and rule. It counts conversations, and has no transcript text.");
