import { readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, parse } from "node:path";
import { isMap } from "../engine/document/document.ts";
import { formatSuggestion } from "../engine/document/suggestions.ts";
import { UserError } from "../engine/errors.ts";
import { mergeFixtureDocuments } from "../engine/fixture/merge.ts";
import { createProblemsError, type Document, readDocument } from "../platform/documents.ts";
import { resolvePackagePath } from "../platform/package-files.ts";

const MAX_EXTENDS_DEPTH = 10;

export const listBundledNames = (): string[] =>
  readdirSync(resolvePackagePath("fixtures"))
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => parse(file).name)
    .sort();

/** Throws an error that lists the bundled names if `name` is not one of them. */
export function getBundledFixturePath(name: string): string {
  const names = listBundledNames();
  if (names.includes(name)) return resolvePackagePath(`fixtures/${name}.yaml`);
  throw new UserError(
    `No fixture is named "${name}"${formatSuggestion(name, names) || "."} Bundled: ${names.join(", ")}.`,
  );
}

export const resolveSiblingPath = (file: string, name: string): string =>
  isAbsolute(name) ? name : join(dirname(file), name);

/** An existing file at `path` takes precedence over a bundled fixture with the same name. */
export const isBundledName = (name: string, path = name): boolean =>
  /^[\w-]{0,200}$/.test(name) && !statSync(path, { throwIfNoEntry: false })?.isFile();

/** Reads the fixture at `path`, merged over the fixtures that it extends. `descendants` are the files that extend it. */
export function readFixtureChain(path: string, descendants: string[] = []): Document {
  const document = readDocument(path);
  if (!isMap(document.value) || document.value.extends === undefined) return document;
  const { extends: baseName, ...value } = document.value;
  const createError = (cause: string): UserError => createProblemsError(document, [{ path: ["extends"], cause }]);
  if (typeof baseName !== "string" || !baseName.trim())
    throw createError("expected one file, or the name of a bundled fixture");
  const siblingPath = resolveSiblingPath(path, baseName);
  const isBundled = isBundledName(baseName, siblingPath) && listBundledNames().includes(baseName);
  const basePath = isBundled ? getBundledFixturePath(baseName) : siblingPath;
  if (!statSync(basePath, { throwIfNoEntry: false })?.isFile()) throw createError(`${basePath}: no such file`);
  const chain = [...descendants, path];
  if (chain.some((file) => realpathSync(file) === realpathSync(basePath)))
    throw createError(`a cycle: ${[...chain, basePath].join(" extends ")}`);
  if (chain.length > MAX_EXTENDS_DEPTH) throw createError(`more than ${MAX_EXTENDS_DEPTH} levels of \`extends\``);
  const base = readFixtureChain(basePath, chain);
  if (!isMap(base.value)) throw createError(`${basePath} is not a fixture`);
  return mergeFixtureDocuments(base, { ...document, value });
}
