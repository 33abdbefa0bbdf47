import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { stringify } from "yaml";
import { getErrorMessage, UserError } from "../../engine/errors.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";

export const toYaml = (value: unknown): string => stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 });

/** Prepends the schema directive that enables validation and completion in the YAML language server. */
export const withSchemaLine = (fixture: string): string =>
  `# yaml-language-server: $schema=${pathToFileURL(resolvePackagePath("schemas/fixture.schema.json"))}\n${fixture}`;

export function writeNewFile(path: string, text: string, { replace = false } = {}): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: replace ? "w" : "wx" });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code !== "EEXIST" || syscall !== "open")
      throw new UserError(`${path}: cannot be written: ${getErrorMessage(error)}`);
    throw new UserError(`${path} already exists and was left as it is. Name another file with --output.`);
  }
}
