import { createHash, type Hash, type KeyObject } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { computeKeyId, verifyEnvelope } from "../../engine/attestation/envelope.ts";
import { EXPORT_PREDICATE_TYPE, type ExportIndex, INDEX_FILE } from "../../engine/attestation/export-index.ts";
import { getErrorMessage, UserError } from "../../engine/errors.ts";
import { parseJson } from "../../engine/text.ts";
import { computeStreamDigest } from "../../platform/stream-digest.ts";

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
const MAX_INDEX_BYTES = 256 << 20;

export interface ArchiveVerification {
  kind: "export";
  key_id: string;
  /** Null unless the index has a valid signature. */
  index: ExportIndex | null;
  /** Excluding the index. */
  entry_count: number;
  problems: string[];
}

export const isArchiveFile = async (path: string): Promise<boolean> =>
  statSync(path, { throwIfNoEntry: false })?.isFile() === true &&
  GZIP_MAGIC.equals(await buffer(createReadStream(path, { end: GZIP_MAGIC.length - 1 })));

async function* hashChunks(
  chunks: AsyncIterable<Buffer>,
  hash: Hash,
  retainedChunks?: Buffer[],
): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    hash.update(chunk);
    retainedChunks?.push(chunk);
    yield chunk;
  }
}

interface ArchiveContents {
  digests: Map<string, string>;
  indexText?: string;
  problems: string[];
  /**
   * Packing the entries again gives the same tar bytes. Otherwise another reader may see other files: `tar` stops at
   * an end-of-archive marker and applies global pax headers, and tar-stream does neither.
   */
  isCanonical: boolean;
}

/** Hashes every entry in one pass. Only the index is held in memory, and nothing is written to disk. */
async function readArchive(path: string): Promise<ArchiveContents> {
  const { extract, pack } = await import("tar-stream");
  const [entries, repacked, tarHash] = [extract(), pack(), createHash("sha256")];
  const digests = new Map<string, string>();
  const problems: string[] = [];
  let indexText: string | undefined;
  async function readEntries(): Promise<void> {
    for await (const entry of entries) {
      const { name, type, size, mode, mtime } = entry.header;
      // On extraction, a later entry replaces an earlier one, and a link can redirect a write.
      if (type !== "file") problems.push(`${name} has type ${type}, but an export has only files.`);
      if (digests.has(name) || (name === INDEX_FILE && indexText !== undefined)) problems.push(`${name} is repeated.`);
      if (name === INDEX_FILE && size > MAX_INDEX_BYTES)
        throw new UserError(`${INDEX_FILE} has ${size} bytes, and the limit is ${MAX_INDEX_BYTES}`);
      const [hash, indexChunks] = [createHash("sha256"), name === INDEX_FILE ? [] : undefined];
      const repackedEntry = repacked.entry({ name, type: "file", size, mode, mtime });
      await pipeline(
        hashChunks(entry as AsyncIterable<Buffer>, hash, indexChunks),
        repackedEntry as unknown as NodeJS.WritableStream,
      );
      if (indexChunks) indexText = Buffer.concat(indexChunks).toString();
      else digests.set(name, hash.digest("hex"));
    }
    repacked.finalize();
  }
  const sink = entries as unknown as NodeJS.WritableStream;
  const [repackedDigest] = await Promise.all([
    computeStreamDigest(repacked as AsyncIterable<Buffer>),
    pipeline(
      createReadStream(path),
      createGunzip(),
      (chunks) => hashChunks(chunks as AsyncIterable<Buffer>, tarHash),
      sink,
    ),
    readEntries(),
  ]);
  return { digests, indexText, problems, isCanonical: repackedDigest === tarHash.digest("hex") };
}

export async function verifyArchive(path: string, publicKey: KeyObject | undefined): Promise<ArchiveVerification> {
  if (!publicKey) throw new UserError(`${path} is an archive, whose index is signed. Pass --key with the public key.`);
  const buildFailure = (problem: string): ArchiveVerification => ({
    ...{ kind: "export", key_id: computeKeyId(publicKey), index: null, entry_count: 0, problems: [problem] },
  });
  const archive = await readArchive(path).catch(getErrorMessage);
  if (typeof archive === "string") return buildFailure(`${path} cannot be read as a .tar.gz archive: ${archive}.`);
  const { digests, indexText, problems, isCanonical } = archive;
  if (indexText === undefined) return buildFailure(`The archive has no ${INDEX_FILE}.`);
  const statement = await verifyEnvelope(EXPORT_PREDICATE_TYPE, parseJson(indexText), publicKey);
  if ("problem" in statement) return buildFailure(statement.problem);
  const { subjects, predicate } = statement;
  for (const name of new Set([...subjects.keys(), ...digests.keys()])) {
    if (!digests.has(name)) problems.push(`${name} was removed.`);
    else if (!subjects.has(name)) problems.push(`${name} was added.`);
    else if (digests.get(name) !== subjects.get(name)) problems.push(`${name} was altered.`);
  }
  if (problems.length === 0 && !isCanonical)
    problems.push("The archive has tar headers or padding that an export lacks, so it may extract to other files.");
  return { kind: "export", key_id: computeKeyId(publicKey), index: predicate, entry_count: digests.size, problems };
}
