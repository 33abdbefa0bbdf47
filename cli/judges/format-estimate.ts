import type { EndpointEstimate, Forecast } from "../../engine/estimate/estimate.ts";
import { mapScenarios, type Range } from "../../engine/estimate/scenarios.ts";
import { formatInteger } from "../../engine/text.ts";
import { formatTable } from "../print.ts";
import { formatDuration } from "../run/progress.ts";

export const formatDollars = (amount: number): string => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;

const formatSignedDollars = (amount: number): string => `${amount < 0 ? "-" : ""}${formatDollars(Math.abs(amount))}`;

const formatRangeCells = (range: Range | null, formatValue: (amount: number) => string): string[] =>
  range ? [range.least, range.likely, range.most].map(formatValue) : ["unknown"];

function buildEstimateRows(title: string, estimate: Forecast["total"] & Partial<EndpointEstimate>): string[][] {
  const { input_tokens: input, output_tokens: output, cache_read_tokens: cached, cache_saving: saving } = estimate;
  const hasTokens = input && output && estimate.role !== "hooks";
  return [
    [title, "calls", ...formatRangeCells(estimate.calls, formatInteger)],
    ...(hasTokens
      ? [
          ["", "tokens in", ...formatRangeCells(input, formatInteger)],
          ["", "tokens out", ...formatRangeCells(output, formatInteger)],
        ]
      : []),
    ["", "cost", ...formatRangeCells(estimate.cost, formatDollars)],
    ...(cached?.likely ? [["", "tokens cached", ...formatRangeCells(cached, formatInteger)]] : []),
    ...(cached?.likely && saving ? [["", "cache saving", ...formatRangeCells(saving, formatSignedDollars)]] : []),
    ["", "time", ...formatRangeCells(estimate.seconds, formatDuration)],
  ];
}

export function formatForecast({ endpoints, total, assumptions, warnings }: Forecast): string[] {
  const formatAssumption = (name: "seconds_a_call" | "reply_tokens"): string =>
    formatRangeCells(
      mapScenarios((scenario) => assumptions[scenario][name]),
      formatInteger,
    ).join(" / ");
  return [
    formatTable([
      ["", "", "min", "likely", "max"],
      ...endpoints.flatMap((estimate) =>
        buildEstimateRows(`${estimate.role} ${estimate.endpoint}, ${estimate.concurrency} at a time`, estimate),
      ),
      ...buildEstimateRows("total", total),
    ]),
    "",
    `This assumes ${formatAssumption("seconds_a_call")} s per call and replies of ${formatAssumption("reply_tokens")} tokens.`,
    "Preflight calls are counted; retries, and whatever an agent adds to a request itself, are not.",
    ...warnings.map((warning) => `Warning: ${warning}`),
    "Nothing was called.",
  ];
}
