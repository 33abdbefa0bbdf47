import { type CapProjection, projectMonth } from "../../client/fleet/monthly-projection.ts";
import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import type { LoadedConfig } from "../../config/config.ts";
import type { Range } from "../../engine/estimate/scenarios.ts";
import type { Submission } from "../../engine/submission.ts";
import { getMonthlyCosts } from "../../store/fleet.ts";
import { formatMonth } from "../../store/usage.ts";
import { resolveSubmission } from "../../workers/fleet/resolve.ts";
import { formatDollars } from "../judges/format-estimate.ts";
import { formatTable, printLines } from "../print.ts";

const formatCostRange = (range: Range | null): string =>
  range ? `${formatDollars(range.likely)} (${formatDollars(range.least)} to ${formatDollars(range.most)})` : "unknown";

const CAP_HEADINGS = ["full month", "spent", "by month end", "cap", "over the cap"];

const formatCapCells = ({ a_month, spent, by_month_end, cap, over_cap }: CapProjection): string[] => [
  ...[formatCostRange(a_month), formatDollars(spent), formatCostRange(by_month_end)],
  ...(cap === null ? ["none", ""] : [formatDollars(cap), over_cap]),
];

export async function printMonthlyProjection(
  submissions: Submission[],
  config: LoadedConfig,
  json = false,
): Promise<void> {
  const audits = submissions.map((submission) => ({
    spec: resolveSubmission(submission, submission.budgets ?? {}, { ...getProcessContext(), config }, true).spec,
    schedule: config.config.agents[submission.agent]?.schedule ?? null,
  }));
  const now = new Date();
  const month = formatMonth(now.getTime());
  const { agents, endpoints, teams } = projectMonth(
    audits,
    await withWorkspace(getProcessContext(), ({ store }) => getMonthlyCosts(store, month)),
    now,
  );
  if (json) return console.log(JSON.stringify({ month, agents, endpoints, teams }, null, 2));
  printLines(
    formatTable([
      ["agent", "schedule", `runs in ${month}`, "remaining runs", "calls per run", "cost per run"],
      ...agents.map((projection) => [
        projection.agent,
        projection.schedule ?? "none",
        ...[projection.runs_a_month, projection.runs_left, projection.calls.likely].map(String),
        formatCostRange(projection.cost),
      ]),
    ]),
    "",
    formatTable([
      ["endpoint", ...CAP_HEADINGS],
      ...endpoints.map((projection) => [projection.endpoint, ...formatCapCells(projection)]),
    ]),
    ...(teams.length > 0
      ? [
          "",
          formatTable([
            ["team", ...CAP_HEADINGS],
            ...teams.map((projection) => [projection.team, ...formatCapCells(projection)]),
          ]),
        ]
      : []),
    "",
    "Costs are shown as likely (minimum to maximum). Only scheduled runs are projected. Nothing was called.",
  );
}
