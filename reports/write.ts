import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import type { Outputs } from "../engine/settings.ts";
import { replaceFile } from "./atomic-write.ts";
import { writeEnvelopeFile } from "./envelope-file.ts";
import { REPORT_FILES } from "./formats.ts";
import { renderHtmlReport } from "./html.ts";
import { createReport, type Run } from "./report.ts";

export interface WrittenReports {
  folder: string;
  /** Absolute paths, in write order. */
  files: string[];
}

export async function writeReports(
  run: Run,
  outputs: Outputs,
  options: { redact?: boolean } = {},
): Promise<WrittenReports> {
  const report = createReport(run, options.redact ?? false);
  const directory = join(outputs.outputDirectory, run.summary.run_id);
  const files: string[] = [];
  for (const { name, format, render } of REPORT_FILES) {
    const path = join(directory, name);
    // An existing file is always rewritten, so that no stale or unredacted report remains.
    if (format && !outputs.formats.includes(format) && !existsSync(path)) continue;
    await replaceFile(path, render(report));
    files.push(path);
  }
  files.push(...(await writeEnvelopeFile(directory, run.envelope ?? null)));
  if (outputs.artifactOut && !files.includes(outputs.artifactOut)) {
    const htmlPath = files.find((path) => path.endsWith(".html"));
    await replaceFile(outputs.artifactOut, htmlPath ? createReadStream(htmlPath) : renderHtmlReport(report));
    files.push(outputs.artifactOut);
  }
  return { folder: directory, files };
}
