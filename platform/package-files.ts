import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Resolves `relativePath` against the package root. This file is one directory deep, in source and build. */
export const resolvePackagePath = (relativePath: string): string => join(import.meta.dirname, "..", relativePath);

export const getRemitVersion = (): string =>
  JSON.parse(readFileSync(resolvePackagePath("package.json"), "utf8")).version;
