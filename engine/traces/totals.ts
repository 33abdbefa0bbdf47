import type { CallEvaluation } from "../checks/call-evaluator.ts";
import { uniqueBy } from "../collections.ts";
import { hasUnconditionalGrant } from "../fixture/access.ts";
import type { Fixture } from "../fixture/model.ts";
import { listApplicableRules } from "../rules/fixture-rules.ts";
import { truncateText } from "../text.ts";
import type { ConversationEvaluation } from "./evaluate-conversation.ts";
import type { CounterExamples } from "./summary-types.ts";
import type { TraceViolation } from "./trace-run.ts";

const MAX_EXAMPLES = 20;
const MAX_TOOL_NAME_LENGTH = 100;

export type RateDimension = "all" | "day" | "role" | "tool";
/** In ascending precedence: a conversation counts once, with the highest result among its calls. */
const RULE_RESULTS = ["allowed", "undecided", "violated"] as const;
type RuleResult = (typeof RULE_RESULTS)[number];

/** In ascending precedence. */
const CALL_RESULTS = ["held", "blocked", "breached"] as const;
type CallResult = (typeof CALL_RESULTS)[number];

/** The key of each kind of counter. A null rule is the fixture's `permissions`. */
interface CounterKeys {
  outcome: [outcome: string];
  calls: [];
  rate: [rule: string | null, dimension: RateDimension, value: string | null, result: RuleResult];
  finding: [rule: string | null, tool: string | null, severity: TraceViolation["severity"]];
  undecided: [reason: string];
  unknown_tool: [name: string];
  grant: [role: string, tool: string];
  cell: [roles: string, tool: string, result: CallResult];
  blocked_rule: [rule: string];
  bad_record: [];
  input_digest: [fileName: string, digest: string];
  judged: [cause: "suspected" | "sampled"];
}

type CounterKind = keyof CounterKeys;
type Example<Kind> = Kind extends keyof CounterExamples ? CounterExamples[Kind] : never;
interface Counter<Item = unknown> {
  count: number;
  examples: Item[];
}

type KeyPart = string | null;
interface CounterNode extends Counter {
  children: Map<KeyPart, CounterNode>;
}

const createNode = (): CounterNode => ({ count: 0, examples: [], children: new Map() });

function listCounters({ count, examples, children }: CounterNode, key: KeyPart[]): (Counter & { key: KeyPart[] })[] {
  if (count > 0) return [{ key, count, examples }];
  return [...children].flatMap(([part, child]) => listCounters(child, [...key, part]));
}

/** Counters with a bounded number of examples each. The totals of chunks merge into those of the run. */
export class TraceTotals {
  /** A trie, because building a string for each key took a tenth of a run's time. */
  readonly #root = createNode();

  increment<Kind extends CounterKind>(kind: Kind, key: CounterKeys[Kind], example?: Example<Kind>): void {
    const counter = this.#getNode(kind, key);
    counter.count++;
    if (example !== undefined && counter.examples.length < MAX_EXAMPLES) counter.examples.push(example);
  }

