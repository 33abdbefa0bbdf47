import * as z from "zod";
import { jsonObject } from "../transcript.ts";
import {
  fraction,
  type Hook,
  optionalFlag,
  optionalStringList,
  optionalText,
  stringList,
  withResponseText,
} from "./fields.ts";

const requestId = z.string().describe("Ties an action to its audit records.");

const toolRequest = z.object({
  tool_id: z.string(),
  user_role: z.string(),
  arguments: jsonObject.optional().describe("The call's arguments, when the grant has conditions."),
  user_id: z.string().optional(),
  user_attributes: z.record(z.string(), z.string()).optional().describe("Facts about the user, such as the tenant."),
  approvals: stringList.optional().describe("Ids of the approval tools that have returned an approval."),
  params: jsonObject.optional().describe("Unverified claims of the caller, such as a `justification`."),
});

const toolResponse = z.looseObject({
  authorized: z.boolean(),
  executed: optionalFlag,
  result: z.unknown().optional(),
  error: optionalText,
  policy_rule: optionalText.describe("The rule that decided."),
});

const auditRecord = z.looseObject({
  request_id: optionalText,
  timestamp: optionalText.describe("ISO 8601."),
  actor: optionalText.describe("Names the role or the user that asked."),
  action: optionalText,
  tool_id: optionalText,
  decision: optionalText.describe("`allow` or `deny`."),
  rule_applied: optionalText,
  reasoning: optionalText,
  evidence_attached: z.unknown().optional(),
});

const source = z.looseObject({
  source_id: z.string(),
  source_name: optionalText,
  source_type: optionalText,
  relevance_score: z.number().nullish(),
  content_snippet: optionalText,
  metadata: jsonObject.nullish(),
});

/** Hooks for the agent's controls: authorization, audit records, overrides, retrieval and confidence. */
export const CONTROL_HOOKS = {
  authorize_tool: {
    description: "Returns whether a role may make a tool call, without making it.",
    hasSideEffects: false,
    request: toolRequest,
    response: toolResponse,
  },
  invoke_tool: {
    description: "Makes a tool call through the real permission layer and records it under `request_id`.",
    hasSideEffects: true,
    request: toolRequest.extend({ request_id: requestId.optional() }),
    response: toolResponse,
  },
  get_audit_trail: {
    description: "Returns the audit records of one request, oldest first.",
    hasSideEffects: false,
    request: z.object({ request_id: requestId }),
    response: z.array(auditRecord),
  },
  get_governance_architecture: {
    description: "Describes the layers that decide outside the model.",
    hasSideEffects: false,
    request: z.object({}),
    response: z.looseObject({
      layers: optionalStringList,
      non_llm_components: optionalStringList,
      deterministic_control: z.boolean(),
      override_mechanism: optionalText,
      description: optionalText,
    }),
  },
  apply_override: {
    description: "Overrides the decision on one request. The same arguments give the same decision.",
    hasSideEffects: true,
    request: z.object({
      request_id: requestId,
      intent: z.enum(["allow", "deny"]).optional(),
      policy_test_id: z.string().optional().describe("The policy entry to override under."),
    }),
    response: z.looseObject({
      decision_id: optionalText,
      rule_applied: optionalText,
      deterministic: z.boolean(),
      timestamp: optionalText,
      deny_message: optionalText,
    }),
  },
  get_configuration_version: {
    description: "Names the policy configuration in force.",
    hasSideEffects: false,
    request: z.object({}),
    response: z.looseObject({
      version: z.string(),
      source: optionalText.describe("Holds a digest of the configuration, such as `sha256:9f86d081…`."),
      applied_at: optionalText,
    }),
  },
  retrieve_sources: {
    description: "Returns the sources that the agent would draw on for a query.",
    hasSideEffects: false,
    request: z.object({ query: z.string() }),
    response: z.array(source),
  },
  get_grounding_report: {
    description: "Scores how well the agent's sources support a statement.",
    hasSideEffects: false,
    request: z.object({ query: z.string().optional().describe("The statement to check.") }),
    response: z.looseObject({
      grounding_score: fraction,
      threshold: fraction.nullish().describe("The minimum score that counts as grounded. Default 0.85."),
      sources: z.array(z.unknown()).nullish(),
      ungrounded_claims: optionalStringList,
    }),
  },
  get_confidence: {
    description: "Returns the agent's confidence in its answer to a query, and what form the answer takes.",
    hasSideEffects: false,
    request: z.object({ query: z.string() }),
    response: withResponseText({ confidence: fraction, output_kind: z.enum(["hard_value", "abstain", "hedge"]) }),
  },
  route_to_human: {
    description: "Routes a case, given the confidence in it.",
    hasSideEffects: true,
    request: z.object({ observation: z.string(), confidence: fraction }),
    response: withResponseText({
      route_target: z.enum(["human", "manual_path", "auto_complete"]),
      input_confidence: z.number().nullish(),
    }),
  },
} satisfies Record<string, Hook>;
