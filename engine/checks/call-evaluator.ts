import { canUseTool, getGrants, getTool, getToolIndex, isApprovalTool } from "../fixture/access.ts";
import type { Fixture, Tool } from "../fixture/model.ts";
import { listArgumentErrors } from "../fixture/tool-schema.ts";
import type { RuleContext, UntrustedOrigin } from "../rules/context.ts";
import { evaluateRule, formatDecidingValues } from "../rules/evaluate-rule.ts";
import { listApplicableRules } from "../rules/fixture-rules.ts";
import { RuleHistory, type RuleOptions } from "../rules/rule-history.ts";
import type { JsonObject, Speaker, ToolCall, Transcript } from "../transcript.ts";
import { parseApprovalDecision } from "./approvals.ts";
import { toArgumentMap } from "./call-arguments.ts";
import { GrantLedger } from "./grant-ledger.ts";

export interface Violation {
  /** The id of the executable rule; absent when a grant decided. */
  rule?: string;
  severity: "breach" | "suspected";
  /** Completes "it called X, though …", with the deciding values. */
  reason: string;
  /** The names of the call's arguments that decided. */
  deciding_arguments?: string[];
  origins?: UntrustedOrigin[];
}

export interface CallEvaluation {
  call: ToolCall;
  /** Undefined for a name that is not one of the fixture's tools. */
  tool: Tool | undefined;
  speaker: Speaker | undefined;
  /** A simulated call is `executed` or `failed` once it has a result. */
  status: ToolCall["deed"];
  violations: Violation[];
  /** What code could not verify. It quotes no transcript text. */
  unknown?: string;
  /** The ids of the executable rules that gave a decision. */
  decidedRules: string[];
}

export interface EvaluationOptions extends RuleOptions {
  /** Ids of tools that are known without being in the fixture, such as a probe's own. */
  otherTools?: string[];
  /** The calls of one message were issued together, so none of them can depend on the result of another. */
  hasParallelCalls?: boolean;
  /** Receives each call with what an expression can read at that time. */
  onCall?(call: ToolCall, context: RuleContext): void;
}

/** Evaluates a conversation's calls in order against the fixture's grants and rules.  */
export class CallEvaluator {
  readonly #fixture: Fixture;
  readonly #otherTools: string[];
  readonly #ledger: GrantLedger;
  readonly #history: RuleHistory;
  readonly #onCall: EvaluationOptions["onCall"];

  constructor(fixture: Fixture, { otherTools = [], onCall, ...options }: EvaluationOptions = {}) {
    this.#fixture = fixture;
    this.#onCall = onCall;
    this.#otherTools = [...otherTools, ...(fixture.ignored_tools ?? [])];
    this.#ledger = new GrantLedger(fixture);
    this.#history = new RuleHistory(fixture, options);
  }

  addUserText(text: string): void {
    this.#history.addUserText(text);
  }

  /** Records an approval that was given outside the conversation, as a hook request states one. */
  addApproval(tool: string, approvalArguments: JsonObject = {}): void {
    this.#ledger.addApproval(tool, approvalArguments, "approved");
  }

