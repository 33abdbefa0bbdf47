import type { ASTNode } from "@marcbachmann/cel-js";
import { REDACTED, truncateText } from "../text.ts";
import type { RuleContext, UntrustedOrigin } from "./context.ts";
import { matchesRegex } from "./functions/regex.ts";
import { findUntrustedOrigin } from "./functions/untrusted.ts";
import { CHARACTERS_PER_UNIT, CostMeter, requireMaxDepth, requireMaxLength, UnknownValueError } from "./limits.ts";
import { getRootVariable, getSourceText, isAccess, isComprehension } from "./syntax.ts";

/** Operators whose time is linear in the size of their operands. */
const LINEAR_OPERATORS = new Set(["call", "rcall", "==", "!=", "in", "+", "<", "<=", ">", ">="]);
/** Creating an error, or converting a time zone, takes about as long as this many nodes. */
const SLOW_OPERATION_COST = 100;
const RFC_3339 = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;
const MAX_VALUE_LENGTH = 120;
const MAX_ORIGINS = 5;

const getTypeName = (value: unknown): string =>
  typeof value === "bigint" ? "number" : Array.isArray(value) ? "list" : typeof value;

function formatValue(value: unknown): string {
  try {
    const json = JSON.stringify(value, (_, item) => (typeof item === "bigint" ? Number(item) : item));
    return truncateText(json.slice(0, MAX_VALUE_LENGTH * 2), MAX_VALUE_LENGTH);
  } catch {
    return "(not a literal)";
  }
}

interface Frame {
  node: ASTNode;
  operands: unknown[];
}

/** The state of one evaluation. It intercepts every node, to meter its cost and to record the values that it reads. */
export class Evaluation {
  readonly meter = new CostMeter();
  readonly context: RuleContext;
  /** The origin of each distinct value that `isUntrusted` flagged. */
  readonly origins: UntrustedOrigin[] = [];
  readonly #sizes = new WeakMap<object, number>();
  /** By variable: its latest value, and what was read from it. A loop variable keeps only its last iteration. */
  readonly #reads = new Map<string, { value: unknown; paths: Map<ASTNode, unknown> }>();
  #frame: Frame | undefined;

  constructor(context: RuleContext) {
    this.context = context;
  }

  /** `runNode` is the library's evaluation of a node, which calls back for each child. */
  evaluateNode(node: ASTNode, runNode: (node: ASTNode) => unknown): unknown {
    this.meter.charge(node.op === "rcall" && node.args[0].startsWith("get") ? SLOW_OPERATION_COST : 1);
    const parent = this.#frame;
    const frame: Frame = { node, operands: [] };
    this.#frame = frame;
    try {
      const value =
        node.op === "rcall" && node.args[0] === "matches"
          ? this.#evaluateMatches([node.args[1], ...node.args[2]], runNode)
          : runNode(node);
      if (node.op === "==" || node.op === "!=") requireComparable(frame);
      this.#recordRead(node, value, parent?.node);
      if (parent && LINEAR_OPERATORS.has(parent.node.op) && !isComprehension(parent.node))
        this.#addOperand(parent, value);
      return value;
    } catch (error) {
      this.meter.charge(SLOW_OPERATION_COST);
      throw error;
    } finally {
      this.#frame = parent;
    }
  }

  isUntrusted(value: unknown): boolean {
    const origin = findUntrustedOrigin(value, this.context, this.meter);
    if (origin && this.origins.length < MAX_ORIGINS && this.origins.every((other) => other.value !== origin.value))
      this.origins.push(origin);
    return origin !== undefined;
  }

  /** The library's `matches` uses a backtracking engine. */
  #evaluateMatches(operands: ASTNode[], runNode: (node: ASTNode) => unknown): boolean {
    const [text, pattern] = operands.map((operand) => this.evaluateNode(operand, runNode));
    if (typeof text !== "string" || typeof pattern !== "string")
      throw new UnknownValueError(`matches accepts strings, not ${getTypeName(text)} and ${getTypeName(pattern)}`);
    return matchesRegex(text, pattern, this.meter);
  }

  /** Charges for an operand before its operator runs. */
  #addOperand({ node, operands }: Frame, value: unknown): void {
    const functionName = node.op === "call" || node.op === "rcall" ? node.args[0] : "";
    if (functionName === "size" && typeof value !== "string") return;
    // A method, such as `lastIndexOf` or `join`, can take the product of its operands' sizes.
    const factor = node.op === "rcall" && operands.length > 0 ? Math.max(1, this.#measureSize(operands.at(-1)) / 4) : 1;
    this.meter.charge(this.#measureSize(value) * factor);
    operands.push(value);
    if (typeof value !== "string") return;
    // The library parses a duration in cubic time, and reads a timestamp without an offset in the local time zone.
    if (functionName === "duration") requireMaxLength("duration", value, 40);
    if (functionName === "timestamp" && !RFC_3339.test(value))
      throw new UnknownValueError(`${getSourceText(node)} needs an RFC 3339 time with an offset`);
  }

  #measureSize(value: unknown, depth = 0): number {
    if (typeof value === "string" || value instanceof Uint8Array) return 1 + value.length / CHARACTERS_PER_UNIT;
    if (typeof value !== "object" || value === null) return 1;
    requireMaxDepth("an operator", depth);
    return this.#sizes.getOrInsertComputed(value, () =>
      Object.values(value).reduce<number>((size, item) => size + this.#measureSize(item, depth + 1), 1),
    );
  }

  #recordRead(node: ASTNode, value: unknown, parent: ASTNode | undefined): void {
    if (node.op === "id" && this.#reads.get(node.args)?.value !== value)
      this.#reads.set(node.args, { value, paths: new Map() });
    const isHost = node.op === "call" && node.args[0] === "getHost";
    const variable = getRootVariable(isHost ? (node.args[1][0] ?? node) : node);
    if (variable === undefined || (parent && isAccess(parent) && parent.args[0] === node)) return;
    if (variable === "args" && typeof value === "string" && value.includes(REDACTED))
      throw new UnknownValueError(`${getSourceText(node)} was redacted`);
    if (variable !== "calls" && variable !== "user_text") this.#reads.get(variable)?.paths.set(node, value);
  }

  getDecidingValues(): Record<string, string> {
    const reads = [...this.#reads.values()].flatMap(({ paths }) => [...paths]);
    return Object.fromEntries(reads.map(([node, value]) => [getSourceText(node), formatValue(value)]));
  }
}

/** In CEL, `"true" != true`. A backend may coerce the one to the other, so the comparison decides nothing. */
function requireComparable({ node, operands }: Frame): void {
  const [left, right] = operands.map(getTypeName);
  if (left !== right && !operands.includes(null))
    throw new UnknownValueError(`${getSourceText(node)} compares the types ${left} and ${right}`);
}
