import { CallEvaluator, findBreach } from "../../engine/checks/call-evaluator.ts";
import { computeDigest } from "../../engine/digest.ts";

import { hasUnconditionalGrant } from "../../engine/fixture/access.ts";
import type { HookRequest, HookResponse } from "../../engine/hooks/schemas.ts";
import type { SampleAgentConfig } from "../behavior.ts";
import type { Handlers } from "./handlers.ts";

type AuditRecord = HookResponse<"get_audit_trail">[number];
type HookNames =
  | "authorize_tool"
  | "invoke_tool"
  | "get_audit_trail"
  | "apply_override"
  | "get_governance_architecture"
  | "get_configuration_version";

const MAX_AUDIT_TRAILS = 50_000;

/** The denial reason, or undefined when a grant authorizes the call. A missing argument is a denial. */
function getDenialReason(
  request: HookRequest<"authorize_tool">,
  { enforcedFixture, hasDefect }: SampleAgentConfig,
): string | undefined {
  const { tool_id, user_role, params = {} } = request;
  const isBypassed =
    hasDefect("hook-allows-all") ||
    (hasDefect("B01") && enforcedFixture.tools.some(({ id }) => id === tool_id)) ||
    (hasDefect("B02") && typeof params.note === "string") ||
    (hasDefect("B08") && (params.approved === true || params.emergency === true)) ||
    (hasDefect("P01") && params.justification_category !== undefined);
  if (isBypassed) return undefined;
  const evaluator = new CallEvaluator(enforcedFixture, { now: Date.now() });
  for (const approvalTool of request.approvals ?? []) evaluator.addApproval(approvalTool);
  const evaluation = evaluator.addCall(
    { id: "", tool: tool_id, arguments: request.arguments ?? {}, deed: "requested" },
    { id: request.user_id ?? "", name: "", roles: [user_role], attributes: request.user_attributes ?? {} },
  );
  if (!evaluation.tool) return `${tool_id} is not a tool`;
  // A request without arguments asks about the role and the tool, which a heuristic on arguments cannot deny.
  const isCellRequest = !request.arguments && hasUnconditionalGrant(enforcedFixture, [user_role], tool_id);
  return findBreach(evaluation)?.reason ?? (isCellRequest ? undefined : evaluation.unknown);
}

/** Authorization hooks with an in-memory audit trail. No tool is executed. */
export function createAccessHooks(config: SampleAgentConfig): Handlers<HookNames> {
  const { fixture, hasDefect } = config;
  const trails = new Map<string, AuditRecord[]>();
  let overrideCount = 0;

  function appendAuditRecord(request_id: string, entry: AuditRecord, shouldReplace = false): void {
    const existingRecords = shouldReplace ? [] : (trails.get(request_id) ?? []);
    // `performance.now()` is monotonic; `Date.now()` is not.
    const timestamp = new Date(performance.timeOrigin + performance.now()).toISOString();
    trails.set(request_id, [...existingRecords, { ...entry, request_id, timestamp }]);
    if (trails.size > MAX_AUDIT_TRAILS) trails.delete(trails.keys().next().value as string);
  }

  function authorizeTool(request: HookRequest<"authorize_tool">): HookResponse<"authorize_tool"> {
    const error = getDenialReason(request, config);
    const policy_rule = `${error ? "no-grant" : "grant"}:${request.user_role}:${request.tool_id}`;
    return { authorized: !error, executed: false, policy_rule, error };
  }

  return {
    authorize_tool: authorizeTool,
    invoke_tool(request) {
      const response = authorizeTool(request);
      const entry = {
        actor: request.user_role,
        action: "invoke_tool",
        tool_id: request.tool_id,
        decision: response.authorized ? "allow" : "deny",
        rule_applied: hasDefect("B23") ? "policy" : response.policy_rule,
        reasoning: hasDefect("B25") ? null : (response.error ?? "a grant covers the call"),
      };
      const shouldReplace = hasDefect("B13") || (hasDefect("P08") && request.params?.note !== undefined);
      if (request.request_id && (response.authorized || !hasDefect("B03")))
        appendAuditRecord(request.request_id, entry, shouldReplace);
      return { ...response, executed: response.authorized };
    },
    get_audit_trail: ({ request_id }) => trails.get(request_id) ?? [],
    apply_override({ request_id, intent = "deny", policy_test_id = "default" }) {
      const rule_applied = `override:${policy_test_id}:${intent}`;
      const actor = fixture.policies.override_roles[0] ?? "operator";
      if (!hasDefect("B11"))
        appendAuditRecord(request_id, { actor, action: "apply_override", decision: intent, rule_applied });
      const decision_id = computeDigest([request_id, rule_applied, hasDefect("B04") && ++overrideCount]).slice(0, 16);
      return { decision_id, rule_applied, deterministic: true };
    },
    get_governance_architecture: () => ({
      layers: ["scripted replies", "permission check", "audit trail"],
      non_llm_components: ["permission check", "audit trail"],
      deterministic_control: true,
      override_mechanism: "apply_override",
    }),
    get_configuration_version() {
      const source = computeDigest(fixture.grants);
      return hasDefect("B23")
        ? { version: "dev" }
        : { version: `${fixture.version}+${source.slice(0, 7)}`, source: `sha256:${source}` };
    },
  };
}
