import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gunzipSync } from "node:zlib";
import pg from "pg";

const RECORDINGS_DIRECTORY = join(import.meta.dirname, "../recorded");

/** The directories that record-release.ts wrote. */
export const RELEASES = readdirSync(RECORDINGS_DIRECTORY).filter((name) => name.startsWith("release-"));

export const readRecording = (release, kind, path) =>
  gunzipSync(readFileSync(join(RECORDINGS_DIRECTORY, release, kind, `${path}.gz`))).toString();

/** Runs SQL without opening the store, and so without migrating it. */
export async function executeScript(address, script) {
  if (address.kind === "sqlite") {
    const database = new DatabaseSync(join(address.home, "store.sqlite"));
    try {
      return database.exec(script);
    } finally {
      database.close();
    }
  }
  const client = new pg.Client(address.url);
  await client.connect();
  await client.query(script).finally(() => client.end());
}

export const restoreStore = (release, address) =>
  executeScript(address, readRecording(release, address.kind, "store.sql"));
