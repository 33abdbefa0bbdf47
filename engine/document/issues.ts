import type { z } from "zod";
import { isMap, type Path, type Problem } from "./document.ts";

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a map",
  record: "a map",
  null: "nothing",
};

function describeValue(value: unknown): string {
  if (value === null) return "nothing";
  if (Array.isArray(value)) return "a list";
  if (isMap(value)) return "a map";
  // Strings are not echoed, because a misplaced API key must not reach a terminal or a log.
  return typeof value === "string" ? "text" : String(value);
}

function listExpectedValues(issue: Pick<Issue, "code"> & { expected?: string; values?: unknown[] }): string[] {
  if (issue.code === "invalid_value") return (issue.values ?? []).map((value) => JSON.stringify(value));
  return issue.code === "invalid_type" && issue.expected ? [TYPE_NAMES[issue.expected] ?? issue.expected] : [];
}

const formatAlternatives = (names: string[]): string =>
  new Intl.ListFormat("en", { type: "disjunction" }).format(new Set(names));

/** Messages for the most common zod issues. A message set on the schema takes precedence. */
export const formatIssue: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return "is required";
  if (issue.code === "invalid_value") return `expected ${formatAlternatives(listExpectedValues(issue))}`;
  if (issue.code === "invalid_type")
    return `expected ${formatAlternatives(listExpectedValues(issue))}, found ${describeValue(issue.input)}`;
  if (issue.code === "too_small" && issue.minimum === 1 && issue.origin !== "number") return "must not be empty";
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return undefined;
  const types = issue.errors.flatMap((branch) => branch.filter(isTypeMismatch).flatMap(listExpectedTypes));
  return `expected ${formatAlternatives(types)}, found ${describeValue(issue.input)}`;
};

function isTypeMismatch(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code !== "invalid_union") return listExpectedValues(issue).length > 0;
  return issue.errors.length > 0 && issue.errors.every((branch) => branch.some(isTypeMismatch));
}

const listExpectedTypes = (issue: Issue): string[] =>
  issue.code === "invalid_union"
    ? issue.errors.flat().filter(isTypeMismatch).flatMap(listExpectedTypes)
    : listExpectedValues(issue);

/** For a union, reports the issues of the closest member. */
export function toProblems(issues: readonly Issue[], base: Path = []): Problem[] {
  return issues.flatMap((issue) => {
    const path = [...base, ...issue.path];
    if (issue.code === "invalid_key") return toProblems(issue.issues, path);
    const [closestBranch] = (issue.code === "invalid_union" ? issue.errors : [])
      .filter((branch) => !branch.some(isTypeMismatch))
      .sort((a, b) => scoreMismatch(a) - scoreMismatch(b));
    return closestBranch ? toProblems(closestBranch, path) : [{ path, cause: issue.message }];
  });
}

const scoreMismatch = (branch: readonly Issue[]): number =>
  branch.reduce((total, issue) => total + (issue.code === "unrecognized_keys" ? 2 * issue.keys.length : 1), 0);
