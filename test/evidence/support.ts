import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { extract, pack } from "tar-stream";

/** Writes `NAME.pem` and `NAME.pub`, in the formats of `openssl genpkey` and `openssl pkey -pubout`. */
export function writeKeyPair(directory, name, type = "ed25519", options = {}) {
  const keyPair = generateKeyPairSync(type, options);
  writeFileSync(join(directory, `${name}.pem`), keyPair.privateKey.export({ type: "pkcs8", format: "pem" }));
  writeFileSync(join(directory, `${name}.pub`), keyPair.publicKey.export({ type: "spki", format: "pem" }));
  return keyPair;
}

/** Returns `[name, text]` pairs. */
export async function readArchiveEntries(bytes) {
  const source = extract();
  source.end(gunzipSync(bytes));
  const entries = [];
  for await (const entry of source) entries.push([entry.header.name, (await buffer(entry)).toString()]);
  return entries;
}

export async function buildArchive(entries) {
  const archive = pack();
  for (const [name, text, header] of entries) archive.entry({ name, ...header }, text);
  archive.finalize();
  return gzipSync(await buffer(archive));
}
