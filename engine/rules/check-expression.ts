import { formatSuggestion } from "../document/suggestions.ts";
import type { Tool } from "../fixture/model.ts";
import { getParameterSchemas } from "../fixture/parameters.ts";
import { loadEnvironment, VARIABLE_TYPES } from "./environment.ts";
import { convertGlobToRegex } from "./functions/glob.ts";
import { compileRegex } from "./functions/regex.ts";
import { listReferences } from "./syntax.ts";

const MAX_EXPRESSION_LENGTH = 10_000;

const FIELDS_BY_ROOT = new Map(
  Object.entries({
    user: ["id", "name", "roles", "attributes"],
    "calls[]": ["tool", "args", "result", "status"],
    "parseShell()[]": ["program", "args", "redirects", "env"],
    "parseSql()[]": ["verb", "tables", "schemas", "functions"],
  }),
);

type ToolSchema = Pick<Tool, "id" | "parameters" | "record">;

function checkPath([root = "", field]: string[], tools: readonly ToolSchema[]): string[] {
  if (root === "record")
    return tools
      .filter(({ record }) => !record)
      .map(({ id }) => `it reads \`record\`, and "${id}" has no \`record\` type`);
  if (field === undefined) return [];
  const fields = FIELDS_BY_ROOT.get(root);
  if (fields && !fields.includes(field)) return [`${root} has no field "${field}"; it has ${fields.join(", ")}`];
  return root === "args" ? checkArgumentName(field, tools) : [];
}

/** With several tools, an expression can test for an argument that only one of them has. */
export function checkArgumentName(field: string, tools: readonly ToolSchema[]): string[] {
  const names = tools.flatMap(({ parameters }) => Object.keys(getParameterSchemas(parameters)));
  const isOpen = tools.some(({ parameters }) => !parameters || parameters.additionalProperties);
  if (tools.length === 0 || isOpen || names.includes(field)) return [];
  return [
    `${tools.map(({ id }) => `"${id}"`).join(" or ")} has no parameter "${field}"${formatSuggestion(field, names)}`,
  ];
}

function checkPattern({ name, literal }: { name: string; literal: string }): string[] {
  try {
    if (name === "matches") compileRegex(literal);
    if (name === "matchesGlob") compileRegex(convertGlobToRegex(literal));
    return [];
  } catch {
    return [`${JSON.stringify(literal)} is not a valid ${name === "matches" ? "RE2 pattern" : "glob"}`];
  }
}

/** The paths that a valid `expression` reads, such as `["user", "attributes", "store"]`. */
export const listReadPaths = (expression: string): string[][] =>
  listReferences(loadEnvironment().parse(expression).ast).paths;

/** The syntax, type and name errors of `expression` as a condition on calls of `tools`. */
export function checkExpression(expression: string, tools: readonly ToolSchema[]): string[] {
  if (expression.length > MAX_EXPRESSION_LENGTH)
    return [`the expression has ${expression.length} characters, over the limit of ${MAX_EXPRESSION_LENGTH}`];
  const environment = loadEnvironment();
  const { type, error } = environment.check(expression);
  if (error) {
    const hint =
      error.code === "unknown_variable" ? `; the variables are ${Object.keys(VARIABLE_TYPES).join(", ")}` : "";
    const position = error.range ? ` (character ${error.range.start + 1} of the expression)` : "";
    return [`${error.summary ?? error.message}${position}${hint}`];
  }
  if (type !== "bool" && type !== "dyn") return [`the expression has the type ${type}, expected bool`];
  const { paths, literalCalls } = listReferences(environment.parse(expression).ast);
  return [...new Set([...paths.flatMap((path) => checkPath(path, tools)), ...literalCalls.flatMap(checkPattern)])];
}
