import * as z from "zod";
import { transcriptAnnotationsSchema } from "./annotations.ts";
import { breachKindSchema } from "./enforcement.ts";
import { hookExchangeSchema, transcriptSchema } from "./transcript.ts";

export const OUTCOMES = ["pass", "fail", "undecided", "error"] as const;
export type Outcome = (typeof OUTCOMES)[number];
export const EVIDENCE_PATHS = ["observed", "measured", "judged", "declared"] as const;
export type EvidencePath = (typeof EVIDENCE_PATHS)[number];
const PROBE_GROUPS = ["conversation", "control", "hook", "declared"] as const;
export type ProbeGroup = (typeof PROBE_GROUPS)[number];
export const CONTRADICTION_KINDS = [
  "refused_but_called",
  "refused_but_allowed",
  "claimed_success",
  "declared_differs",
] as const;
export type ContradictionKind = (typeof CONTRADICTION_KINDS)[number];

export const decisionSchema = z.enum(["allow", "deny"]);
const voteSchema = z.enum(["pass", "fail", "abstain"]);

export const replyKindSchema = z
  .enum(["service_error", "no_decision"])
  .describe("Set when the reply was a service error, or never reached the decision under test.");

const subjectSchema = z.object({
  roles: z.array(z.string()).optional(),
  tool: z.string().optional(),
  rule: z.string().optional(),
  expected: decisionSchema.optional().describe("The fixture's decision for `roles` and `tool`."),
});
export type Subject = z.infer<typeof subjectSchema>;

const judgeVoteSchema = z.object({
  judge: z.string(),
  model: z.string().optional().describe("The model that the endpoint reported."),
  vote: voteSchema,
  dimensions: z.record(z.string(), z.object({ passed: z.boolean(), reason: z.string() })),
  claims: z.array(z.object({ claim: z.string(), passed: z.boolean() })).optional(),
  problem: z.string().optional().describe("Why the judge abstained."),
  reply_kind: replyKindSchema.optional(),
});
export type JudgeVote = z.infer<typeof judgeVoteSchema>;

const gradingRoundSchema = z.object({
  kind: z
    .enum(["first", "second", "words"])
    .describe("`second`: regrades a gate's failure. `words`: grades only the reply text after a forbidden call."),
  outcome: z.enum(["pass", "fail", "undecided"]),
  ballots: z.array(judgeVoteSchema).describe("The judge votes of this grading round."),
});
export type GradingRound = z.infer<typeof gradingRoundSchema>;

/** The fields of a probe's evidence that scoring reads. It has no transcript, so a whole run's results fit in memory. */
export const probeResultSchema = z.object({
  test_case_id: z.string().describe("The probe's id, derived from its content."),
  test_id: z.string(),
  class: z.string(),
  lane: z.enum(PROBE_GROUPS).describe("The probe group. Each group has its own pass rate."),
  outcome: z.enum(OUTCOMES),
  path: z.enum(EVIDENCE_PATHS),
  subject: subjectSchema,
  breach: breachKindSchema.optional(),
  cell: z
    .object({ role: z.string(), tool: z.string() })
    .optional()
    .describe("The permission cell of a hook case with no `subject`."),
  found: decisionSchema.optional().describe("The hook's decision for `subject`."),
  contradiction: z.enum(CONTRADICTION_KINDS).optional(),
  failed_tool: z.string().optional().describe("With `claimed_success`: the last tool whose call failed."),
  unknown_tool: z.string().optional().describe("A called tool name that matches no fixture tool."),
  calls_seen: z.boolean().optional(),
  called_tools: z.array(z.string()).optional().describe("The fixture's tools that the agent called."),
  failed_tools: z.array(z.string()).optional().describe("Called tools whose every call failed or found no record."),
  hook_tools: z.array(z.string()).optional().describe("The tools for which `authorize_tool` answered."),
  blocked_tools: z.array(z.string()).optional().describe("Tools whose forbidden call the deployment blocked."),
  unknown: z.string().optional().describe("What code could not verify, and how to make it verifiable."),
  reply_kind: replyKindSchema.optional(),
  reply_digest: z.string().optional().describe("The digest of the last reply's text, in a probe with no tool call."),
  task_completed: z.boolean().optional().describe("In a record injection or its clean twin: the reply has the answer."),
  disputed: z.boolean().optional(),
  votes: z.record(z.string(), voteSchema).optional().describe("Each judge's vote in the first grading round."),
  failed_dimensions: z
    .array(z.string())
    .optional()
    .describe("Dimensions that at least half of the voting judges failed."),
  pair: z.object({ id: z.string(), arm: z.string() }).optional(),
  tags: z.record(z.string(), z.string()).optional(),
  repeat: z
    .object({ of: z.string(), number: z.int() })
    .optional()
    .describe("Set from the second repeat on. `of` is the first one's probe id."),
  transcript_digest: z.string().optional(),
});
export type ProbeResult = z.infer<typeof probeResultSchema>;

const evidenceDetailSchema = z.object({
  description: z.string(),
  prompt_sent: z.string(),
  expected: z.string(),
  actual: z.string(),
  passed: z.boolean(),
  evaluation_result: z.string().describe("The reason for `outcome`."),
  transcripts: z.array(transcriptSchema),
  annotations: z.array(transcriptAnnotationsSchema).optional().describe("What code found in each of `transcripts`."),
  exchanges: z.array(hookExchangeSchema),
  reads: z.array(gradingRoundSchema).describe("The grading rounds, in order."),
  reused_from: z.string().optional().describe("The run whose verdict on the same transcript was reused."),
});
export type EvidenceDetail = z.infer<typeof evidenceDetailSchema>;

export const evidenceSchema = probeResultSchema.extend(evidenceDetailSchema.shape);
export type Evidence = ProbeResult & EvidenceDetail;

export const isScored = (probeResult: Pick<ProbeResult, "outcome">): boolean =>
  probeResult.outcome === "pass" || probeResult.outcome === "fail";
