import { findRunToRead } from "../../client/backend/backend.ts";
import { withBackend } from "../../client/backend/open.ts";
import { type ReportOptions, regenerateReports } from "../../client/results/report.ts";
import { getProcessContext } from "../../client/runs.ts";
import { writeTraceReports } from "../../client/traces/reports.ts";
import { UserError } from "../../engine/errors.ts";
import { parseFormats } from "../../engine/settings.ts";
import { isTraceRun } from "../../store/traces.ts";
import { printLines, printToStderr } from "../print.ts";
import { toDisplayPath } from "./output.ts";
import { formatVerdictLine } from "./review.ts";

export function reportCommand(
  runIdOrAlias: string,
  { format, ...flags }: ReportOptions & { format?: string[] },
): Promise<void> {
  const formats = format && parseFormats(format.join(","));
  return withBackend(getProcessContext(), async (backend) => {
    const { workspace } = backend;
    const { id } = await findRunToRead(backend, runIdOrAlias, "remit report");
    if (workspace && (await isTraceRun(workspace.store, id))) {
      if (formats || flags.artifactOut)
        throw new UserError(`Run ${id} is a trace run, so --format and --artifact-out do not apply.`);
      return printLines(...(await writeTraceReports(workspace, id, flags)).files.map(toDisplayPath));
    }
    const { results, files, storedManifestDigest } = await regenerateReports(backend, id, { ...flags, formats });
    const digest = results.manifest.manifest_digest;
    if (digest !== storedManifestDigest) {
      printToStderr(
        `The reviews have changed since the run. ${formatVerdictLine(results.summary)}`,
        `Manifest digest: ${digest}`,
        ...(results.envelope
          ? ["The run's signature does not cover this copy. `remit export` has the signed one."]
          : []),
      );
    }
    printLines(...files.map(toDisplayPath));
  });
}
