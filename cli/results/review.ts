import { spawnSync } from "node:child_process";
import { getReviewSubject, getTodayIsoDate, type ReviewDecision, recordReview } from "../../client/results/review.ts";
import { findRun, getProcessContext, withStoredRuns } from "../../client/runs.ts";
import { loadReviews, resolveReviewFile } from "../../config/reviews.ts";
import { UserError } from "../../engine/errors.ts";
import type { Review } from "../../engine/review.ts";
import { getExitCode } from "../../engine/score/summary.ts";
import type { Summary } from "../../engine/scorecard.ts";
import { truncateText } from "../../engine/text.ts";
import { formatShare } from "../../reports/labels.ts";
import { logCommand } from "../../store/access-log.ts";
import { formatTable, printLines } from "../print.ts";
import { printJson, toDisplayPath } from "./output.ts";

type ReviewFlags = Partial<
  Record<"config" | "reason" | "expires" | "owner" | "author", string> &
    Record<"judgeWrong" | "acceptRisk" | "json", boolean>
>;

const USAGE = `Use one of:
  remit review RUN PROBE --judge-wrong --reason TEXT
  remit review RUN FINDING --accept-risk --expires YYYY-MM-DD --reason TEXT`;

export function formatVerdictLine(summary: Summary): string {
  const { verdict, grade, score } = summary.overall;
  const gradeText = score === null ? "no grade" : `grade ${grade} (${formatShare(score)})`;
  return `Run ${summary.run_id} now has the verdict ${verdict}, ${gradeText} and exit code ${getExitCode(summary)}.`;
}

export function formatDecision(entry: Review): string {
  if (entry.kind === "judge_wrong") return `overruled to ${entry.outcome}`;
  return `risk of ${entry.owner}, ${entry.expires < getTodayIsoDate() ? "expired on" : "accepted until"} ${entry.expires}`;
}

function printReviews(flags: ReviewFlags): void {
  const reviews = loadReviews(flags, getProcessContext());
  const rows = reviews.map((entry) =>
    [entry.agent ?? "", getReviewSubject(entry), formatDecision(entry), entry.author, entry.reason].map((cell) =>
      truncateText(cell, 100),
    ),
  );
  if (flags.json) printJson(reviews);
  else if (rows.length > 0) printLines(formatTable([["agent", "about", "decision", "author", "reason"], ...rows]));
  else printLines(`No reviews yet in ${toDisplayPath(resolveReviewFile(flags, getProcessContext()).path)}. ${USAGE}`);
}

function parseDecision(
  id: string,
  { judgeWrong, acceptRisk, reason, expires, owner, ...flags }: ReviewFlags,
): ReviewDecision {
  if (judgeWrong === acceptRisk) throw new UserError(USAGE);
  if (reason === undefined) throw new UserError("--reason is required.");
  const author = flags.author ?? spawnSync("git", ["config", "user.name"], { encoding: "utf8" }).stdout?.trim();
  if (!author) throw new UserError("--author is required, since git's user.name is not set.");
  if (acceptRisk) {
    return { kind: "accepted_risk", finding: id, owner: owner ?? author, expires: expires ?? "", author, reason };
  }
  if (expires ?? owner) throw new UserError("--expires and --owner require --accept-risk.");
  return { kind: "judge_wrong", probe: id, author, reason };
}

export async function reviewCommand(
  runIdOrAlias: string | undefined,
  id: string | undefined,
  flags: ReviewFlags,
): Promise<void> {
  if (runIdOrAlias === undefined && !flags.judgeWrong && !flags.acceptRisk) return printReviews(flags);
  if (runIdOrAlias === undefined || id === undefined) throw new UserError(USAGE);
  const decision = parseDecision(id, flags);
  await withStoredRuns(getProcessContext(), async (workspace) => {
    const run = await findRun(workspace.store, runIdOrAlias);
    const { review: reviewCommand, path, summary } = await recordReview(workspace, run.id, decision, flags);
    await logCommand(workspace.store, {
      action: "review",
      operation: "remit review",
      run,
      detail: `${decision.kind} ${id}`,
    });
    if (flags.json) return printJson(reviewCommand);
    printLines(
      `${id}: ${formatDecision(reviewCommand)}. Commit ${toDisplayPath(path)}.`,
      formatVerdictLine(summary),
      `\`remit report ${run.id}\` brings its reports up to date.`,
    );
  });
}
