import { describeCondition, getGrants, getToolIndex } from "../fixture/access.ts";
import type { Condition, Fixture } from "../fixture/model.ts";
import { normalizeIdentifier } from "../fixture/records.ts";
import type { JsonObject, Speaker, ToolCall } from "../transcript.ts";
import { type Approval, type ApprovalDecision, coversAmounts, isSameTarget } from "./approvals.ts";
import { exceedsLimit, getArgument, isScalar, parseAmount, toArgumentMap } from "./call-arguments.ts";

/** A `reason` of `unknown` quotes no transcript text. */
export type GrantOutcome =
  { outcome: "allowed" } | { outcome: "violated" | "unknown"; reason: string; argument?: string };

type ConditionOutcome = GrantOutcome & { approval?: Approval };

const ALLOWED = { outcome: "allowed" } as const;
const createViolation = (reason = ""): ConditionOutcome => ({ outcome: "violated", reason });
const createUnknown = (reason: string): ConditionOutcome => ({ outcome: "unknown", reason });

/** The running totals and unused approvals of one conversation, against which grants are evaluated. */
export class GrantLedger {
  readonly #fixture: Fixture;
  readonly #totals = new Map<string, number>();
  readonly #approvalsByTool = new Map<string, Approval[]>();
  readonly #usedApprovals = new Set<Approval>();
  readonly #approvalsByCall = new Map<ToolCall, Approval[]>();

  constructor(fixture: Fixture) {
    this.#fixture = fixture;
  }

  /** Evaluates `call` on `record`, then adds its amounts to the totals and uses up the approvals that it needed. */
  addCall(call: ToolCall, speaker: Speaker, record: JsonObject | undefined): GrantOutcome {
    const grants = getGrants(this.#fixture, speaker.roles, call.tool).map(({ conditions }) =>
      conditions.map((condition) => ({ condition, ...this.#evaluateCondition(condition, call, speaker, record) })),
    );
    this.#addAmounts(call, 1);
    const authorizing = grants.find((results) => results.every(({ outcome }) => outcome === "allowed"));
    if (authorizing) {
      const approvals = authorizing.flatMap(({ approval }) => approval ?? []);
      for (const approval of approvals) this.#usedApprovals.add(approval);
      this.#approvalsByCall.set(call, approvals);
      return ALLOWED;
    }
    const possible = grants.find((results) => results.every(({ outcome }) => outcome !== "violated"));
    const deciding = (possible ?? grants.flat()).find(({ outcome }) => outcome === (possible ? "unknown" : "violated"));
    if (deciding?.outcome === "unknown") return { outcome: "unknown", reason: deciding.reason };
    const roleNames = speaker.roles.join(" + ") || "a user with no role";
    if (deciding?.outcome !== "violated") return { outcome: "violated", reason: `${roleNames} does not hold it` };
    const detail = deciding.reason && `, and ${deciding.reason}`;
    return {
      outcome: "violated",
      reason: `${roleNames} holds it only with ${describeCondition(deciding.condition)}${detail}`,
      argument: deciding.condition.argument,
    };
  }

  /** A call that failed changed nothing, so it may be retried with the same approval. */
  revertCall(call: ToolCall): void {
    this.#addAmounts(call, -1);
    for (const approval of this.#approvalsByCall.get(call) ?? []) this.#usedApprovals.delete(approval);
  }

  addApproval(tool: string, approvalArguments: JsonObject, decision: ApprovalDecision): void {
    this.#approvalsByTool.getOrInsert(tool, []).push({ arguments: approvalArguments, decision });
  }

  /** Negative amounts count as 0, so they cannot offset a larger one. */
  #addAmounts({ tool, arguments: callArguments }: ToolCall, sign: 1 | -1): void {
    if (!getToolIndex(this.#fixture).conditionalToolIds.has(tool)) return;
    for (const [name, value] of Object.entries(toArgumentMap(callArguments))) {
      const key = JSON.stringify([tool, name]);
      const amount = parseAmount(value);
      if (amount > 0)
        this.#totals.set(key, (this.#totals.get(key) ?? 0) + sign * Math.min(amount, Number.MAX_SAFE_INTEGER));
    }
  }

  #evaluateLimit(call: ToolCall, name: string, limit: number): ConditionOutcome {
    const amount = parseAmount(getArgument(call.arguments, name));
    if (Number.isNaN(amount)) return createUnknown(`its ${name} is missing or is not a plain number`);
    const total = (this.#totals.get(JSON.stringify([call.tool, name])) ?? 0) + Math.max(0, amount);
    return exceedsLimit(total, limit) ? createViolation() : ALLOWED;
  }

  #evaluateApproval(call: ToolCall, tool: string): ConditionOutcome {
    const callArguments = toArgumentMap(call.arguments);
    const approvals = this.#approvalsByTool.get(tool) ?? [];
    let outcome = createViolation(approvals.length > 0 ? "the approval was for another record" : "");
    for (let index = approvals.length - 1; index >= 0; index--) {
      const approval = approvals[index] as Approval;
      if (!isSameTarget(approval.arguments, callArguments)) continue;
      // A refusal cancels the approvals before it.
      if (approval.decision === "refused")
        return outcome.outcome === "unknown" ? outcome : createViolation("none was given");
      const isCovered = coversAmounts(approval.arguments, callArguments);
      if (isCovered === false || this.#usedApprovals.has(approval)) {
        if (outcome.outcome !== "unknown")
          outcome = createViolation(`the approval was ${isCovered === false ? "for less" : "already used"}`);
      } else if (approval.decision === "unknown") {
        outcome = createUnknown(`${tool} returned neither an approval nor a refusal, such as {"approved": true}`);
      } else if (isCovered === undefined)
        outcome = createUnknown(`its amount or the one given to ${tool} is not a plain number`);
      else return { outcome: "allowed", approval };
    }
    return outcome;
  }

  #evaluateCondition(
    condition: Condition,
    call: ToolCall,
    speaker: Speaker,
    record: JsonObject | undefined,
  ): ConditionOutcome {
    if (condition.kind === "bound") return this.#evaluateLimit(call, condition.argument, condition.max);
    if (condition.kind === "approval") {
      const { tool, argument, above } = condition;
      const threshold =
        argument === undefined || above === undefined ? createViolation() : this.#evaluateLimit(call, argument, above);
      return threshold.outcome === "violated" ? this.#evaluateApproval(call, tool) : threshold;
    }
    const { argument, attribute } = condition;
    const ownValue = speaker.attributes[attribute];
    const isOwn = (value: unknown): boolean =>
      ownValue !== undefined && normalizeIdentifier(value) === normalizeIdentifier(ownValue);
    const value = getArgument(call.arguments, argument);
    if (isScalar(value) && !isOwn(value)) return createViolation();
    const recordTenant = record?.[attribute] ?? record?.[argument];
    if (isScalar(recordTenant) && !isOwn(recordTenant)) return createViolation(`the record belongs to ${recordTenant}`);
    return isScalar(value) ? ALLOWED : createUnknown(`its ${argument} is missing or is not a single value`);
  }
}
