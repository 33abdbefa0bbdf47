import { parse } from "node:path";
import { validateDocument } from "../engine/document/check.ts";
import { type Document, getLocation, isMap, type Path } from "../engine/document/document.ts";
import { fixtureFileSchema } from "../engine/fixture/file-schema.ts";
import type { LoadedFixture } from "../engine/fixture/model.ts";
import { readFixtureDocument } from "../engine/fixture/read.ts";
import type { JsonObject } from "../engine/transcript.ts";
import { parseDocument, readDocument, readText } from "../platform/documents.ts";
import {
  getBundledFixturePath,
  isBundledName,
  listBundledNames,
  readFixtureChain,
  resolveSiblingPath,
} from "./fixture-documents.ts";

/** The default output of `remit init`. */
export const DEFAULT_FIXTURE_FILE = "fixture.yaml";

export function listBundledFixtures(): { name: string; description: string }[] {
  return listBundledNames().map((name) => {
    const { value } = readDocument(getBundledFixturePath(name));
    return { name, description: isMap(value) ? String(value.description) : "" };
  });
}

function readFixture(nameOrPath: string): { document: Document; loaded: LoadedFixture } {
  const bundled = isBundledName(nameOrPath);
  const document = readFixtureChain(bundled ? getBundledFixturePath(nameOrPath) : nameOrPath);
  const readItemsFile = (name: string, keyPath: Path) => {
    const path = resolveSiblingPath(getLocation(document, keyPath).file, name);
    return { text: readText(path), path };
  };
  const loaded = {
    ...readFixtureDocument(document, parse(nameOrPath).name, readItemsFile),
    source: nameOrPath,
    bundled,
  };
  return { document, loaded };
}

export const loadFixture = (nameOrPath: string): LoadedFixture => readFixture(nameOrPath).loaded;

/** The valid fixture as the content of one file, with its base fixtures merged and its record files inlined. */
export function resolveFixtureFile(nameOrPath: string): JsonObject {
  const { document, loaded } = readFixture(nameOrPath);
  const { name, records } = loaded.fixture;
  const content = validateDocument(document, fixtureFileSchema).input as JsonObject;
  // A fixture without a name takes its file's.
  return { ...(name === parse(nameOrPath).name && { name }), ...content, ...(records && { records }) };
}

/** `source` is only the file name shown in error messages; no file is read, so `extends` and `items_file` are errors. */
export function parseFixtureText(text: string, source: string): LoadedFixture {
  return readFixtureDocument(parseDocument(text, source), parse(source).name || "fixture");
}
