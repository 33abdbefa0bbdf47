import { createHash } from "node:crypto";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { type Pack, pack } from "tar-stream";
import { UserError } from "../../engine/errors.ts";
import type { ArchiveFile } from "./run-results.ts";

/** A tar header needs the entry's size, so a larger file is rendered twice rather than held in memory. */
const MAX_BUFFERED_BYTES = 8 << 20;

/** Resolves with the SHA-256 of the entry's content. */
export type AddEntry = (file: ArchiveFile) => Promise<string>;

async function writeEntry(archive: Pack, { name, render }: ArchiveFile): Promise<string> {
  let size = 0;
  const bufferedChunks: string[] = [];
  for await (const chunk of render()) {
    size += Buffer.byteLength(chunk);
    if (size <= MAX_BUFFERED_BYTES) bufferedChunks.push(chunk);
  }
  const hash = createHash("sha256");
  async function* generateBytes(): AsyncGenerator<Buffer> {
    let byteCount = 0;
    for await (const chunk of size <= MAX_BUFFERED_BYTES ? [bufferedChunks.join("")] : render()) {
      const bytes = Buffer.from(chunk);
      byteCount += bytes.length;
      hash.update(bytes);
      yield bytes;
    }
    if (byteCount !== size) throw new UserError(`${name} changed during the export. Export again.`);
  }
  await pipeline(generateBytes, archive.entry({ name, size, mode: 0o600 }) as unknown as NodeJS.WritableStream);
  return hash.digest("hex");
}

/** Streams a .tar.gz with backpressure. If `writeEntries` rejects, so does the iteration. */
export async function* streamTarGzip(writeEntries: (addEntry: AddEntry) => Promise<void>): AsyncGenerator<Buffer> {
  const archive = pack();
  const gzip = createGzip();
  // `pipeline` destroys `gzip` with any error, which the iteration below then throws.
  pipeline(archive as unknown as NodeJS.ReadableStream, gzip).catch(() => {});
  writeEntries((file) => writeEntry(archive, file)).then(
    () => archive.finalize(),
    (error) => gzip.destroy(error),
  );
  yield* gzip;
}