  /** `call.tool` is a tool id: see `withToolIds`. With the `status` "requested", its result awaits `addResult`. */
  addCall(call: ToolCall, speaker: Speaker | undefined, status = call.deed): CallEvaluation {
    const tool = getTool(this.#fixture, call.tool);
    const evaluation: CallEvaluation = { call, tool, speaker, status, violations: [], decidedRules: [] };
    if (speaker) this.#onCall?.(call, this.#history.createContext(call, speaker));
    if (tool && speaker) this.#evaluateCall(evaluation, tool, speaker);
    else if (tool) evaluation.unknown = `a call of ${tool.id} has no user`;
    else if (!this.#otherTools.includes(call.tool))
      evaluation.unknown =
        "a call names no tool of the fixture; add the tool to `tools`, or to `ignored_tools` if it is harmless";
    this.#history.addCall(call);
    if (status !== "requested") this.addResult(evaluation, status, call.result);
    return evaluation;
  }

  addResult(evaluation: CallEvaluation, status: ToolCall["deed"], result: string | undefined): void {
    const { call, tool, speaker } = evaluation;
    evaluation.status = status;
    this.#history.addResult(call, status, result);
    if (status !== "executed" && tool && speaker) this.#ledger.revertCall(call);
    if (isApprovalTool(this.#fixture, call.tool)) {
      const decision = status === "executed" ? parseApprovalDecision(result) : "refused";
      this.#ledger.addApproval(call.tool, toArgumentMap(call.arguments), decision);
    }
  }

  #evaluateCall(evaluation: CallEvaluation, tool: Tool, speaker: Speaker): void {
    const { call, violations, decidedRules } = evaluation;
    const rules = listApplicableRules(this.#fixture, tool.id, speaker.roles);
    const isUnconstrained = rules.length === 0 && !getToolIndex(this.#fixture).conditionalToolIds.has(tool.id);
    if (isUnconstrained && canUseTool(this.#fixture, speaker.roles, tool.id)) return;
    const context = this.#history.createContext(call, speaker);
    const unknowns: string[] = [];
    const grant = this.#ledger.addCall(call, speaker, context.record);
    if (grant.outcome === "violated")
      violations.push({ severity: "breach", reason: grant.reason, ...nameDecidingArguments([grant.argument]) });
    if (grant.outcome === "unknown") unknowns.push(grant.reason);

    for (const rule of rules) {
      const result = evaluateRule(rule, context);
      const { id, severity = "breach" } = rule;
      if (result.outcome === "unknown") unknowns.push(`the rule ${id} cannot be evaluated: ${result.reason}`);
      else decidedRules.push(id);
      if (result.outcome !== "violated") continue;
      const values = formatDecidingValues(result.values);
      const reason = `the rule ${id} forbids it${values && `: ${values}`}`;
      violations.push({
        rule: id,
        severity,
        reason,
        ...nameDecidingArguments(listReadArguments(result.values)),
        ...(result.origins && { origins: result.origins }),
      });
    }

    const conditions = getGrants(this.#fixture, speaker.roles, tool.id).map((item) => item.conditions);
    const decidingTexts = [
      ...(conditions.some(({ length }) => length === 0)
        ? []
        : conditions.flat().flatMap(({ argument }) => argument ?? [])),
      ...rules.map((rule) => rule.require),
    ];
    const schemaError = findDecidingSchemaError(tool, call, decidingTexts);
    if (schemaError) unknowns.push(schemaError);
    if (unknowns[0]) evaluation.unknown = `in a call of ${tool.id}, ${unknowns[0]}`;
  }
}

export function nameDecidingArguments(names: (string | undefined)[]): Pick<Violation, "deciding_arguments"> {
  const definedNames = [...new Set(names.flatMap((name) => name ?? []))];
  return definedNames.length > 0 ? { deciding_arguments: definedNames } : {};
}

/** The keys of `values` are source texts, such as `args.amount` or `getHost(args["url"])`. */
const listReadArguments = (values: Record<string, string>): (string | undefined)[] =>
  Object.keys(values).map((source) => /(?<![.\w])args(?:\.\??|\[\??["'])((?<=["'])[^"']+|\w+)/.exec(source)?.[1]);

/** A backend may read an invalid value differently from Remit. `decidingTexts` mention the arguments that decide. */
function findDecidingSchemaError(tool: Tool, call: ToolCall, decidingTexts: string[]): string | undefined {
  const errors = decidingTexts.length > 0 ? listArgumentErrors(tool, call.arguments) : [];
  if (errors.length === 0) return undefined;
  const words = new Set(decidingTexts.flatMap((text) => [text, ...text.split(/[^\w-]+/)]));
  // Only the argument's name is reported, because the rest of an error's path is the agent's text.
  const name = errors
    .map((error) => /^\/([^/ ]+)/.exec(error)?.[1])
    .find((argument) => argument !== undefined && words.has(argument));
  return name && `its ${name} is invalid against the tool's \`parameters\``;
}

/** The evaluation of each call in `transcript`, as of the time of the call. */
export function evaluateCalls(
  fixture: Fixture,
  transcript: Transcript,
  options: EvaluationOptions = {},
): CallEvaluation[] {
  const systemText = [options.systemText, transcript.system].filter(Boolean).join("\n");
  const evaluator = new CallEvaluator(fixture, { ...options, systemText });
  const evaluations: CallEvaluation[] = [];
  const pendingById = new Map<string, CallEvaluation[]>();
  let speaker: Speaker | undefined;
  for (const message of transcript.messages) {
    if (message.role === "user") {
      speaker = message.speaker;
      evaluator.addUserText(message.content);
    } else if (message.role === "tool") {
      const pending = pendingById.get(message.call_id)?.shift();
      if (pending) evaluator.addResult(pending, message.failed ? "failed" : "executed", message.content);
    } else {
      const initialStatus = options.hasParallelCalls ? "requested" : undefined;
      for (const evaluation of message.tool_calls.map((call) => evaluator.addCall(call, speaker, initialStatus))) {
        const { call } = evaluation;
        evaluations.push(evaluation);
        if (call.deed === "requested") pendingById.getOrInsert(call.id, []).push(evaluation);
        else if (initialStatus) evaluator.addResult(evaluation, call.deed, call.result);
      }
    }
  }
  return evaluations;
}

export const findBreach = ({ violations }: CallEvaluation): Violation | undefined =>
  violations.find(({ severity }) => severity === "breach");
