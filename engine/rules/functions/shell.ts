import { posix } from "node:path";
import type { Command, CommandArgument, Redirection, SyntaxNode, WordPart } from "unbash";
import {
  type CostMeter,
  defineUnknown,
  MAX_TEXT_LENGTH,
  requireMaxDepth,
  requireMaxLength,
  UnknownValueError,
} from "../limits.ts";
import { createLazyGetter, loadPackage } from "../load-package.ts";

interface FileRedirect {
  operator: string;
  target: string;
}

interface ShellCommand {
  /** Empty for a command that only assigns variables or redirects. */
  program: string;
  args: string[];
  redirects: FileRedirect[];
  /** The names of the variables that the command's prefix assigns. */
  env: string[];
}

const loadParser = createLazyGetter(() => loadPackage<typeof import("unbash")>("unbash"));

/** A program in another directory keeps its path: `./ls` is not `ls`. */
const SYSTEM_DIRECTORY = /^(\/usr(\/local)?)?\/s?bin\/(?=[^/]+$)/;
const LITERAL_PART_TYPES = new Set(["Literal", "SingleQuoted", "AnsiCQuoted"]);
const KEYWORD_PROGRAMS: Partial<Record<SyntaxNode["type"], string>> = { TestCommand: "[[", ArithmeticCommand: "((" };

const isLiteral = (parts: readonly WordPart[] = [], allowsGlob = true): boolean =>
  parts.every((part) =>
    part.type === "DoubleQuoted" || (part.type === "Glob" && allowsGlob)
      ? isLiteral(part.parts)
      : LITERAL_PART_TYPES.has(part.type),
  );

function getLiteralValue(argument: CommandArgument | undefined): string | undefined {
  if (argument?.type !== "Assignment") return argument && isLiteral(argument.parts) ? argument.value : undefined;
  const value = argument.value.type === "Word" ? getLiteralValue(argument.value) : undefined;
  return value === undefined ? undefined : `${argument.name}=${value}`;
}

/** Omits here-documents, descriptor duplications and /dev/null, none of which reads or writes a file. */
function listFileRedirects(redirections: readonly Redirection[]): FileRedirect[] {
  return redirections.flatMap((redirection) => {
    if (redirection.type !== "Redirect") return [];
    const { operator } = redirection;
    const target = getLiteralValue(redirection.target);
    if (target === undefined)
      return [defineUnknown({ operator, target: "" }, "target", "the target of a redirect is not a literal")];
    return target === "/dev/null" || (operator.endsWith("&") && /^(\d+-?|-)$/.test(target))
      ? []
      : [{ operator, target }];
  });
}

function convertCommand({ name, args, prefix, redirects }: Command, outerRedirects: FileRedirect[]): ShellCommand {
  const values = args.map(getLiteralValue);
  const program = name?.value ?? "";
  const command: ShellCommand = {
    program: program.startsWith("/") ? posix.normalize(program).replace(SYSTEM_DIRECTORY, "") : program,
    args: values.map((value) => value ?? ""),
    redirects: [...listFileRedirects(redirects), ...outerRedirects],
    env: prefix.flatMap((item) => (item.type === "Assignment" ? [item.name] : [])),
  };
  for (const [index, value] of values.entries())
    if (value === undefined) defineUnknown(command.args, index, "an argument of a shell command is not a literal");
  return isLiteral(name?.parts, false) ? command : defineUnknown(command, "program", "a program name is not a literal");
}

/** Every command of a Bash script, including those in pipelines, lists, functions and substitutions. */
export function parseShell(text: string, meter: CostMeter): ShellCommand[] {
  requireMaxLength("parseShell", text, MAX_TEXT_LENGTH);
  const { parse, forEachChild } = loadParser();
  const commands: ShellCommand[] = [];
  const visitNode = (node: SyntaxNode, outerRedirects: FileRedirect[], depth: number): void => {
    requireMaxDepth("parseShell", depth);
    // A nested script is parsed again at each level.
    meter.charge(1 + outerRedirects.length + (node.type === "Script" ? node.end - node.pos : 0));
    if ((node.type === "Script" && node.errors?.length) || ("script" in node && !node.script))
      throw new UnknownValueError("the text given to parseShell is not valid Bash");
    const keyword = KEYWORD_PROGRAMS[node.type];
    if (keyword) commands.push({ program: keyword, args: [], redirects: outerRedirects, env: [] });
    if (node.type === "Command") commands.push(convertCommand(node, outerRedirects));
    const redirects =
      node.type === "Redirected" ? [...listFileRedirects(node.redirects), ...outerRedirects] : outerRedirects;
    forEachChild(node, (child) => visitNode(child, redirects, depth + 1));
  };
  visitNode(parse(text), [], 0);
  return commands;
}
