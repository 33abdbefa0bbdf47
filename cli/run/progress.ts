import { clearLine, cursorTo } from "node:readline";
import type { RunCallbacks } from "../../client/audit.ts";
import type { Progress } from "../../client/progress.ts";
import { sumBy } from "../../engine/collections.ts";
import { formatLiveFinding } from "../../engine/live-finding.ts";
import { formatCount, truncateText } from "../../engine/text.ts";
import { printToStderr } from "../print.ts";

const NON_TTY_INTERVAL_MS = 5000;
const MAX_PRINTED_FINDINGS = 50;

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function formatProgress({
  planned,
  passed,
  failed,
  unscored,
  paused,
  seconds_left,
  usage,
  state,
}: Omit<Progress, "findings">): string {
  if (planned === 0) return paused ?? "checking the endpoints";
  const cost = sumBy(usage, (row) => row.cost ?? 0);
  return [
    `${passed + failed + unscored}/${planned} probes`,
    `${failed} failed`,
    unscored > 0 && `${unscored} unscored`,
    formatCount(
      sumBy(usage, (row) => row.calls),
      "call",
    ),
    cost > 0 && `${usage.some((row) => row.cost === null) ? "at least " : ""}$${cost.toFixed(2)}`,
    state === "stopping" && "stopping",
    paused ? `paused: ${paused}` : state === "running" && seconds_left && `about ${formatDuration(seconds_left)} left`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Writes progress to stderr: one line redrawn in place on a TTY, otherwise a new line on each phase or interval. */
export function createProgressDisplay(
  quiet: boolean,
): Required<Pick<RunCallbacks, "onProgress" | "onNotice">> & { end(): void } {
  const isInteractive = process.stderr.isTTY && !quiet;
  const clearProgressLine = (): void => {
    if (!isInteractive) return;
    cursorTo(process.stderr, 0);
    clearLine(process.stderr, 0);
  };
  const printedFindings = new Set<string>();
  let lastPrinted: { timestampMs: number; phase: string; line: string } | null = null;
  return {
    end: clearProgressLine,
    onNotice(notice) {
      clearProgressLine();
      printToStderr(`note: ${notice}`);
    },
    onProgress(progress) {
      if (quiet) return;
      if (!lastPrinted) printToStderr(`Run ${progress.run_id}`);
      clearProgressLine();
      for (const finding of progress.findings) {
        const key = `${finding.breach} ${finding.id}`;
        if (printedFindings.has(key) || printedFindings.size >= MAX_PRINTED_FINDINGS) continue;
        printedFindings.add(key);
        printToStderr(`found: ${formatLiveFinding(finding)}`);
      }
      const line = formatProgress(progress);
      const phase = `${progress.planned} ${progress.state} ${progress.paused}`;
      if (isInteractive) process.stderr.write(truncateText(line, (process.stderr.columns || 80) - 1));
      else if (lastPrinted?.phase === phase && Date.now() - lastPrinted.timestampMs < NON_TTY_INTERVAL_MS) return;
      else if (line !== lastPrinted?.line && (progress.planned > 0 || progress.state === "running"))
        printToStderr(line);
      lastPrinted = { timestampMs: Date.now(), phase, line };
    },
  };
}
