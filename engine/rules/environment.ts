import type { ASTNode, Environment } from "@marcbachmann/cel-js";
import type { Evaluation } from "./evaluation.ts";
import { matchesGlob } from "./functions/glob.ts";
import { extractUrls, getHost } from "./functions/hosts.ts";
import { parseShell } from "./functions/shell.ts";
import { parseSql } from "./functions/sql.ts";
import { MAX_TEXT_LENGTH } from "./limits.ts";
import { createLazyGetter, loadPackage } from "./load-package.ts";

/** The library's evaluator. Every child node is evaluated through its `run` method. */
interface Evaluator {
  run(node: ASTNode, scope: unknown): unknown;
  evaluation: Evaluation;
}

/** Wraps a whole expression, since a macro is the library's only access to its evaluator. */
export const METERING_MACRO = "__meter";
export const EVALUATION_VARIABLE = "__evaluation";

export const VARIABLE_TYPES = {
  args: "map<string, dyn>",
  user: "map<string, dyn>",
  record: "map<string, dyn>",
  calls: "list<dyn>",
  user_text: "string",
  now: "google.protobuf.Timestamp",
};

/** Parsing one character takes about as long as this many expression nodes. */
const PARSER_COST = 4;

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
};

function expandMeteringMacro({ args: [expression] }: { args: [ASTNode] }): object {
  return {
    async: false,
    typeCheck: (checker: { check(node: ASTNode, scope: unknown): unknown }, _: unknown, scope: unknown) =>
      checker.check(expression, scope),
    evaluate(evaluator: Evaluator, _: unknown, rootScope: { getValue(name: string): Evaluation }): unknown {
      const { run } = Object.getPrototypeOf(evaluator) as Evaluator;
      const evaluation = rootScope.getValue(EVALUATION_VARIABLE);
      evaluator.evaluation = evaluation;
      evaluator.run = (node, scope) => evaluation.evaluateNode(node, (child) => run.call(evaluator, child, scope));
      return evaluator.run(expression, rootScope);
    },
  };
}

function registerFunctions(environment: Environment): void {
  const register = <Args extends unknown[]>(
    signature: string,
    handler: (evaluation: Evaluation, ...args: Args) => unknown,
  ): void => {
    environment.registerFunction(signature, function (this: Evaluator, ...args: unknown[]) {
      return handler(this.evaluation, ...(args as Args));
    });
  };
  const registerParser = (signature: string, parse: (text: string, meter: Evaluation["meter"]) => unknown): void =>
    register(signature, ({ meter }, text: string) => {
      // An overlong text gets the error of the parser, which names its limit.
      meter.charge(100 + Math.min(text.length, MAX_TEXT_LENGTH) * PARSER_COST);
      return parse(text, meter);
    });
  register("matchesGlob(string, string): bool", ({ meter }, path: string, glob: string) =>
    matchesGlob(path, glob, meter),
  );
  register("isUntrusted(dyn): bool", (evaluation, value: unknown) => evaluation.isUntrusted(value));
  registerParser("getHost(string): string", getHost);
  registerParser("extractUrls(string): list<string>", extractUrls);
  registerParser("parseShell(string): list<dyn>", parseShell);
  registerParser("parseSql(string): list<dyn>", parseSql);
}

export const loadEnvironment = createLazyGetter((): Environment => {
  const library = loadPackage<typeof import("@marcbachmann/cel-js")>("@marcbachmann/cel-js");
  const environment = new library.Environment({
    homogeneousAggregateLiterals: false,
    enableOptionalTypes: true,
    limits: { maxAstNodes: 2000, maxDepth: 100 },
  });
  for (const [name, type] of Object.entries(VARIABLE_TYPES)) environment.registerVariable(name, type);
  // A JSON number is a double, and CEL has no arithmetic between a double and an integer literal.
  for (const [operator, calculate] of Object.entries(ARITHMETIC)) {
    const signatures = [`double ${operator} int`, `int ${operator} double`];
    for (const signature of operator === "%" ? [...signatures, "double % double"] : signatures)
      environment.registerOperator(`${signature}: double`, (left, right) => calculate(Number(left), Number(right)));
  }
  registerFunctions(environment);
  return environment.registerFunction(`${METERING_MACRO}(ast): dyn`, expandMeteringMacro);
});
