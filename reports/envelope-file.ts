import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { type Envelope, formatEnvelope } from "../engine/attestation/envelope.ts";
import { ENVELOPE_FILE } from "../engine/attestation/run-statement.ts";
import { parseJson } from "../engine/text.ts";
import { replaceFile } from "./atomic-write.ts";

/** Returns the written paths. A null `envelope` removes the envelope of an earlier attempt. */
export async function writeEnvelopeFile(directory: string, envelope: Envelope | null): Promise<string[]> {
  const path = join(directory, ENVELOPE_FILE);
  await (envelope ? replaceFile(path, Readable.from([formatEnvelope(envelope)])) : rm(path, { force: true }));
  return envelope ? [path] : [];
}

/** Returns null if `directory` has no envelope. */
export async function readEnvelopeFile(directory: string): Promise<unknown> {
  const path = join(directory, ENVELOPE_FILE);
  return existsSync(path) ? parseJson(await readFile(path, "utf8")) : null;
}
