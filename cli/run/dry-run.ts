import type { ResolvedRun } from "../../config/audit.ts";
import { formatCount } from "../../engine/text.ts";
import { type Estimate, estimateAudit } from "../../runner/estimate.ts";
import { describeGateSampling } from "../../runner/gate-sampling.ts";
import { formatForecast } from "../judges/format-estimate.ts";
import { printLines, printToStderr } from "../print.ts";
import type { RunFlags } from "../run-flags.ts";

export function printEstimate(estimate: Estimate, notices: string[], json = false): void {
  for (const notice of notices) printToStderr(notice);
  if (json) {
    printLines(JSON.stringify(estimate, null, 2));
    return;
  }
  printLines(
    `${formatCount(estimate.probes, "probe")} in ${formatCount(estimate.inspections, "inspection")}.`,
    ...estimate.not_applicable.map(({ test_id, reason, remedy }) => `${test_id} does not apply: ${reason}; ${remedy}.`),
    "",
    ...formatForecast(estimate),
  );
}

export function printDryRun({ spec, notices }: ResolvedRun, flags: RunFlags): void {
  const caveats = [
    ...[describeGateSampling(spec) ?? []].flat(),
    ...(spec.hooks ? ["The estimate assumes that every hook is implemented."] : []),
    ...(spec.baseline
      ? ["The estimate is of a fresh plan. Where the baseline's probes and verdicts still apply, the run reuses them."]
      : []),
  ];
  printEstimate(estimateAudit(spec), [...notices, ...caveats], flags.json);
}
