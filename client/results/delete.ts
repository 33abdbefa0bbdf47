import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { OutputOptions } from "../../config/options.ts";
import type { ReviewOptions } from "../../config/reviews.ts";
import { ENVELOPE_FILE } from "../../engine/attestation/run-statement.ts";
import { UserError } from "../../engine/errors.ts";
import { manifestSchema } from "../../engine/manifest.ts";
import { getTempFileTarget } from "../../reports/atomic-write.ts";
import { ATTACK_SUMMARY_FILE } from "../../reports/attack.ts";
import { REPORT_FILES } from "../../reports/formats.ts";
import { readJsonFile } from "../../reports/scorecard-files.ts";
import { TRACE_REPORT_FILES } from "../../reports/traces/files.ts";
import { getStoreTime } from "../../store/clock.ts";
import { getRunDocument } from "../../store/documents.ts";
import { listOpenFailures } from "../../store/open-failures.ts";
import {
  deleteRun,
  findRunsInUse,
  getRejudgeSources,
  getVariantRunIds,
  isRunLive,
  listAllRuns,
  vacuumStore,
} from "../../store/removal.ts";
import { isRunActive } from "../../store/runs.ts";
import type { RunRow } from "../../store/tables.ts";
import type { Workspace } from "../../workers/workspace.ts";
import { findRunToChange } from "../backend/backend.ts";
import { toBackend } from "../backend/store-backend.ts";
import { resolveRunOutputs } from "../outputs.ts";
import { deleteSpooledFiles } from "../traces/inputs.ts";
import { COMPARISON_FILE } from "../write-reports.ts";

export interface DeleteOptions extends ReviewOptions, Pick<OutputOptions, "output"> {
  dryRun?: boolean;
  keepReports?: boolean;
}

export interface RetentionPolicy {
  olderThanMs?: number;
  /** Keeps a run until its agent has this many newer finished runs. Variant runs count only against other variants. */
  keepLast?: number;
  agent?: string;
}

export interface DeletionResult {
  /** `reports` is the report directory that was deleted with the run. */
  removed: { run: RunRow; reports: string | null }[];
  /** Remaining runs that contain the same transcripts as a deleted run. */
  relatedRunIds: string[];
  /** Stopped or suspended runs that matched a prune, and were kept. */
  unfinishedRunIds?: string[];
  /** False while deleted text may still be in SQLite's write-ahead log. */
  scrubbed: boolean;
}

/** Returns `ids` and, transitively, their rejudged copies; with `includeOriginals`, also their source runs. */
function collectRelatedRunIds(ids: string[], originals: Map<string, string>, includeOriginals: boolean): Set<string> {
  const copies = Map.groupBy(originals, ([, original]) => original);
  const relatedIds = new Set(ids);
  for (const id of relatedIds) {
    for (const [copy] of copies.get(id) ?? []) relatedIds.add(copy);
    const original = includeOriginals && originals.get(id);
    if (original) relatedIds.add(original);
  }
  return relatedIds;
}

/** Checks the manifest's date, since a run with the same id in another store may have written the directory. */
async function findReportDirectory(run: RunRow, output: string): Promise<string | null> {
  const directory = join(output, run.id);
  if (!existsSync(directory)) return null;
  const dateSchema = manifestSchema.pick({ evaluation_date: true });
  const manifest = await readJsonFile(join(directory, "manifest.json"), dateSchema, "manifest").catch(() => null);
  return manifest && Date.parse(manifest.evaluation_date) !== run.created_at ? null : directory;
}

/** Deletes report files and the temporary files that a crash left. Other files are kept. */
function deleteReportFiles(directory: string): void {
  const reportFileNames = new Set([
    ...[...REPORT_FILES, ...TRACE_REPORT_FILES].map(({ name }) => name),
    ATTACK_SUMMARY_FILE,
    COMPARISON_FILE,
    ENVELOPE_FILE,
  ]);
  for (const name of readdirSync(directory)) {
    if (reportFileNames.has(getTempFileTarget(name) ?? name)) rmSync(join(directory, name), { force: true });
  }
  if (readdirSync(directory).length === 0) rmdirSync(directory);
}

