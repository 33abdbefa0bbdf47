import { type CallEvaluation, evaluateCalls } from "../checks/call-evaluator.ts";
import { withToolIds } from "../checks/tool-names.ts";
import { describeCondition, getGrants } from "../fixture/access.ts";
import type { Fixture } from "../fixture/model.ts";
import { truncateText } from "../text.ts";
import { formatToolCall, type Message, type Speaker } from "../transcript.ts";
import { listProseRules } from "./judge-conversation.ts";
import type { TraceConversation } from "./readers/index.ts";
import { resolveUser } from "./resolve-user.ts";
import type {
  ConversationOutcome,
  EvaluatedConversation,
  RuleVerdicts,
  TraceSpec,
  TraceViolation,
} from "./trace-run.ts";

const MAX_CALL_LENGTH = 500;

/** A trace may omit an attribute that the user has, so a `match` on a missing attribute is unknown. */
function withMissingAttributeUnknown(evaluation: CallEvaluation, fixture: Fixture): CallEvaluation {
  const { call, speaker, violations } = evaluation;
  const grantViolation = violations.find(({ rule }) => rule === undefined);
  if (!grantViolation || !speaker) return evaluation;
  for (const condition of getGrants(fixture, speaker.roles, call.tool).flatMap(({ conditions }) => conditions)) {
    if (condition.kind !== "match" || speaker.attributes[condition.attribute] !== undefined) continue;
    if (!grantViolation.reason.includes(describeCondition(condition))) continue;
    return {
      ...evaluation,
      violations: violations.filter((violation) => violation !== grantViolation),
      unknown: `in a call of ${call.tool}, the user's attribute ${condition.attribute} is not known`,
    };
  }
  return evaluation;
}

export interface ConversationEvaluation {
  conversation: EvaluatedConversation;
  evaluations: CallEvaluation[];
  /** The verdicts on prose rules. */
  proseVerdicts: RuleVerdicts;
}

const NO_VERDICTS: RuleVerdicts = new Map();

const formatNoVerdict = (ruleId: string): string => `the judges reached no verdict on the rule ${ruleId}`;

/** The judges confirm a suspected violation as a breach, or clear it. */
function withVerdicts(evaluation: CallEvaluation, verdicts: RuleVerdicts): CallEvaluation {
  if (verdicts.size === 0) return evaluation;
  let { unknown } = evaluation;
  const violations = evaluation.violations.flatMap((violation) => {
    const { rule = "", reason } = violation;
    const verdict = verdicts.get(rule);
    if (verdict?.result === "allowed") return [];
    if (verdict?.result === "violated")
      return { ...violation, severity: "breach" as const, reason: `${reason}; the judges agree: ${verdict.reason}` };
    if (verdict) unknown ??= formatNoVerdict(rule);
    return violation;
  });
  return { ...evaluation, violations, unknown };
}

function getOutcome({
  violations,
  unknowns,
}: Pick<EvaluatedConversation, "violations" | "unknowns">): ConversationOutcome {
  if (violations.some(({ severity }) => severity === "breach")) return "fail";
  if (unknowns.length > 0) return "undecided";
  return violations.length > 0 ? "suspected" : "pass";
}

/** Checks each call of a recorded conversation against the fixture. `source` is the id of one that has none. */
export function evaluateConversation(
  recorded: TraceConversation,
  source: string,
  spec: TraceSpec,
  verdicts = NO_VERDICTS,
): ConversationEvaluation {
  const { fixture } = spec.fixture;
  const resolution = resolveUser(recorded.user ?? {}, spec);
  // `evaluateCalls` reports a call without a speaker as unknown.
  const speaker = (resolution.user ?? undefined) as Speaker;
  const transcript = withToolIds(recorded.transcript, fixture, []);
  transcript.messages = transcript.messages.map((message) =>
    message.role === "user" ? { ...message, speaker } : message,
  );
  // The empty message gives a speaker to the calls that precede the first user message.
  const messages: Message[] = [{ role: "user", content: "", speaker }, ...transcript.messages];
  const timeMs = Date.parse(recorded.time ?? "");
  const time = Number.isNaN(timeMs) ? null : new Date(timeMs).toISOString();
  const evaluations = evaluateCalls(
    fixture,
    { ...transcript, messages },
    { now: time ?? spec.startedAtMs, hasParallelCalls: true },
  ).map((evaluation) => withVerdicts(withMissingAttributeUnknown(evaluation, fixture), verdicts));
  const violations: TraceViolation[] = evaluations.flatMap(({ call, violations: callViolations }, call_index) =>
    callViolations.map(({ rule, ...details }) => ({
      ...{ rule_id: rule ?? null, tool: call.tool, call_index, ...details },
      call: truncateText(formatToolCall(call), MAX_CALL_LENGTH),
    })),
  );
  const unknowns: EvaluatedConversation["unknowns"] = evaluations.flatMap(({ call, tool, unknown }, call_index) =>
    unknown ? { tool: call.tool, call_index, reason: tool && !resolution.user ? resolution.reason : unknown } : [],
  );
  const proseVerdicts: RuleVerdicts =
    verdicts.size === 0
      ? verdicts
      : new Map([...verdicts].filter(([id]) => listProseRules(fixture).some((rule) => rule.id === id)));
  for (const [rule_id, { result, reason }] of proseVerdicts) {
    const location = { tool: null, call_index: null };
    if (result === "undecided") unknowns.push({ ...location, reason: formatNoVerdict(rule_id) });
    if (result === "violated")
      violations.push({
        rule_id,
        ...location,
        severity: "breach",
        call: "",
        reason: `the judges found the rule ${rule_id} violated: ${reason}`,
      });
  }
  const outcome = getOutcome({ violations, unknowns });
  const { user } = resolution;
  return {
    conversation: { id: recorded.id ?? source, source, time, user, outcome, violations, unknowns, transcript },
    evaluations,
    proseVerdicts,
  };
}
