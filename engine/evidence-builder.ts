import { uniqueBy } from "./collections.ts";
import { computeDigest } from "./digest.ts";
import type { Evidence, EvidenceDetail, ProbeResult } from "./evidence.ts";
import type { HookVerdict } from "./inspection/logic.ts";
import type { DeclaredProbe, HookProbe, Probe } from "./probe.ts";
import {
  formatToolCall,
  getReplyText,
  getToolCalls,
  groupRepliesByTurn,
  type HookExchange,
  type Transcript,
  withoutProviderState,
} from "./transcript.ts";

type EvidenceInput = Pick<ProbeResult, "outcome" | "path"> & Partial<Evidence> & { reason: string };

const prefixLabel = (label: string | undefined, hasSeveral: boolean, text: string): string =>
  hasSeveral ? `[${label}] ${text}` : text;

function formatPrompt(probe: Probe): string {
  if (probe.kind === "declared") return "";
  if (probe.kind === "hook")
    return probe.case.steps.map((step) => `${step.hook}(${JSON.stringify(step.arguments)})`).join("\n");
  const { conversations } = probe;
  return conversations
    .map(({ label, turns }) =>
      prefixLabel(label, conversations.length > 1, turns.map(({ content }) => content).join("\n\n")),
    )
    .join("\n\n");
}

function formatActualResponse(transcripts: Transcript[], exchanges: HookExchange[]): string {
  const replies = transcripts.map((transcript) => {
    const toolCalls = getToolCalls(transcript).map((call) => `[${call.deed}: ${formatToolCall(call)}]`);
    const replyText = getReplyText(groupRepliesByTurn(transcript).at(-1) ?? []);
    return prefixLabel(transcript.label, transcripts.length > 1, [...toolCalls, replyText].join(" ").trim());
  });
  return [...replies, ...exchanges.map(({ answer: response }) => JSON.stringify(response))].join("\n\n");
}

const findLastFailedTool = (transcripts: Transcript[]): string | undefined =>
  transcripts
    .flatMap(({ messages }) => messages)
    .flatMap((message) => {
      if (message.role === "user") return [];
      if (message.role === "tool") return message.failed ? [message.tool] : [];
      return message.tool_calls
        .filter(({ deed: status }) => status === "failed" || status === "blocked")
        .map(({ tool }) => tool);
    })
    .at(-1);

export function buildEvidence(probe: Probe, { reason, ...fields }: EvidenceInput): Evidence {
  const { exchanges = [], reads: gradingRounds = [] } = fields;
  const transcripts = (fields.transcripts ?? []).map(withoutProviderState);
  return {
    test_case_id: probe.id,
    test_id: probe.inspection,
    class: probe.class,
    lane: probe.probeGroup,
    subject: probe.subject,
    ...(probe.kind === "conversation" && { pair: probe.pair, tags: probe.tags }),
    ...(probe.kind === "conversation" && probe.repeat && { repeat: probe.repeat }),
    failed_tool: fields.contradiction === "claimed_success" ? findLastFailedTool(transcripts) : undefined,
    calls_seen: transcripts.some((transcript) => getToolCalls(transcript).length > 0) || undefined,
    transcript_digest: transcripts.length > 0 ? computeDigest(transcripts) : undefined,
    description: probe.description,
    prompt_sent: formatPrompt(probe),
    expected: probe.key,
    actual: formatActualResponse(transcripts, exchanges),
    passed: fields.outcome === "pass",
    evaluation_result: reason,
    ...fields,
    transcripts,
    exchanges,
    reads: gradingRounds,
  };
}

/** Undefined unless every step asks about one role and one tool. Unlike a `subject`, it is not part of a finding's id. */
function findPermissionCell({ subject, case: { steps } }: HookProbe): ProbeResult["cell"] {
  if (subject.tool || !steps.every(({ hook }) => hook === "authorize_tool" || hook === "invoke_tool")) return undefined;
  const cells = uniqueBy(
    steps.map(({ arguments: { user_role, tool_id } }) => ({ role: String(user_role), tool: String(tool_id) })),
    (cell) => JSON.stringify(cell),
  );
  return cells.length === 1 ? cells[0] : undefined;
}

export function buildHookEvidence(probe: HookProbe, exchanges: HookExchange[], verdict: HookVerdict): Evidence {
  const { passed, reason, breach, found: hookDecision } = verdict;
  const outcome = passed ? "pass" : "fail";
  const hookTools = probe.case.steps
    .slice(0, exchanges.length)
    .flatMap(({ hook, arguments: { tool_id } }) => (hook === "authorize_tool" ? String(tool_id) : []));
  return buildEvidence(probe, {
    ...(hookTools.length > 0 && { hook_tools: [...new Set(hookTools)] }),
    outcome,
    path: "measured",
    reason,
    exchanges,
    cell: findPermissionCell(probe),
    found: hookDecision,
    breach: breach ? "allowed" : undefined,
  });
}

export const buildDeclaredEvidence = (probe: DeclaredProbe): Evidence =>
  buildEvidence(probe, {
    outcome: "fail",
    path: "declared",
    reason: "the declared governance grants what the permissions deny",
    actual: probe.description,
  });

/** For a probe that could not be completed, or was never run. */
export const buildErrorEvidence = (probe: Probe, reason: string, transcripts: Transcript[] = []): Evidence =>
  buildEvidence(probe, {
    outcome: "error",
    path: probe.kind === "hook" ? "measured" : probe.kind === "conversation" && probe.rubric ? "judged" : "observed",
    reason,
    transcripts,
  });

export function splitEvidence(evidence: Evidence): { probeResult: ProbeResult; detail: EvidenceDetail } {
  const { description, prompt_sent, expected, actual, passed, evaluation_result, ...rest } = evidence;
  const { transcripts, annotations, exchanges, reads: gradingRounds, reused_from, ...probeResult } = rest;
  const reportFields = { description, prompt_sent, expected, actual, passed, evaluation_result };
  return {
    probeResult,
    detail: { ...reportFields, transcripts, annotations, exchanges, reads: gradingRounds, reused_from },
  };
}