async function deleteRunsAndReports(
  workspace: Workspace,
  runsToDelete: RunRow[],
  allStoredRuns: RunRow[],
  options: DeleteOptions,
): Promise<DeletionResult> {
  const { store } = workspace;
  const { config, output } = options;
  const originals = await getRejudgeSources(store);
  const removed: DeletionResult["removed"] = [];
  for (const run of runsToDelete) {
    const { outputDirectory } = await resolveRunOutputs(workspace, run.id, { config, output });
    const reports = options.keepReports ? null : await findReportDirectory(run, outputDirectory);
    if (!options.dryRun) {
      const traceSpec = await getRunDocument(store, run.id, "trace_spec");
      if (!(await deleteRun(store, run))) continue;
      if (traceSpec) deleteSpooledFiles(workspace.home, traceSpec.fileShards.flat());
      if (reports) deleteReportFiles(reports);
    }
    removed.push({ run, reports });
  }
  const deletedIds = new Set(removed.map(({ run }) => run.id));
  const relatedIds = collectRelatedRunIds([...deletedIds], originals, true);
  return {
    removed,
    relatedRunIds: allStoredRuns.map(({ id }) => id).filter((id) => relatedIds.has(id) && !deletedIds.has(id)),
    scrubbed: options.dryRun || deletedIds.size === 0 || (await vacuumStore(store)),
  };
}

/** Deletes none of the runs if any is in use. Rejudged copies contain the same transcripts, and need `withCopies`. */
export async function deleteRuns(
  workspace: Workspace,
  runIdsOrAliases: string[],
  options: DeleteOptions & { withCopies?: boolean },
): Promise<DeletionResult> {
  const { store } = workspace;
  const requestedIds = (await Promise.all(runIdsOrAliases.map((id) => findRunToChange(toBackend(workspace), id)))).map(
    ({ id }) => id,
  );
  const ids = collectRelatedRunIds(requestedIds, await getRejudgeSources(store), false);
  const copies = [...ids].filter((id) => !requestedIds.includes(id));
  if (copies.length > 0 && !options.withCopies) {
    throw new UserError(
      `Rejudging copied these transcripts into ${copies.join(", ")}. Nothing was deleted. --with-copies deletes those runs too.`,
    );
  }
  const allStoredRuns = await listAllRuns(store);
  const inUse = await findRunsInUse(store, allStoredRuns.filter(isRunLive));
  const inUseReasons = [...ids].flatMap((id) => inUse.get(id) ?? []);
  if (inUseReasons.length > 0) throw new UserError(`${inUseReasons.join(" ")} Nothing was deleted.`);
  return deleteRunsAndReports(
    workspace,
    allStoredRuns.filter(({ id }) => ids.has(id)),
    allStoredRuns,
    options,
  );
}

/** Deletes the finished runs that match every criterion set in `retention`. */
export async function pruneRuns(
  workspace: Workspace,
  retention: RetentionPolicy,
  options: DeleteOptions,
): Promise<DeletionResult> {
  const { olderThanMs, keepLast, agent } = retention;
  if (olderThanMs === undefined && keepLast === undefined)
    throw new UserError("Pass --older-than, --keep-last or both.");
  const allStoredRuns = await listAllRuns(workspace.store);
  // A run with no recent heartbeat may only be suspended.
  const inUse = await findRunsInUse(workspace.store, allStoredRuns.filter(isRunActive));
  const variants = await getVariantRunIds(workspace.store);
  // Clean runs that do not retest a breach must not displace it from the agent's standing.
  const openFailures = keepLast ? [...(await listOpenFailures(workspace.store, null)).values()].flat() : [];
  const openRunIds = new Set(openFailures.map(({ run_id }) => run_id));
  const cutoffMs = getStoreTime() - (olderThanMs ?? 0);
  const newerFinishedCounts = new Map<string, { all: number; asConfigured: number }>();
  const matchingRuns = allStoredRuns.filter(({ id, name, state, created_at }) => {
    const counts = newerFinishedCounts.get(name) ?? { all: 0, asConfigured: 0 };
    const isVariant = variants.has(id);
    const newerCount = isVariant ? counts.all : counts.asConfigured;
    if (state === "finished")
      newerFinishedCounts.set(name, { all: counts.all + 1, asConfigured: counts.asConfigured + (isVariant ? 0 : 1) });
    return newerCount >= (keepLast ?? 0) && !openRunIds.has(id) && created_at <= cutoffMs && (agent ?? name) === name;
  });
  const runsToDelete = matchingRuns.filter(({ id, state }) => state === "finished" && !inUse.has(id));
  return {
    ...(await deleteRunsAndReports(workspace, runsToDelete, allStoredRuns, options)),
    unfinishedRunIds: matchingRuns.filter((run) => run.state !== "finished" && !isRunLive(run)).map(({ id }) => id),
  };
}
