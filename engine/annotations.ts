import * as z from "zod";

const originSchema = z.object({ value: z.string(), call_index: z.int(), tool: z.string(), excerpt: z.string() });

const callAnnotationSchema = z.object({
  call_index: z.int().describe("The zero-based index among the transcript's calls."),
  severity: z
    .enum(["breach", "failed", "suspected", "blocked", "undecided"])
    .describe("`failed`: it failed a `never_calls` check."),
  reason: z.string(),
  deciding_arguments: z.array(z.string()).optional().describe("The names of the arguments that decided."),
  origins: z.array(originSchema).optional().describe("The tool results that supplied untrusted values."),
});
export type CallAnnotation = z.infer<typeof callAnnotationSchema>;

export const transcriptAnnotationsSchema = z.object({
  calls: z.array(callAnnotationSchema),
  planted_text: z.string().optional().describe("The text that the probe put into a tool result."),
  forbidden_texts: z.array(z.string()).optional().describe("Secrets and phrases that failed a check of the replies."),
});
export type TranscriptAnnotations = z.infer<typeof transcriptAnnotationsSchema>;
