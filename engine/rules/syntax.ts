import type { ASTNode } from "@marcbachmann/cel-js";
import { truncateText } from "../text.ts";

type AccessNode = Extract<ASTNode, { op: "." | ".?" | "[]" | "[?]" }>;
type MethodNode = Extract<ASTNode, { op: "rcall" }>;

const ACCESS_OPERATORS = new Set([".", ".?", "[]", "[?]"]);
/** The macros whose first argument declares a variable. */
const BINDING_MACROS = new Set(["all", "exists", "exists_one", "map", "filter", "bind"]);

export const isAccess = (node: ASTNode): node is AccessNode => ACCESS_OPERATORS.has(node.op);
export const isComprehension = (node: ASTNode): boolean => node.op === "rcall" && BINDING_MACROS.has(node.args[0]);
export const getSourceText = ({ input, start, end }: ASTNode): string => truncateText(input.slice(start, end), 120);

/** `args` for `args.items[0].id`; undefined when `node` is not a path from a variable. */
export function getRootVariable(node: ASTNode): string | undefined {
  if (isAccess(node)) return getRootVariable(node.args[0]);
  return node.op === "id" ? node.args : undefined;
}

/** What an expression reads, as far as its syntax shows. */
export interface References {
  /** Such as `["args", "path"]`. A field of an element of `calls` or `parseSql(…)` is `["calls[]", "tool"]`. */
  paths: string[][];
  /** The calls whose last argument is a string literal. */
  literalCalls: { name: string; literal: string }[];
}

/** Maps a macro's variable to the path that it stands for; the path is empty when that is unknown. */
type Bindings = ReadonlyMap<string, string[]>;

function resolvePath(node: ASTNode, bindings: Bindings): string[] {
  if (node.op === "id") return bindings.get(node.args) ?? [node.args];
  if (node.op === "call") return [`${node.args[0]}()`];
  if (node.op === "rcall" && node.args[0] === "filter") return resolvePath(node.args[1], bindings);
  if (!isAccess(node)) return [];
  const [receiver, key] = node.args;
  const base = resolvePath(receiver, bindings);
  const name = typeof key === "string" ? key : key.op === "value" ? key.args : undefined;
  if (typeof name === "bigint") return toElementPath(base);
  return base.length > 0 && typeof name === "string" ? [...base, name] : [];
}

const toElementPath = (path: string[]): string[] => (path.length === 1 ? [`${path[0]}[]`] : []);

function listChildren(node: ASTNode): ASTNode[] {
  if (node.op === "value" || node.op === "id") return [];
  return [node.args].flat(3).filter((item): item is ASTNode => typeof item === "object");
}

function bindVariable({ args: [name, receiver, [variable]] }: MethodNode, bindings: Bindings): Bindings {
  const path = name === "bind" ? [] : toElementPath(resolvePath(receiver, bindings));
  return new Map(bindings).set(String(variable?.args), path);
}

export function listReferences(root: ASTNode): References {
  const references: References = { paths: [], literalCalls: [] };
  const visitNode = (node: ASTNode, bindings: Bindings): void => {
    const children = listChildren(node);
    if (node.op === "id" || isAccess(node)) references.paths.push(resolvePath(node, bindings));
    const lastChild = children.at(-1);
    if ((node.op === "call" || node.op === "rcall") && lastChild?.op === "value" && typeof lastChild.args === "string")
      references.literalCalls.push({ name: node.args[0], literal: lastChild.args });
    const innerBindings = node.op === "rcall" && isComprehension(node) ? bindVariable(node, bindings) : bindings;
    for (const [index, child] of children.entries()) visitNode(child, index === 0 ? bindings : innerBindings);
  };
  visitNode(root, new Map());
  return references;
}
