import { join } from "node:path";
import { Readable } from "node:stream";
import { getExitCodeWithBaseline } from "../engine/compare/compare.ts";
import type { Comparison } from "../engine/compare/comparison.ts";
import type { Review } from "../engine/review.ts";
import type { Outputs } from "../engine/settings.ts";
import { replaceFile } from "../reports/atomic-write.ts";
import type { Run } from "../reports/report.ts";
import { writeReports } from "../reports/write.ts";
import type { Workspace } from "../workers/workspace.ts";
import type { RunBackend } from "./backend/backend.ts";
import { toBackend } from "./backend/store-backend.ts";

export const COMPARISON_FILE = "comparison.json";

export interface ReportedRun {
  results: Run;
  storedManifestDigest: string | null;
  reportDirectory: string;
  files: string[];
  baseline: string | null;
  /** Null if the run has no baseline, or the baseline is no longer in the store. */
  comparison: Comparison | null;
  exitCode: 0 | 1 | 2;
}

/** Writes an ended run's reports. Throws the stop reason if the run failed to start. */
export async function writeRunReports(
  source: Workspace | RunBackend,
  runId: string,
  outputs: Outputs,
  {
    reviews = null,
    redact = false,
    traceRunId,
  }: { reviews?: Review[] | null; redact?: boolean; traceRunId?: string } = {},
): Promise<ReportedRun> {
  const { results, storedManifestDigest, compareWithBaseline } = await toBackend(source).loadRun(
    runId,
    reviews,
    traceRunId,
  );
  const { folder: reportDirectory, files } = await writeReports(results, outputs, { redact });
  const { baseline, comparison } = await compareWithBaseline();
  if (comparison) {
    const path = join(reportDirectory, COMPARISON_FILE);
    await replaceFile(path, Readable.from([`${JSON.stringify(comparison, null, 2)}\n`]));
    files.push(path);
  }
  return {
    results,
    storedManifestDigest,
    reportDirectory,
    files,
    baseline,
    comparison,
    exitCode: getExitCodeWithBaseline(results.summary, comparison),
  };
}
