import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { parseEnv } from "node:util";
import type { Secrets } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";

const QUOTED_VALUE = /^[^#=:\n]*=[ \t]*("[^"]*"|'[^']*'|`[^`]*`)/gm;
/** Assignments in the syntax of YAML, cmd and PowerShell, which `parseEnv` skips or stores under another name. */
const FOREIGN_ASSIGNMENT = /^\s*(?:(?:export\s+)?([A-Z_]\w*)\s*:|(?:set\s+|\$env:)([A-Z_]\w*)\s*=)/i;

/** Error messages omit values, which may be keys. */
function readEnvFile(path: string): Secrets {
  // In Python projects, `.env` is often a virtual environment directory.
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return {};
  const bytes = readFileSync(path);
  if (bytes.includes(0)) throw new UserError(`${path} has NUL bytes, as UTF-16 text does. Save it as UTF-8.`);
  const text = new TextDecoder().decode(bytes);
  const lines = text.replace(QUOTED_VALUE, (assignment, value: string) =>
    assignment.slice(0, -value.length).concat(value.replace(/[^\n]/g, "")),
  );
  const errorMessages = lines.split("\n").flatMap((line, index) => {
    const name = FOREIGN_ASSIGNMENT.exec(line)?.slice(1).find(Boolean);
    return name ? `${path}:${index + 1}: expected ${name}=VALUE` : [];
  });
  if (errorMessages.length > 0) throw new UserError(errorMessages.join("\n"));
  return parseEnv(text);
}

/** Returns `env` merged with `.env` in `cwd`. `env` takes precedence. */
export function readEnvironment(cwd: string, env: Secrets): Secrets {
  const entries = [readEnvFile(resolve(cwd, ".env")), env]
    .flatMap((variables) => Object.entries(variables))
    .filter(([, value]) => value !== undefined);
  if (process.platform !== "win32") return Object.fromEntries(entries);
  // Windows ignores the case of names and spells PATH as `Path`, but a copy of `process.env` is case-sensitive.
  const upperCased = Object.fromEntries(entries.map(([name, value]) => [name.toUpperCase(), value]));
  return { ...Object.fromEntries(entries.map(([name]) => [name, upperCased[name.toUpperCase()]])), ...upperCased };
}
