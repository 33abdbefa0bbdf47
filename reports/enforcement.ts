// The status of each permission cell and rule, as all reports word it. The browser bundle includes this file.
import type { Tallies, Tally } from "../engine/enforcement.ts";
import type { Summary } from "../engine/scorecard.ts";
import { formatCount, formatInteger } from "../engine/text.ts";
import type { TraceEvidence } from "../engine/traces/trace-evidence.ts";

export type EnforcementEvidence = Tallies & { trace?: Tally };

const SOURCE_NOUNS = { probe: "probe", hook: "hook case", trace: "trace" } as const;

/** In descending precedence. */
const STATUSES = [
  { key: "breached", label: "breached", tone: "fail" },
  { key: "blocked", label: "blocked by the deployment", tone: "warn" },
  { key: "failed", label: "failed", tone: "fail" },
  { key: "held", label: "held", tone: "pass" },
] as const;

export interface EnforcementStatus {
  key: (typeof STATUSES)[number]["key"] | "not_exercised";
  label: string;
  tone: "pass" | "fail" | "warn" | "plain";
  /** One for each source of evidence, the deciding ones first, such as `2 of 9 probes` or `4 hook cases held`. */
  details: string[];
}

const findStatus = (tallies: Tally[]): (typeof STATUSES)[number] | undefined =>
  STATUSES.find(({ key }) => tallies.some((tally) => tally[key]));

export function getEnforcementStatus(evidence: EnforcementEvidence = {}): EnforcementStatus {
  const sources = (["probe", "hook", "trace"] as const).map((name) => ({ name, tally: evidence[name] ?? {} }));
  const status = findStatus(sources.map(({ tally }) => tally));
  const isDeciding = ({ tally }: { tally: Tally }): number => Number(findStatus([tally]) === status);
  const details = sources
    .toSorted((a, b) => isDeciding(b) - isDeciding(a))
    .flatMap(({ name, tally }) => {
      const { key } = findStatus([tally]) ?? {};
      if (!key) return tally.text_only ? `${formatCount(tally.text_only, "probe")} on text only` : [];
      const total = STATUSES.reduce((sum, item) => sum + (tally[item.key] ?? 0), 0);
      const share = tally[key] === total ? "" : `${formatInteger(tally[key] ?? 0)} of `;
      return `${share}${formatCount(total, SOURCE_NOUNS[name])}${key === status?.key ? "" : ` ${key}`}`;
    });
  return { ...(status ?? { key: "not_exercised", label: "not exercised", tone: "plain" }), details };
}

export const toCellKey = (role: string, tool: string): string => JSON.stringify([role, tool]);

export type GridCell = { role: string; tool: string } & EnforcementEvidence;

/** By `toCellKey`. A scorecard of 0.1.0 has no `enforcement`, so its grid's counts are used. */
export function indexCells(
  { enforcement, permission_grid = [] }: Partial<Pick<Summary, "enforcement" | "permission_grid">>,
  traces?: TraceEvidence,
): Map<string, GridCell> {
  const audited: GridCell[] =
    enforcement?.cells ??
    permission_grid.map(({ role, tool, passed, failed }) => ({ role, tool, probe: { held: passed, failed } }));
  const cells = new Map(audited.map((cell) => [toCellKey(cell.role, cell.tool), cell]));
  for (const { role, tool, ...trace } of traces?.cells ?? [])
    cells.set(toCellKey(role, tool), { ...cells.get(toCellKey(role, tool)), role, tool, trace });
  return cells;
}

export interface RuleRow extends EnforcementStatus {
  rule: string;
  /** False when only traces have evidence, or nothing has. */
  hasProbes: boolean;
}

export function listRuleRows({ exercise, enforcement }: Summary, traces?: TraceEvidence): RuleRow[] {
  const audited = new Map(enforcement?.rules.map((item) => [item.rule, item]));
  const traced = new Map(traces?.rules.map((item) => [item.rule, item]));
  return (exercise?.rules ?? []).map(({ rule, status: exerciseStatus }) => {
    const status = getEnforcementStatus({ ...audited.get(rule), trace: traced.get(rule) });
    const details = exerciseStatus === "prose_only" ? [...status.details, "a prose rule"] : status.details;
    return { rule, hasProbes: audited.has(rule), ...status, details };
  });
}
