import { formatEnvelope, signStatement } from "../../engine/attestation/envelope.ts";
import { EXPORT_PREDICATE_TYPE, type ExportIndex, INDEX_FILE } from "../../engine/attestation/export-index.ts";
import { countMatching } from "../../engine/collections.ts";
import { UserError } from "../../engine/errors.ts";
import { getRemitVersion } from "../../platform/package-files.ts";
import type { PeriodRun } from "../../store/period-runs.ts";
import { findRunRow, isRunActive } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { type ArchiveFile, createTextFile, loadExportedResults } from "./run-results.ts";
import type { ExportRequest, ExportScope, ExportSettings } from "./scope.ts";
import { buildTables, type ExportedRun } from "./tables.ts";
import { streamTarGzip } from "./tar-writer.ts";

export const getArchiveName = ({ team, from, to }: ExportRequest): string =>
  `remit-evidence-${team?.replace(/[^\w.-]/g, "_") ?? "all"}-${from}-${to}.tar.gz`;

/** A resume or a deletion changes a run's evidence between the queries that read it. */
async function assertRunUnchanged(store: Store, run: PeriodRun): Promise<void> {
  const current = await findRunRow(store, run.id);
  if (current?.created_at !== run.created_at || current.ended_at !== run.ended_at || isRunActive(current))
    throw new UserError(`Run ${run.id} was resumed or deleted during the export. Export again.`);
}

/** Streams the archive, one run at a time. The index is the last entry; `onIndex` is called with it. */
export const streamArchive = (
  store: Store,
  scope: ExportScope,
  { signingKey, fileReviews }: ExportSettings,
  onIndex?: (index: ExportIndex) => void,
): AsyncIterable<Buffer> =>
  streamTarGzip(async (addEntry) => {
    const { team, from, to, redacted } = scope;
    const subjects = new Map<string, string>();
    async function addFiles(directory: string, files: ArchiveFile[]): Promise<void> {
      for (const { name, render } of files)
        subjects.set(directory + name, await addEntry({ name: directory + name, render }));
    }
    async function addRun(run: PeriodRun): Promise<ExportedRun["results"]> {
      const loaded = await loadExportedResults(store, run.id, { redacted, fileReviews });
      if (!loaded) return null;
      const { files, ...results } = loaded;
      await addFiles(`runs/${run.id}/`, files);
      return results;
    }

    const exportedRuns: ExportedRun[] = [];
    for (const run of scope.runs) {
      const isReadable = run.deleted_at === null && !isRunActive(run);
      const results = isReadable ? await addRun(run).finally(() => assertRunUnchanged(store, run)) : null;
      exportedRuns.push({ run, results });
    }
    await addFiles("", await buildTables(store, scope, exportedRuns, fileReviews ?? []));
    const predicate = {
      ...{ team, from, to, redacted, exported_at: new Date().toISOString(), remit_version: getRemitVersion() },
      ...{ agent_count: scope.agents.length, run_count: exportedRuns.length },
      unsigned_run_count: countMatching(exportedRuns, ({ results }) => !results?.isSigned),
      finding_count: exportedRuns.reduce((count, { results }) => count + (results?.findings.length ?? 0), 0),
      missed_schedule_count: scope.missedSchedules.length,
    };
    const envelope = await signStatement(EXPORT_PREDICATE_TYPE, { subjects, predicate }, signingKey);
    await addEntry(createTextFile(INDEX_FILE, formatEnvelope(envelope)));
    onIndex?.(predicate);
  });