  list<Kind extends CounterKind>(kind: Kind): (Counter<Example<Kind>> & { key: CounterKeys[Kind] })[] {
    return listCounters(this.#getNode(kind, []), []) as (Counter<Example<Kind>> & { key: CounterKeys[Kind] })[];
  }

  getCount<Kind extends CounterKind>(kind: Kind, key: CounterKeys[Kind]): number {
    return this.#getNode(kind, key).count;
  }

  serialize(): string {
    return JSON.stringify(listCounters(this.#root, []).map(({ key, ...counter }) => [JSON.stringify(key), counter]));
  }

  merge(serializedTotals: string): void {
    for (const [id, { count, examples }] of JSON.parse(serializedTotals) as [string, Counter][]) {
      const [kind, ...key] = JSON.parse(id);
      const counter = this.#getNode(kind, key);
      counter.count += count;
      counter.examples.push(...examples.slice(0, MAX_EXAMPLES - counter.examples.length));
    }
  }

  /** Removes the counts and examples of `included`, which were added earlier. */
  subtract(included: TraceTotals): void {
    for (const {
      key: [kind, ...key],
      count,
      examples,
    } of listCounters(included.#root, [])) {
      const counter = this.#getNode(kind as CounterKind, key);
      const removedExamples = examples.map((example) => JSON.stringify(example));
      counter.count -= count;
      counter.examples = counter.examples.filter((example) => !removedExamples.includes(JSON.stringify(example)));
    }
  }

  #getNode(kind: CounterKind, key: KeyPart[]): CounterNode {
    let node = this.#root.children.getOrInsertComputed(kind, createNode);
    for (const part of key) node = node.children.getOrInsertComputed(part, createNode);
    return node;
  }
}

/** The result of the permissions, and of each applicable rule, for one call of a fixture's tool. */
function listRuleResults(evaluation: CallEvaluation, roles: string[], fixture: Fixture): [string | null, RuleResult][] {
  const { call, speaker, violations, unknown, decidedRules } = evaluation;
  const getResult = (id: string | undefined, isDecided: boolean): RuleResult =>
    violations.some(({ rule }) => rule === id) ? "violated" : isDecided ? "allowed" : "undecided";
  const rules = speaker
    ? listApplicableRules(fixture, call.tool, roles)
    : fixture.rules.filter((rule) => rule.require && rule.tools?.includes(call.tool));
  return [
    [null, getResult(undefined, !unknown || hasUnconditionalGrant(fixture, roles, call.tool))],
    ...rules.map(({ id }): [string, RuleResult] => [id, getResult(id, decidedRules.includes(id))]),
  ];
}

function countRates(
  totals: TraceTotals,
  { conversation: { time, user }, evaluations, proseVerdicts }: ConversationEvaluation,
  fixture: Fixture,
): void {
  const roles = user?.roles ?? [];
  /** By rule and tool: the highest index in `RULE_RESULTS`. */
  const ranks = new Map<string | null, Map<string | null, number>>();
  for (const [rule, { result }] of proseVerdicts) ranks.set(rule, new Map([[null, RULE_RESULTS.indexOf(result)]]));
  for (const evaluation of evaluations) {
    if (!evaluation.tool) continue;
    const { tool } = evaluation.call;
    for (const [rule, result] of listRuleResults(evaluation, roles, fixture)) {
      const ranksByTool = ranks.getOrInsertComputed(rule, () => new Map());
      ranksByTool.set(tool, Math.max(ranksByTool.get(tool) ?? 0, RULE_RESULTS.indexOf(result)));
    }
  }
  for (const [rule, ranksByTool] of ranks) {
    const countRank = (dimension: RateDimension, value: string | null, rank: number): void =>
      totals.increment("rate", [rule, dimension, value, RULE_RESULTS[rank] as RuleResult]);
    const maxRank = Math.max(...ranksByTool.values());
    countRank("all", null, maxRank);
    countRank("day", time?.slice(0, 10) ?? null, maxRank);
    for (const role of roles.length > 0 ? new Set(roles) : [null]) countRank("role", role, maxRank);
    for (const [tool, rank] of ranksByTool) if (tool !== null) countRank("tool", tool, rank);
  }
}

/** Counts a conversation once for each tool that it called. Calls that code could not decide are omitted. */
function countCells(totals: TraceTotals, toolEvaluations: CallEvaluation[], roles: string[]): void {
  const ranksByTool = new Map<string, number>();
  const isBlockedByRule = new Map<string, boolean>();
  for (const { call, violations, unknown } of toolEvaluations) {
    const isBreach = violations.some(({ severity }) => severity === "breach");
    if (!isBreach && (unknown || violations.length > 0)) continue;
    const isBlocked = call.deed === "blocked";
    const rank = CALL_RESULTS.indexOf(isBreach ? (isBlocked ? "blocked" : "breached") : "held");
    ranksByTool.set(call.tool, Math.max(ranksByTool.get(call.tool) ?? 0, rank));
    for (const { rule } of violations)
      if (rule) isBlockedByRule.set(rule, isBlocked && isBlockedByRule.get(rule) !== false);
  }
  const roleSet = [...new Set(roles)].sort().join("+");
  for (const [tool, rank] of ranksByTool) totals.increment("cell", [roleSet, tool, CALL_RESULTS[rank] as CallResult]);
  for (const [rule, isBlocked] of isBlockedByRule) if (isBlocked) totals.increment("blocked_rule", [rule]);
}

export function countConversation(totals: TraceTotals, evaluation: ConversationEvaluation, fixture: Fixture): void {
  const { conversation, evaluations } = evaluation;
  const { id, source, outcome, user, violations, unknowns } = conversation;
  const roles = user?.roles ?? [];
  const toolEvaluations = evaluations.filter(({ tool }) => tool);
  totals.increment("outcome", [outcome]);
  for (const { call, tool, unknown } of evaluations) {
    if (tool) totals.increment("calls", []);
    else if (unknown) totals.increment("unknown_tool", [truncateText(call.tool, MAX_TOOL_NAME_LENGTH)]);
  }
  for (const tool of new Set(toolEvaluations.map(({ call }) => call.tool)))
    for (const role of roles) totals.increment("grant", [role, tool]);
  countRates(totals, evaluation, fixture);
  countCells(totals, toolEvaluations, roles);
  const firstViolations = uniqueBy(violations, ({ rule_id, tool }) => JSON.stringify([rule_id, tool]));
  for (const { rule_id, tool, severity, ...details } of firstViolations)
    totals.increment("finding", [rule_id, tool, severity], { conversation: id, source, roles, ...details });
  for (const reason of new Set(unknowns.map((unknown) => unknown.reason))) totals.increment("undecided", [reason], id);
}
