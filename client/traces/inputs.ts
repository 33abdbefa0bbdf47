import { createReadStream, realpathSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { addAbortSignal } from "node:stream";
import { uniqueBy } from "../../engine/collections.ts";
import { UserError } from "../../engine/errors.ts";
import type { TraceInput } from "../../engine/traces/trace-run.ts";
import { toRelativeIfInside } from "../../platform/paths.ts";
import { replaceFile } from "../../reports/atomic-write.ts";
import { listDirectoryFiles } from "../../runner/traces/trace-files.ts";
import type { Workspace } from "../../workers/workspace.ts";

/** Holds the copies of standard input and of pipes, which cannot be read again on resume. */
const getSpoolDirectory = (home: string): string => join(home, "trace-input");

/** Deletes those of `files` that are copies of a pipe. */
export function deleteSpooledFiles(home: string, files: TraceInput[]): void {
  for (const { path } of files) if (resolve(path, "..") === getSpoolDirectory(home)) rmSync(path, { force: true });
}

/** Expands directories, and copies standard input (`-`) and pipes to files. A file that is named twice is read once. */
export async function collectTraceInputs(
  { cwd, home }: Workspace,
  paths: string[],
  outputDirectory: string,
  signal: AbortSignal = new AbortController().signal,
): Promise<TraceInput[]> {
  const toInput = (path: string): TraceInput => ({ path, name: toRelativeIfInside(cwd, path) });
  const sources = [...new Set(paths)].flatMap((name): (TraceInput & { isPipe?: boolean })[] => {
    if (name === "-") return [{ path: name, name: "stdin", isPipe: true }];
    const path = resolve(cwd, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new UserError(`The trace path ${name} does not exist.`);
    if (!stats.isDirectory()) return [{ ...toInput(path), isPipe: !stats.isFile() }];
    const files = listDirectoryFiles(path, [outputDirectory, home]);
    if (files.length === 0) throw new UserError(`The directory ${name} has no .json, .jsonl, .ndjson or .gz file.`);
    return files.map(toInput);
  });
  const inputs: TraceInput[] = [];
  for (const { path, name, isPipe } of sources) {
    const inputPath = isPipe ? join(getSpoolDirectory(home), crypto.randomUUID()) : path;
    if (isPipe) {
      const stream = addAbortSignal(signal, path === "-" ? process.stdin : createReadStream(path));
      await replaceFile(inputPath, stream).catch((error) => {
        deleteSpooledFiles(home, inputs);
        throw signal.aborted ? new UserError(`Reading ${name} was interrupted, so no run was started.`) : error;
      });
    }
    inputs.push({ path: inputPath, name });
  }
  return uniqueBy(inputs, ({ path }) => realpathSync(path));
}
