import { hash } from "node:crypto";
import { closeSync, type Dirent, fstatSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { sumBy } from "../../engine/collections.ts";
import { getErrorMessage, UserError } from "../../engine/errors.ts";
import type { TraceFile, TraceInput, TraceSpec } from "../../engine/traces/trace-run.ts";

/** A rotated log has a number or a date after its extension. Other compressions are listed, so that they are reported. */
const TRACE_FILE_PATTERN = /\.((jsonl?|ndjson)([._-]\d[\d._:TZ-]*)?(\.(gz|zst|bz2|xz|zip))?|gz)$/i;
const HEAD_BYTES = 1 << 16;
const SHARD_BYTES = 32 << 20;
const MAX_FILES_PER_SHARD = 1000;
/** A partition's spans are in memory together. */
const PARTITION_BYTES = 16 << 20;
const ASSUMED_GZIP_RATIO = 20;

/** A link within the listed tree would repeat its files, and a link to an ancestor would never end. */
function isLinkToOtherDirectory(entry: Dirent, path: string, parents: string[]): boolean {
  if (!entry.isSymbolicLink() || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return false;
  const target = join(realpathSync(path), sep);
  return parents
    .map((parent) => join(parent, sep))
    .every((parent) => !parent.startsWith(target) && !target.startsWith(parent));
}

/** Skips hidden entries and `excludedDirectories`, which hold Remit's own output. */
export function listDirectoryFiles(
  directory: string,
  excludedDirectories: string[],
  ancestors: string[] = [],
): string[] {
  const parents = [...ancestors, realpathSync(directory)];
  return readdirSync(directory, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(directory, entry.name);
      if (entry.name.startsWith(".") || excludedDirectories.includes(path)) return [];
      if (entry.isDirectory() || isLinkToOtherDirectory(entry, path, parents))
        return listDirectoryFiles(path, excludedDirectories, parents);
      return TRACE_FILE_PATTERN.test(entry.name) ? path : [];
    });
}

export function readHead({ path, name }: TraceInput): { head: Buffer; byteCount: number } {
  try {
    const descriptor = openSync(path, "r");
    try {
      const byteCount = fstatSync(descriptor).size;
      const head = Buffer.alloc(Math.min(byteCount, HEAD_BYTES));
      readSync(descriptor, head);
      return { head, byteCount };
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw new UserError(`Cannot read ${name}: ${getErrorMessage(error)}`);
  }
}

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;

/** Throws if the file was truncated or replaced since the run started. It may have grown. */
export function readVerifiedHead(file: TraceFile): Buffer {
  const { head, byteCount } = readHead(file);
  if (byteCount < file.byteCount || hash("sha256", head.subarray(0, file.byteCount)) !== file.headDigest)
    throw new UserError(`${file.name} has changed since the run started. Restore it, or start a new run.`);
  return head;
}

/** Groups consecutive small files into one shard, and sizes the span partitions. */
export function planShards(files: TraceInput[]): Pick<TraceSpec, "fileShards" | "spanPartitionCount"> {
  const shards: { files: TraceFile[]; contentBytes: number }[] = [];
  for (const file of files) {
    const { head, byteCount: currentByteCount } = readHead(file);
    const byteCount = file.snapshot?.byteCount ?? currentByteCount;
    let shard = shards.at(-1);
    if (!shard || shard.contentBytes >= SHARD_BYTES || shard.files.length >= MAX_FILES_PER_SHARD) {
      shard = { files: [], contentBytes: 0 };
      shards.push(shard);
    }
    shard.files.push({ ...file, byteCount, headDigest: hash("sha256", head.subarray(0, byteCount)) });
    shard.contentBytes += byteCount * (isGzip(head) ? ASSUMED_GZIP_RATIO : 1);
  }
  return {
    fileShards: shards.map((shard) => shard.files),
    spanPartitionCount: 1 + Math.floor(sumBy(shards, ({ contentBytes }) => contentBytes) / PARTITION_BYTES),
  };
}
