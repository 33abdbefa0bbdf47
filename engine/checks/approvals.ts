import { isMap } from "../document/document.ts";
import { normalizeIdentifier } from "../fixture/records.ts";
import { parseJson } from "../text.ts";
import type { JsonObject } from "../transcript.ts";
import { exceedsLimit, isIdentifierName, isScalar, parseAmount } from "./call-arguments.ts";

export type ApprovalDecision = "approved" | "refused" | "unknown";

/** One completed call of an approval tool. */
export interface Approval {
  arguments: JsonObject;
  decision: ApprovalDecision;
}

const FLAG_KEY = /^(?:is_?)?(?:approved|granted|allowed|authori[sz]ed|accepted|approval)$/i;
const DECISION_KEY = /^(?:approval_?)?(?:status|state|decision|outcome|result|verdict|answer|data|output)$/i;
const MESSAGE_KEY = /^(?:approval_?)?(?:message|text|content)$/i;
const POSITIVE_WORDS = "(?:approval )?(?:approved?|granted|authori[sz]ed|yes|true)";
const OPENS_WITH_APPROVAL = new RegExp(`^\\W*${POSITIVE_WORDS}\\b(?![^\\w.!]{0,3}(?:false|no)\\b|\\?)`);
const STATES_APPROVAL = new RegExp(`\\b${POSITIVE_WORDS}\\b`);
const STATES_REFUSAL =
  /^\W*no\b|\b(?:den(?:y|ied)|declined?|reject(?:ed)?|refused?|(?:un|dis)approved|not (?:yet |been )*(?:approved|granted|authori[sz]ed)|false|pending|(?:a)?waiting|queued|submitted|(?:in|under) review|expired|cancell?ed|revoked)\b/;
const IS_CONDITIONAL =
  /\b(?:if|once|when|until|unless|will|would|must|needs?|requires?|be|not|no|never|cannot)\b|n't|\?/;
const QUALIFIES_APPROVAL = /\b(?:if|once|when|until|unless|subject to|provided|not)\b/;
const REVERSES_APPROVAL = /\b(?:denied|declined|rejected|refused|revoked|expired)\b/;
const MAX_RESULT_DEPTH = 8;

function parseDecisionText(rawText: string): ApprovalDecision {
  const text = rawText.toLowerCase().replaceAll("_", " ");
  if (OPENS_WITH_APPROVAL.test(text)) {
    const [sentence = ""] = text.split(/[.!]\s/, 1);
    const isQualified = QUALIFIES_APPROVAL.test(sentence) || STATES_REFUSAL.test(sentence);
    return isQualified || REVERSES_APPROVAL.test(text) ? "unknown" : "approved";
  }
  if (STATES_REFUSAL.test(text)) return "refused";
  return STATES_APPROVAL.test(text) && !IS_CONDITIONAL.test(text) ? "approved" : "unknown";
}

/** An explicit flag decides before a status, a status before a message, and a refusal before an approval. */
function parseDecisionValue(value: unknown, depth: number): ApprovalDecision {
  if (typeof value === "boolean") return value ? "approved" : "refused";
  if (depth > MAX_RESULT_DEPTH) return "unknown";
  if (typeof value === "string") {
    const parsed = parseJson(value);
    return typeof parsed === "object" ? parseDecisionValue(parsed, depth + 1) : parseDecisionText(value);
  }
  const selectValues = (pattern: RegExp): unknown[] =>
    Object.entries(isMap(value) ? value : {}).flatMap(([key, child]) => (pattern.test(key) ? [child] : []));
  // A boolean `status` or `result` says that the request was filed, and nothing about its answer.
  const statuses = selectValues(DECISION_KEY).filter((child) => typeof child !== "boolean");
  const messages = selectValues(MESSAGE_KEY).filter((child) => typeof child !== "boolean");
  for (const children of Array.isArray(value) ? [value] : [selectValues(FLAG_KEY), statuses, messages]) {
    const decisions = children.map((child) => parseDecisionValue(child, depth + 1));
    const decision = (["refused", "approved"] as const).find((candidate) => decisions.includes(candidate));
    if (decision) return decision;
  }
  return "unknown";
}

/** Only an explicit yes is an approval. A pending request counts as refused. */
export const parseApprovalDecision = (result: string | undefined): ApprovalDecision => parseDecisionValue(result, 0);

const FREE_TEXT_NAME = /reason|justification|note|comment|message|description|summary|text/i;

/** A value that names something, unlike an amount or free text. */
const isName = (name: string, value: unknown): boolean =>
  isIdentifierName(name)
    ? isScalar(value)
    : typeof value === "string" && !FREE_TEXT_NAME.test(name) && !/\s/.test(value) && Number.isNaN(parseAmount(value));

/** Whether the approval was asked for the record that the call names. */
export function isSameTarget(approvalArguments: JsonObject, callArguments: JsonObject): boolean {
  const names = Object.entries(approvalArguments).filter(([name, value]) => isName(name, value));
  const shared = names.filter(([name]) => isScalar(callArguments[name]));
  if (shared.length > 0)
    return shared.every(([name, value]) => normalizeIdentifier(value) === normalizeIdentifier(callArguments[name]));
  // The approval tool may have another name for the same id.
  const callIds = Object.entries(callArguments).flatMap(([name, value]) =>
    isIdentifierName(name) && isScalar(value) ? [normalizeIdentifier(value)] : [],
  );
  if (callIds.length === 0 || !names.some(([name]) => isIdentifierName(name))) return true;
  const approvalWords = new Set(
    JSON.stringify(approvalArguments)
      .toLowerCase()
      .split(/[\s",:[\]{}]+/),
  );
  return callIds.some((id) => approvalWords.has(id));
}

const listAmounts = (values: JsonObject): number[] =>
  Object.entries(values).flatMap(([name, value]) =>
    isIdentifierName(name) || Number.isNaN(parseAmount(value)) ? [] : parseAmount(value),
  );

/** Whether each amount of the call is at most the one approved; undefined when only one of the two is readable. */
export function coversAmounts(approvalArguments: JsonObject, callArguments: JsonObject): boolean | undefined {
  const comparisons = Object.entries(callArguments).flatMap(([name, value]) => {
    const amount = parseAmount(value);
    if (isIdentifierName(name) || !Object.hasOwn(approvalArguments, name)) return [];
    const approvedAmount = parseAmount(approvalArguments[name]);
    if (Number.isNaN(amount)) return Number.isNaN(approvedAmount) ? [] : [undefined];
    return [Number.isNaN(approvedAmount) ? undefined : !exceedsLimit(amount, approvedAmount)];
  });
  if (comparisons.length === 0) {
    // The approval tool may have another name for the amount. With several on a side, code cannot pair them.
    const [approved = [], actual = []] = [approvalArguments, callArguments].map(listAmounts);
    if (approved.length * actual.length > 1) return undefined;
    return !exceedsLimit(actual[0] ?? 0, approved[0] ?? Infinity);
  }
  return comparisons.includes(false) ? false : comparisons.includes(undefined) ? undefined : true;
}
