import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { OutputOptions } from "../../config/options.ts";
import { loadReviewsOrNull, type ReviewOptions } from "../../config/reviews.ts";
import { UserError } from "../../engine/errors.ts";
import type { Outputs } from "../../engine/settings.ts";
import { REDACTED_NOTICE } from "../../reports/labels.ts";
import type { Workspace } from "../../workers/workspace.ts";
import type { RunBackend } from "../backend/backend.ts";
import { resolveRunOutputs } from "../outputs.ts";
import { type ReportedRun, writeRunReports } from "../write-reports.ts";

/** Present in a directory if and only if all its reports are redacted. */
const REDACTED_MARKER_FILE = "REDACTED.txt";

export type ReportOptions = OutputOptions &
  ReviewOptions & {
    redact?: boolean;
    /** The id of the trace run whose evidence is shown. Default: the latest of the same fixture. */
    traces?: string;
  };

/** Redacted reports go to a separate directory, and never overwrite what may be the only unredacted copy. */
function getRedactedOutputs(outputs: Outputs, runId: string): Outputs {
  const redactedOutputs: Outputs = { ...outputs, outputDirectory: join(outputs.outputDirectory, "redacted") };
  const directory = join(redactedOutputs.outputDirectory, runId);
  if (
    existsSync(directory) &&
    readdirSync(directory).length > 0 &&
    !existsSync(join(directory, REDACTED_MARKER_FILE))
  ) {
    throw new UserError(`${directory} contains reports that are not redacted. Pass another --output.`);
  }
  if (outputs.artifactOut && existsSync(outputs.artifactOut)) {
    throw new UserError(
      `${outputs.artifactOut} exists, and a redacted report replaces no file. Pass another --artifact-out.`,
    );
  }
  return redactedOutputs;
}

/** Rewrites a stored run's reports with the current review file applied. */
export async function regenerateReports(
  source: Workspace | RunBackend,
  runId: string,
  options: ReportOptions,
): Promise<ReportedRun> {
  const { redact = false, traces, ...rest } = options;
  const runOutputs = await resolveRunOutputs(source, runId, rest);
  const outputs = redact ? getRedactedOutputs(runOutputs, runId) : runOutputs;
  const reviews = loadReviewsOrNull(options, source);
  const directory = join(outputs.outputDirectory, runId);
  try {
    if (redact) {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      writeFileSync(join(directory, REDACTED_MARKER_FILE), `${REDACTED_NOTICE}\n`);
    } else rmSync(join(directory, REDACTED_MARKER_FILE), { force: true });
    return await writeRunReports(source, runId, outputs, { reviews, redact, traceRunId: traces });
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(`The reports cannot be written: ${error.message}`);
  }
}
