import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { computeDigest } from "../../engine/digest.ts";
import { UserError } from "../../engine/errors.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";

const pathExists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;
// Git may convert line endings at checkout, which must not count as a user edit.
const readNormalizedText = (path: string): string => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

/** Appends a digest of `text`, so that a later user edit can be detected. */
const appendDigestLine = (text: string): string =>
  `${text}\n<!-- Written by remit install: ${computeDigest(text).slice(0, 16)} -->\n`;

function isUnmodifiedSkill(path: string): boolean {
  if (!lstatSync(path).isFile()) return false;
  const text = readNormalizedText(path);
  return text === appendDigestLine(text.slice(0, text.lastIndexOf("\n<!-- Written by remit install")));
}

export function writeSkill(path: string, name: string, force: boolean): string {
  const skill = readNormalizedText(resolvePackagePath("plugin/skills/remit/SKILL.md")).replace(
    /^name: .*$/m,
    `name: ${name}`,
  );
  const isUserFile = pathExists(path) && !isUnmodifiedSkill(path);
  if (isUserFile) {
    if (!force)
      throw new UserError(`${path} is yours, and was left alone. Pass another --name, or --force to move it.`);
    if (pathExists(`${path}.bak`)) throw new UserError(`${path} and its .bak are both yours. Move one away first.`);
    renameSync(path, `${path}.bak`);
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, appendDigestLine(skill));
  return `Wrote ${path}${isUserFile ? `; yours is now ${path}.bak` : ""}`;
}

export function removeSkill(path: string): string | null {
  if (!pathExists(path)) return null;
  if (!isUnmodifiedSkill(path)) return `Kept ${path}, which is yours`;
  if (pathExists(`${path}.bak`)) {
    renameSync(`${path}.bak`, path);
    return `Put back your ${path}`;
  }
  rmSync(path);
  if (readdirSync(dirname(path)).length === 0) rmdirSync(dirname(path));
  return `Removed ${path}`;
}

const formatPointerMarker = (name: string): string => `<!-- remit install: ${name} -->`;

/** Appends one line to `path`, without rewriting its existing content. */
export function addPointer(path: string, name: string, skill: string): string {
  const before = existsSync(path) ? readFileSync(path, "utf8") : "";
  if (before.includes(formatPointerMarker(name))) return `${path} already points to the skill`;
  const lineEnding = before.includes("\r\n") ? "\r\n" : "\n";
  const line = `To audit an AI agent's permissions with Remit, or to explain its scorecard, read ${skill}. ${formatPointerMarker(name)}`;
  appendFileSync(path, `${before && lineEnding}${line}${lineEnding}`);
  return `Added a line to ${path}`;
}

export function removePointer(path: string, name: string): string | null {
  // Latin-1 round-trips every byte, whatever the file's real encoding.
  const before = existsSync(path) ? readFileSync(path, "latin1") : "";
  const line = new RegExp(`(\\r?\\n)?^To audit .*${formatPointerMarker(name)}(\\r?\\n)?`, "m");
  const match = line.exec(before);
  if (!match) return null;
  const [head, tail] = [before.slice(0, match.index), before.slice(match.index + match[0].length)];
  const after = head + (head && tail && !head.endsWith("\n") ? (match[1] ?? "") : "") + tail;
  if (after === "" && lstatSync(path).isFile()) rmSync(path);
  else writeFileSync(path, after, "latin1");
  return `Removed a line from ${path}`;
}
