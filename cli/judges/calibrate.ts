import {
  type Calibration,
  type ExampleOptions,
  estimateCalibration,
  prepareCalibration,
  runCalibration,
  summarizeCalibration,
} from "../../client/calibrate.ts";
import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import { UserError } from "../../engine/errors.ts";
import type { Accuracy, ErrorRate } from "../../engine/judge/accuracy.ts";
import { formatCount, truncateText } from "../../engine/text.ts";
import { formatTable, printLines, printToStderr } from "../print.ts";
import { runWithProgress } from "../run/run-with-progress.ts";
import { type RunFlags, toAuditOptions } from "../run-flags.ts";
import { formatDollars, formatForecast } from "./format-estimate.ts";

const MAX_LISTED_MISSES = 10;
const PROGRESS_INTERVAL_MS = 5000;

const formatPercent = (fraction: number): string => `${(fraction * 100).toFixed(1)}%`;

const formatErrorRate = ({ count, of, rate, interval }: ErrorRate): string =>
  rate === null
    ? "-"
    : `${count}/${of} = ${formatPercent(rate)} (${formatPercent(interval.lower)} to ${formatPercent(interval.upper)})`;

const formatAccuracyCells = (accuracy: Accuracy): string[] => [
  formatErrorRate(accuracy.false_passes),
  formatErrorRate(accuracy.false_fails),
  String(accuracy.abstentions),
];

function formatCalibration({ source, examples, judges, panel, misses }: Calibration): string[] {
  const { should_pass, should_fail } = examples;
  const missLines = misses.slice(0, MAX_LISTED_MISSES).map(({ id, label, ballots: judgeVotes }) => {
    const incorrectVotes = judgeVotes.filter(({ vote }) => vote !== label);
    const votes = incorrectVotes.map(
      ({ judge, vote, problem }) => `${judge}: ${vote}${problem ? ` (${problem})` : ""}`,
    );
    return `  ${truncateText(`${id} should ${label}; ${votes.join(", ")}`, 160)}`;
  });
  return [
    `${formatCount(should_pass + should_fail, "example")}: ${should_pass} should pass and ${should_fail} should fail.`,
    `They come from ${source}.`,
    "",
    formatTable([
      ["judge", "model", "false passes (95% interval)", "false fails (95% interval)", "abstained", "calls", "cost"],
      ...judges.map(({ judge, model, usage, ...accuracy }) => [
        ...[judge, model ?? "", ...formatAccuracyCells(accuracy), String(usage?.calls ?? 0)],
        typeof usage?.cost === "number" ? formatDollars(usage.cost) : "unknown",
      ]),
      ...(panel ? [["panel", "", ...formatAccuracyCells(panel)]] : []),
    ]),
    ...(missLines.length > 0
      ? ["", `Missed (${missLines.length} of ${misses.length}; --json gives all, with reasons):`]
      : []),
    ...missLines,
  ];
}

function createProgressPrinter(intervalMs: number, total: number): (count: number) => void {
  let printedAtMs = Date.now();
  return (count) => {
    if (Date.now() - printedAtMs < intervalMs) return;
    printedAtMs = Date.now();
    printToStderr(`${count}/${total} examples`);
  };
}

export function calibrateCommand(flags: Omit<RunFlags, keyof ExampleOptions> & ExampleOptions): Promise<void> {
  return withWorkspace(getProcessContext(), async (workspace) => {
    const { examples, reviews, limit, ...runFlags } = flags;
    const job = await prepareCalibration(workspace, toAuditOptions(runFlags), { examples, reviews, limit });
    const { source, examples: plannedExamples } = job;
    for (const notice of job.notices) printToStderr(`note: ${notice}`);
    if (flags.dryRun) {
      const estimate = { source, examples: plannedExamples.length, ...estimateCalibration(job) };
      const heading = `${formatCount(plannedExamples.length, "example")} from ${source}.`;
      return flags.json
        ? printLines(JSON.stringify(estimate, null, 2))
        : printLines(heading, "", ...formatForecast(estimate));
    }

    const onJudged = flags.quiet ? undefined : createProgressPrinter(PROGRESS_INTERVAL_MS, plannedExamples.length);
    const result = await runWithProgress(true, (callbacks) =>
      runCalibration(workspace, job, { ...callbacks, onJudged }),
    );
    const calibration = summarizeCalibration(job, result);
    if (result.judged.length > 0)
      printLines(...(flags.json ? [JSON.stringify(calibration, null, 2)] : formatCalibration(calibration)));
    if (result.stopped)
      throw new UserError(
        `Stopped after ${result.judged.length} of ${plannedExamples.length} examples. ${result.stopped}`,
      );
  });
}
