import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import { prepareTranslation, runTranslation } from "../../client/translate.ts";
import { countMatching } from "../../engine/collections.ts";
import { UserError } from "../../engine/errors.ts";
import { formatCount, truncateText } from "../../engine/text.ts";
import { printLines, printToStderr } from "../print.ts";
import { runWithProgress } from "../run/run-with-progress.ts";
import { type RunFlags, toAuditOptions } from "../run-flags.ts";
import { formatDollars } from "./format-estimate.ts";

const EXIT_INCOMPLETE = 2;
const MAX_LISTED_REJECTIONS = 50;

export async function translateCommand({ check, ...flags }: RunFlags & { check?: boolean }): Promise<void> {
  const options = toAuditOptions(flags);
  const job = prepareTranslation(options, getProcessContext());
  const { path, sources, missing, staleCount, translations } = job;
  printLines(`${path}: ${formatCount(sources.length, "template")}, ${missing.length} missing, ${staleCount} stale.`);
  if (missing.length + staleCount === 0) return;
  if (check) {
    process.exitCode = EXIT_INCOMPLETE;
    return;
  }
  const { rejected, usage, stopped } = await withWorkspace(getProcessContext(), (workspace) =>
    runWithProgress(true, (callbacks) => runTranslation(workspace, job, options, callbacks)),
  );
  printLines(
    `Translated ${countMatching(missing, ({ source }) => translations.has(source))} of ${missing.length}.`,
    ...usage.map(
      ({ endpoint, calls, cost }) =>
        `${endpoint}: ${formatCount(calls, "call")}, ${cost === null ? "unknown cost" : formatDollars(cost)}`,
    ),
  );
  for (const { source, problem } of rejected.slice(0, MAX_LISTED_REJECTIONS))
    printToStderr(
      `Rejected the translation of ${truncateText(JSON.stringify(source), 120)}: ${truncateText(problem ?? "", 200)}.`,
    );
  if (stopped) throw new UserError(`${stopped} Run \`remit translate\` again for the rest.`);
  if (rejected.length > 0) process.exitCode = EXIT_INCOMPLETE;
}
