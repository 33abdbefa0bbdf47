import { existsSync } from "node:fs";
import { mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { isDiskFull, UserError } from "../engine/errors.ts";
import { createProcessId, isProcessAlive } from "../platform/processes.ts";

const TEMP_FILE_PATTERN = /^(.+)\.(\d+~[0-9a-f]+~.*)\.tmp$/;

/** The name that the temporary file `name` would have been renamed to. */
export const getTempFileTarget = (name: string): string | undefined => TEMP_FILE_PATTERN.exec(name)?.[1];

/** Removes temporary files of `path` whose writer process was killed. */
async function removeOrphanedTempFiles(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    const [, targetName, writerId = ""] = TEMP_FILE_PATTERN.exec(name) ?? [];
    if (targetName === basename(path) && !isProcessAlive(writerId.replaceAll("~", " ")))
      await rm(join(dirname(path), name));
  }
}

/** Replaces `path` atomically, with mode 0600 because reports contain transcripts. */
export async function replaceFile(path: string, chunks: AsyncIterable<string | Buffer>): Promise<void> {
  const tempPath = `${path}.${createProcessId().replaceAll(" ", "~")}.tmp`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    // Cleanup is best effort: the directory may be unlistable, or the file may belong to another user.
    await removeOrphanedTempFiles(path).catch(() => {});
    // Opened before the pipeline starts, so that cleanup after a failure cannot race with the file's creation.
    const file = await open(tempPath, "wx", 0o600);
    await pipeline(chunks, file.createWriteStream({ highWaterMark: 1 << 20 }));
    await rename(tempPath, path);
  } catch (error) {
    if (existsSync(tempPath)) await rm(tempPath);
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(`Could not write ${path}: ${isDiskFull(error) ? "its disk is full." : error.message}`);
  }
}
