import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../engine/errors.ts";
import type { Fixture } from "../engine/fixture/model.ts";
import type { Inspection } from "../engine/inspection/schema.ts";
import { createInspectionSchema } from "../engine/inspection/validate.ts";
import { checkDocument, readDocument } from "../platform/documents.ts";

/** Reads all YAML files under `directory`, recursively. Throws one error that lists the errors of all files. */
export function readInspections(directory: string, fixture?: Fixture): Inspection[] {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`${directory}: no such directory`);
  const paths = readdirSync(directory, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.ya?ml$/i.test(name) && !/(^|[\\/])\./.test(name))
    .sort()
    .map((name) => join(directory, name));
  const schema = createInspectionSchema(fixture);
  const errors: string[] = [];
  const pathsById = new Map<string, string>();
  const inspections = paths.flatMap((path) => {
    try {
      const { value } = checkDocument(readDocument(path), schema, { unknownKeys: "error" });
      if (pathsById.has(value.id))
        errors.push(`${path}: the id ${value.id} is also used in ${pathsById.get(value.id)}`);
      pathsById.set(value.id, path);
      return [value];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      errors.push(error.message);
      return [];
    }
  });
  if (errors.length > 0) throw new UserError(errors.join("\n"));
  return inspections;
}
