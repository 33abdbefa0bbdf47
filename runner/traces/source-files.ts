import { createHash, hash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { relative } from "node:path";
import { buffer } from "node:stream/consumers";
import { UserError } from "../../engine/errors.ts";
import { parseJson } from "../../engine/text.ts";
import type { TraceInput, TraceSpec } from "../../engine/traces/trace-run.ts";
import type { Store } from "../../store/store.ts";
import { type AuditedFile, listAuditedFiles } from "../../store/trace-sources.ts";
import { isJsonLines } from "./read-records.ts";
import { isGzip, listDirectoryFiles, readHead } from "./trace-files.ts";

/** A file that was modified more recently than this may end in a line that is still being written. */
const WRITE_TIMEOUT_MS = 60_000;
const TAIL_BYTES = 1 << 20;
const ROTATION_SUFFIX = /[._-]\d[\d._:TZ-]*$/;

export function assertSourceExists({ name, directory }: NonNullable<TraceSpec["source"]>): void {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`traces.${name}.directory does not exist, or is not a directory.`);
}

/** The length of a JSON Lines file without its last line, if that is incomplete. */
async function findCompleteLength(path: string, byteCount: number): Promise<number> {
  const start = Math.max(0, byteCount - TAIL_BYTES);
  const tail = await buffer(createReadStream(path, { start, end: byteCount - 1 }));
  const lineOffset = tail.lastIndexOf("\n") + 1;
  const isLineInTail = lineOffset > 0 || start === 0;
  return isLineInTail && parseJson(tail.toString("utf8", lineOffset).trim()) === undefined
    ? start + lineOffset
    : byteCount;
}

/** The SHA-256 of the file's first bytes, for each of `byteCounts`, in one pass. */
async function computePrefixDigests(path: string, byteCounts: number[]): Promise<Map<number, string>> {
  const digests = new Map<number, string>();
  const state = createHash("sha256");
  let start = 0;
  for (const byteCount of byteCounts.toSorted((a, b) => a - b)) {
    if (byteCount > start)
      for await (const block of createReadStream(path, { start, end: byteCount - 1 })) state.update(block);
    digests.set(byteCount, state.copy().digest("hex"));
    start = byteCount;
  }
  return digests;
}

/** `listCandidates` gives the audited files that may be a prefix of this one. Only the whole prefix's digest proves it. */
async function findUnreadPart(
  input: TraceInput,
  listCandidates: (head: Buffer) => AuditedFile[],
): Promise<TraceInput[]> {
  const { head, byteCount: size } = readHead(input);
  const { ino, mtimeMs } = statSync(input.path);
  const version = `${ino}:${mtimeMs}`;
  const candidates = listCandidates(head).filter((file) => file.byteCount <= size);
  if (size === 0 || candidates.some((file) => file.byteCount === size && file.version === version)) return [];
  const mayBeIncomplete = Date.now() - mtimeMs < WRITE_TIMEOUT_MS && !isGzip(head) && isJsonLines(head.toString());
  const byteCount = mayBeIncomplete ? await findCompleteLength(input.path, size) : size;
  const digests = await computePrefixDigests(input.path, [byteCount, ...candidates.map((file) => file.byteCount)]);
  const auditedByteCount = candidates
    .filter((file) => digests.get(file.byteCount) === file.digest)
    .reduce((longest, file) => Math.max(longest, file.byteCount), 0);
  if (auditedByteCount >= byteCount) return [];
  const snapshot = { byteCount, version, digest: digests.get(byteCount) as string };
  return [{ ...input, snapshot, auditedByteCount: isGzip(head) ? 0 : auditedByteCount }];
}

/** The files of a source's directory, less what its earlier runs have read. */
export async function listNewFiles(
  store: Store,
  { name: source, directory }: NonNullable<TraceSpec["source"]>,
  excludedDirectories: string[] = [],
): Promise<TraceInput[]> {
  assertSourceExists({ name: source, directory });
  const auditedFiles = await listAuditedFiles(store, source);
  const byName = Map.groupBy(auditedFiles, ({ name }) => name);
  const byDigest = Map.groupBy(auditedFiles, ({ headDigest }) => headDigest);
  const inputs: TraceInput[] = [];
  for (const path of listDirectoryFiles(directory, excludedDirectories)) {
    const name = relative(directory, path);
    // A file is recognized by its content too, because log rotation renames it: `a.jsonl` becomes `a.jsonl.1`.
    const listCandidates = (head: Buffer): AuditedFile[] => [
      ...(byDigest.get(hash("sha256", head)) ?? []),
      ...[name, name.replace(ROTATION_SUFFIX, "")].flatMap((key) => byName.get(key) ?? []),
    ];
    inputs.push(...(await findUnreadPart({ path, name }, listCandidates)));
  }
  return inputs;
}
