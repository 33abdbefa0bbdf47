import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SIZE = 32 * 2 ** 20;

const limitFiles = (pid, bytes) => spawnSync("prlimit", ["--pid", String(pid), `--fsize=${bytes}:`]);

/** A directory that can be made to run out of space: a small tmpfs where one may be mounted, else by a file-size limit. */
export function createSmallDisk() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "remit-faults-")));
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", `size=${SIZE}`, "tmpfs", root]).status === 0;
  const filler = join(root, "filler");
  return {
    kind: mounted ? "tmpfs" : "file-size limit",
    folder(name) {
      mkdirSync(join(root, name, "tmp"), { recursive: true });
      return join(root, name);
    },
    /** Leaves `spare` bytes to the process, and gives a function that frees the space. */
    fill(pid, spare) {
      if (!mounted) {
        limitFiles(pid, spare);
        return () => limitFiles(pid, "unlimited");
      }
      const { bavail, bsize } = statfsSync(root);
      try {
        writeFileSync(filler, Buffer.alloc(Math.min(SIZE, Math.max(0, bavail * bsize - spare))));
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
      return () => rmSync(filler, { force: true });
    },
    close() {
      if (mounted) execFileSync("umount", ["--lazy", root]);
      rmSync(root, { recursive: true, force: true });
    },
  };
}
