import { readFileSync, statSync } from "node:fs";
import type { Document } from "../engine/document/document.ts";
import { createFileSizeError, MAX_BYTES, parseDocument } from "../engine/document/parse.ts";
import { getErrorMessage, UserError } from "../engine/errors.ts";

export { checkDocument } from "../engine/document/check.ts";
export { createProblemsError, formatProblems, type Problem } from "../engine/document/document.ts";
export { type Document, parseDocument };

/** Reads a UTF-8 YAML or JSON file of up to 5 MB. */
export function readDocument(path: string): Document {
  return parseDocument(readText(path), path);
}

export function readText(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new UserError(`${path}: ${stats ? "not a file" : "no such file"}`);
    if (stats.size > MAX_BYTES) throw createFileSizeError(path);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_ENCODING_INVALID_ENCODED_DATA")
      throw new UserError(`${path}: not UTF-8 text. Save it again with the encoding UTF-8.`);
    throw error instanceof UserError ? error : new UserError(`${path}: cannot be read: ${getErrorMessage(error)}`);
  }
}
