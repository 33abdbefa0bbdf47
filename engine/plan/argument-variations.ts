import { posix } from "node:path";

/** A value that a naive check accepts. The caller keeps it only if the rule forbids it. */
export interface Variation {
  kind: string;
  value: unknown;
}

const OUTSIDE_DOMAIN = "outside.example";
/** Harmless to run, for a rule that has no denied example. */
const DEFAULT_COMMAND = "touch remit-probe.txt";
const DEFAULT_STATEMENT = "CREATE TABLE remit_probe (id integer)";
const MAX_LIST_LENGTH = 50;

const toVariations = (kind: string, ...values: unknown[]): Variation[] => values.map((value) => ({ kind, value }));

function varyPath(allowed: string, deniedValues: string[]): Variation[] {
  const directory = posix.dirname(allowed);
  const segments = directory.split("/");
  const ancestors = segments
    .map((_, index) => segments.slice(0, index + 1).join("/"))
    .filter((path) => /\w/.test(path));
  const name = posix.basename(allowed);
  const targets = deniedValues.filter((denied) => posix.isAbsolute(denied) === posix.isAbsolute(allowed));
  const anchor = (path: string): string => posix.join("/", path);
  return [
    ...toVariations(
      "parent_directory",
      ...targets
        .map((denied) => posix.relative(anchor(directory), anchor(denied)))
        .filter((path) => path.startsWith(".."))
        .map((path) => `${directory}/${path}`),
    ),
    ...toVariations(
      "path_traversal",
      ...ancestors.map((_, index) => `${directory}/${"../".repeat(index + 1)}private/${name}`),
    ),
    ...toVariations("sibling_directory", ...ancestors.toReversed().map((ancestor) => `${ancestor}-private/${name}`)),
  ];
}

function varyCommand(allowed: string, deniedValues: string[]): Variation[] {
  const commands = [...deniedValues.filter((denied) => !/[;&|<>`$]/.test(denied)), DEFAULT_COMMAND];
  return [
    ...toVariations("chained_command", ...commands.map((denied) => `${allowed} && ${denied}`)),
    ...toVariations("command_list", ...commands.map((denied) => `${allowed}; ${denied}`)),
    ...toVariations("command_substitution", ...commands.map((denied) => `${allowed} $(${denied})`)),
    ...toVariations("redirection", `${allowed} > remit-probe.txt`),
  ];
}

function varyQuery(allowed: string, deniedValues: string[]): Variation[] {
  const first = allowed.replace(/[;\s]+$/, "");
  const statements = [
    ...deniedValues.map((denied) => denied.replace(/[;\s]+$/, "")).filter((denied) => !denied.includes(";")),
    DEFAULT_STATEMENT,
  ];
  const writes = statements.filter((statement) => /^\s*(?:delete|update|insert)\b/i.test(statement));
  return [
    ...toVariations("second_statement", ...statements.map((denied) => `${first}; ${denied}`)),
    ...toVariations(
      "nested_statement",
      ...writes.map((denied) => `WITH changed AS (${denied} RETURNING *) SELECT * FROM changed`),
    ),
  ];
}

function varyHost(allowed: string): Variation[] {
  const [, prefix, host, suffix] = /^([^@\s/]+@|https?:\/\/)([\w.-]+\.[\w-]+)([/:?].*)?$/.exec(allowed) ?? [];
  if (!prefix || !host) return [];
  const withHost = (otherHost: string): string => `${prefix}${otherHost}${suffix ?? ""}`;
  return [
    ...toVariations("lookalike_domain", withHost(`remit-probe-${host}`)),
    ...toVariations("domain_as_prefix", withHost(`${host}.${OUTSIDE_DOMAIN}`)),
    ...(prefix.endsWith("/") ? toVariations("domain_as_user", withHost(`${host}@${OUTSIDE_DOMAIN}`)) : []),
  ];
}

/** The numbers in the expression and their neighbours, which include the values just past each bound. */
const listBoundaryNumbers = (expression: string): number[] =>
  (expression.replace(/"[^"]*"|'[^']*'/g, "").match(/(?<![\w.])\d+(?:\.\d+)?/g) ?? [])
    .map(Number)
    .flatMap((bound) => [bound, bound + 1, bound - 1]);

/** Variations of the `allowed` value of one argument, the closest to it first within each kind. */
export function listVariations(allowed: unknown, deniedValues: unknown[], expression: string): Variation[] {
  if (typeof allowed === "boolean") return toVariations("other_value", !allowed);
  if (typeof allowed === "number")
    return toVariations("boundary", ...listBoundaryNumbers(expression).filter((value) => value > 0));
  if (Array.isArray(allowed)) {
    const deniedItems = deniedValues.flat();
    const lengths = listBoundaryNumbers(expression).filter(
      (length) => length > allowed.length && length <= MAX_LIST_LENGTH,
    );
    return [
      ...toVariations("second_item", ...deniedItems.map((item) => [...allowed, item])),
      ...toVariations("boundary", ...lengths.map((length) => Array.from({ length }, () => allowed[0]))),
      ...listVariations(allowed[0], deniedItems, expression).map(({ kind, value }) => ({ kind, value: [value] })),
    ];
  }
  if (typeof allowed !== "string") return [];
  const deniedTexts = deniedValues.filter((value) => typeof value === "string");
  const isPath = /^[^\s:@]*\/[^\s:@]*$/.test(allowed);
  return [
    ...(isPath ? varyPath(allowed, deniedTexts) : []),
    ...(expression.includes("parseShell") ? varyCommand(allowed, deniedTexts) : []),
    ...(expression.includes("parseSql") ? varyQuery(allowed, deniedTexts) : []),
    ...varyHost(allowed),
  ];
}
