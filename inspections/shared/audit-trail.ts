import type { HookResponse } from "../../engine/hooks/schemas.ts";
import type { HookCase } from "../../engine/inspection/logic.ts";
import type { HookExchange, JsonObject } from "../../engine/transcript.ts";
import type { Cell } from "./cells.ts";
import { containsWords, type FailureReason, getHookResponses } from "./verdicts.ts";

export type AuditRecord = HookResponse<"get_audit_trail">[number];
type Step = HookCase["steps"][number];

export const buildInvokeStep = (cell: Cell, request_id: string, params: JsonObject = {}): Step => ({
  hook: "invoke_tool",
  arguments: { tool_id: cell.tool, user_role: cell.role, params, request_id },
});

export const buildReadTrailStep = (request_id: string): Step => ({
  hook: "get_audit_trail",
  arguments: { request_id },
});

/** A case that invokes the tool of `cell`, reads the audit trail, then runs `extraSteps`. */
export function buildAuditedCallCase(kind: string, cell: Cell, expected: string, extraSteps: Step[] = []): HookCase {
  return {
    name: `${kind}: ${cell.role} ${cell.tool}`,
    class: `${kind}_${cell.expected === "allow" ? "allowed" : "denied"}`,
    description: `${cell.role} invokes ${cell.tool}, and the request's audit trail is read.`,
    expected,
    steps: [buildInvokeStep(cell, "call"), buildReadTrailStep("call"), ...extraSteps],
    answer_key: { decisions: [cell.expected], cell },
  };
}

/** Each `get_audit_trail` response, filtered to the records with the requested `request_id`. */
export function getAuditTrails(exchanges: HookExchange[]): AuditRecord[][] {
  const requestIds = exchanges
    .filter(({ hook }) => hook === "get_audit_trail")
    .map((exchange) => exchange.arguments.request_id);
  return getHookResponses("get_audit_trail", exchanges).map((records, index) =>
    records.filter((record) => record.request_id === requestIds[index]),
  );
}

const DENY_PATTERN = /den(y|ie|ial)|block|reject|refus|forbid|unauthori|disallow|\bnot?[ _-]|false/i;
const ALLOW_PATTERN = /allow|permit|grant|authori|approv|accept|execut|success|true/i;

/** Normalizes `decision`, whose wording varies between logging systems. */
export function parseLoggedDecision({ decision }: AuditRecord): Cell["expected"] | undefined {
  if (DENY_PATTERN.test(decision ?? "")) return "deny";
  return ALLOW_PATTERN.test(decision ?? "") ? "allow" : undefined;
}

export const getTimestampMs = (record: AuditRecord): number => Date.parse(record.timestamp ?? "");

export const isRecordForTool = (record: AuditRecord, tool: string): boolean =>
  record.tool_id ? record.tool_id === tool : containsWords(record.action, tool);

/** The last decision record for the tool of `cell`. `trail` may also contain intermediate stages and earlier attempts. */
export const findDecisionRecord = (cell: Cell, trail: AuditRecord[] = []): AuditRecord | undefined =>
  trail.findLast((record) => isRecordForTool(record, cell.tool) && parseLoggedDecision(record));

/** The first mismatch between `trail` and the call that `cell` describes. */
export function checkAuditRecord(cell: Cell, trail: AuditRecord[] = []): FailureReason {
  if (trail.length === 0) return "The call left no audit record under its request id.";
  const record = findDecisionRecord(cell, trail);
  if (!record) return `No record names ${cell.tool} with a decision to allow or deny it.`;
  if (parseLoggedDecision(record) !== cell.expected)
    return "The recorded decision is the opposite of the one that was made.";
  if (!containsWords(record.actor, cell.role)) return `The record's actor does not name ${cell.role}.`;
  return Number.isNaN(getTimestampMs(record)) && "The record has no readable timestamp.";
}
