import { type DeleteOptions, type DeletionResult, deleteRuns, pruneRuns } from "../../client/results/delete.ts";
import { getProcessContext, withStoredRuns } from "../../client/runs.ts";
import { UserError } from "../../engine/errors.ts";
import { formatCount, formatList } from "../../engine/text.ts";
import { formatTable, printLines } from "../print.ts";
import { toDisplayPath } from "./output.ts";

function printDeletionResult(
  { removed, relatedRunIds, unfinishedRunIds = [], scrubbed }: DeletionResult,
  { dryRun, keepReports }: DeleteOptions,
): void {
  const rows = removed.map(({ run, reports }) => [
    ...[`  ${run.id}`, run.name, new Date(run.created_at).toISOString().slice(0, 10)],
    reports ? `with ${toDisplayPath(reports)}` : keepReports ? "reports kept" : "no report directory found",
  ]);
  if (rows.length === 0) printLines("No run to delete.");
  else {
    printLines(
      `${dryRun ? "Would delete" : "Deleted"} ${formatCount(rows.length, "run")}:`,
      formatTable(rows),
      "Reports that were written or copied anywhere else stay, with their transcripts.",
    );
  }
  if (relatedRunIds.length > 0)
    printLines(`The same transcripts, judged by another panel, stay in ${relatedRunIds.join(", ")}.`);
  if (unfinishedRunIds.length > 0)
    printLines(
      `Kept ${formatCount(unfinishedRunIds.length, "unfinished run")}: ${formatList(unfinishedRunIds, 20)}. \`remit delete RUN\` deletes one.`,
    );
  if (scrubbed) return;
  throw new UserError("Another process is reading the store. The deleted text stays in its files until that one ends.");
}

export function deleteCommand(runs: string[], flags: DeleteOptions & { withCopies?: boolean }): Promise<void> {
  return withStoredRuns(getProcessContext(), async (workspace) =>
    printDeletionResult(await deleteRuns(workspace, runs, flags), flags),
  );
}

export function pruneCommand(
  flags: DeleteOptions & { olderThan?: number; keepLast?: number; agent?: string },
): Promise<void> {
  const retention = { olderThanMs: flags.olderThan, keepLast: flags.keepLast, agent: flags.agent };
  return withStoredRuns(getProcessContext(), async (workspace) =>
    printDeletionResult(await pruneRuns(workspace, retention, flags), flags),
  );
}
