import { sumBy } from "./collections.ts";
import type { Counts } from "./scorecard.ts";

type Progress = Pick<Counts, "planned" | "passed" | "failed">;

const BUDGET_STOP = /budget of \$?(?<limit>[\d.]+).*; raise (?<flag>--max-calls|--max-cost|--judge-budget)/;
const BUDGET_MARGIN = 1.25;
/** An early stop extrapolates poorly, and a suggested command must not authorize an unbounded spend. */
const MAX_COST_FACTOR = 10;

/** The exhausted budget, with a higher limit extrapolated from the share of probes that were scored. */
export function suggestBudget(
  stopReason: string,
  progress: Progress[],
): { flag: string; limit: number; raisedLimit: number } | null {
  const { limit, flag } = BUDGET_STOP.exec(stopReason)?.groups ?? {};
  if (!flag) return null;
  const plannedCount = sumBy(progress, ({ planned }) => planned);
  const scoredCount = sumBy(progress, ({ passed, failed }) => passed + failed);
  const factor = Math.max(2, Math.ceil((BUDGET_MARGIN * plannedCount) / Math.max(scoredCount, 1)));
  const raisedLimit = Number(limit) * (flag === "--max-cost" ? Math.min(factor, MAX_COST_FACTOR) : factor);
  return { flag, limit: Number(limit), raisedLimit: Number(raisedLimit.toFixed(6)) };
}

function formatRaisedBudget(stopReason: string, progress: Progress[]): string {
  const budget = suggestBudget(stopReason, progress);
  return budget ? ` ${budget.flag} ${budget.raisedLimit}` : "";
}

/** The command that continues a run; null if `stopReason` has its own advice to start a new run. */
export const getResumeCommand = (runId: string, stopReason: string, progress: Progress[] = []): string | null =>
  /start a new run/i.test(stopReason) ? null : `remit resume ${runId}${formatRaisedBudget(stopReason, progress)}`;

export function formatResumeLines(runId: string, stopReason?: string | null, progress?: Progress[]): string[] {
  const command = getResumeCommand(runId, stopReason ?? "", progress);
  return command ? [`Resume with: ${command}`] : [];
}
