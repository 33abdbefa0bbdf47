import { existsSync, mkdtempSync, rmdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { AuditOptions } from "../config/options.ts";
import { readSources, resolveOutputs } from "../config/sources.ts";
import { UserError } from "../engine/errors.ts";
import type { Outputs } from "../engine/settings.ts";
import { getRunDocument } from "../store/documents.ts";
import type { Workspace } from "../workers/workspace.ts";
import type { RunBackend } from "./backend/backend.ts";

/** Defaults `output` to the stored run's output directory, so that no stale copy of its reports remains. */
export async function resolveRunOutputs(
  source: Workspace | RunBackend,
  runId: string,
  options: AuditOptions,
): Promise<Outputs> {
  // The service's output directory is a path on another machine.
  const store = "store" in source ? source.store : source.workspace?.store;
  const output = options.output || (store && (await getRunDocument(store, runId, "output"))) || undefined;
  return resolveOutputs(readSources({ ...options, output }, source));
}

const findExistingAncestor = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : findExistingAncestor(dirname(path));

/** Throws if the reports cannot be written, so that a run fails before any billed call. Leaves no files. */
export function assertOutputsWritable({ outputDirectory, artifactOut }: Outputs): void {
  if (artifactOut && existsSync(artifactOut) && statSync(artifactOut).isDirectory())
    throw new UserError(`--artifact-out ${artifactOut} is a directory. Pass a file name, such as report.html.`);
  const directoriesByFlag = {
    "--output": outputDirectory,
    ...(artifactOut && { "--artifact-out": dirname(artifactOut) }),
  };
  for (const [flag, directory] of Object.entries(directoriesByFlag)) {
    const ancestor = findExistingAncestor(directory);
    try {
      rmdirSync(mkdtempSync(join(ancestor, ".remit-")));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      const cause = code === "ENOTDIR" ? "is a file" : `cannot be written to (${code})`;
      throw new UserError(`Cannot write reports to ${directory}: ${ancestor} ${cause}. Pass another ${flag}.`);
    }
  }
}
