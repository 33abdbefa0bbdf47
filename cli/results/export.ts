import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { getArchiveName, streamArchive } from "../../client/export/archive.ts";
import { listExportedTeams, loadExportSettings, resolveExportScope } from "../../client/export/scope.ts";
import { getProcessContext, withStoredRuns } from "../../client/runs.ts";
import { describeExport, type ExportIndex } from "../../engine/attestation/export-index.ts";
import { UserError } from "../../engine/errors.ts";
import { replaceFile } from "../../reports/atomic-write.ts";
import { logCommand } from "../../store/access-log.ts";
import { printLines } from "../print.ts";
import { printJson } from "./output.ts";

interface ExportFlags {
  team?: string;
  from: string;
  to: string;
  output?: string;
  config?: string;
  withTranscripts?: boolean;
  json?: boolean;
}

export function exportCommand({ team, from, to, ...flags }: ExportFlags): Promise<void> {
  return withStoredRuns(getProcessContext(), async (workspace) => {
    const { store, cwd } = workspace;
    const settings = loadExportSettings(workspace, flags.config);
    const request = { team: team ?? null, from, to, redacted: !flags.withTranscripts };
    const scope = await resolveExportScope(store, request, settings.configuredAgents);
    const path = resolve(cwd, flags.output ?? getArchiveName(request));
    // An earlier export may be the only copy of runs that retention has since deleted.
    if (existsSync(path)) throw new UserError(`${path} exists, and an export replaces no file. Pass another --output.`);
    const detail = `${from} to ${to}, ${request.redacted ? "redacted" : "with transcripts"}`;
    for (const exportedTeam of listExportedTeams(scope))
      await logCommand(store, { action: "read", operation: "remit export", team: exportedTeam, detail });
    const { promise: indexPromise, resolve: onIndex } = Promise.withResolvers<ExportIndex>();
    await replaceFile(path, streamArchive(store, scope, settings, onIndex));
    const index = await indexPromise;
    if (flags.json) printJson({ path, ...index });
    else printLines(describeExport(index), `Wrote ${path}`);
  });
}
