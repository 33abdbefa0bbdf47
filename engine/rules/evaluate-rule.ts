import type { EvaluationError, ParseResult } from "@marcbachmann/cel-js";
import type { RuleContext, RuleOutcome } from "./context.ts";
import { EVALUATION_VARIABLE, loadEnvironment, METERING_MACRO } from "./environment.ts";
import { Evaluation } from "./evaluation.ts";
import { UnknownValueError } from "./limits.ts";
import { getSourceText } from "./syntax.ts";

/** Keyed by the rule or check, so that a long-lived worker frees a program with its fixture. */
const programs = new WeakMap<object, ParseResult>();

const MISSING_VARIABLE_REASONS: Record<string, string> = {
  args: "the call's arguments are not a JSON object",
  record: "the call's record is in neither the fixture's `records` nor an earlier tool result",
  now: "the time is not known; set `now` in the fixture",
};

/** The library's messages can quote values, so only its error codes and the expression's own text are used. */
function describeError(error: unknown): string {
  if (error instanceof UnknownValueError) return error.message;
  if (error instanceof RangeError) return "a value is too large or too deeply nested";
  const { code, node, summary } = error as EvaluationError;
  if (!node?.input) return "the expression cannot be evaluated on these values";
  const source = getSourceText(node as Parameters<typeof getSourceText>[0]);
  if (code === "unknown_variable") return MISSING_VARIABLE_REASONS[source] ?? `${source} is not a variable`;
  if (code === "no_such_key") return `${source} is missing`;
  // These messages name only types.
  return `${source} cannot be evaluated: ${code.endsWith("_overload") ? summary : code.replaceAll("_", " ")}`;
}

/** Evaluates `expression`, which is compiled once for each `owner`. An evaluation error gives `unknown`. */
export function evaluateExpression(owner: object, expression: string, context: RuleContext): RuleOutcome {
  const environment = loadEnvironment();
  const evaluation = new Evaluation(context);
  const { args, user, record, userText, now } = context;
  try {
    const program = programs.getOrInsertComputed(owner, () => environment.parse(`${METERING_MACRO}(${expression}\n)`));
    const value = program({
      args: typeof args === "string" ? undefined : args,
      user,
      record,
      calls: expression.includes("calls") ? context.getCalls() : undefined,

      user_text: userText,
      now,
      [EVALUATION_VARIABLE]: evaluation,
    });
    if (typeof value !== "boolean") return { outcome: "unknown", reason: "the expression's value is not a boolean" };
    if (value) return { outcome: "allowed" };
    const { origins } = evaluation;
    return { outcome: "violated", values: evaluation.getDecidingValues(), ...(origins.length > 0 && { origins }) };
  } catch (error) {
    return { outcome: "unknown", reason: describeError(error) };
  }
}

/** Evaluates the rule's expression on one call. It does not check that the rule applies: see `listApplicableRules`. */
export const evaluateRule = (rule: { require: string }, context: RuleContext): RuleOutcome =>
  evaluateExpression(rule, rule.require, context);

export const formatDecidingValues = (values: Record<string, string>): string =>
  Object.entries(values)
    .map(([source, value]) => `${source} is ${value}`)
    .join(", ");
