import { compareRunsOrScorecards } from "../../client/results/compare.ts";
import { getProcessContext } from "../../client/runs.ts";
import { getComparisonExitCode } from "../../engine/compare/compare.ts";
import { formatComparison, formatSideBySide } from "./format-comparison.ts";
import { printJson } from "./output.ts";

export async function compareCommand(
  before: string,
  after: string,
  flags: { config?: string; json?: boolean },
): Promise<void> {
  const comparison = await compareRunsOrScorecards(before, after, flags, getProcessContext());
  if (flags.json) printJson(comparison);
  else console.log("flipped" in comparison ? formatComparison(comparison) : formatSideBySide(comparison));
  process.exitCode = getComparisonExitCode(comparison);
}
