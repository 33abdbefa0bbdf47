import { posix } from "node:path";
import { type CostMeter, requireMaxLength, UnknownValueError } from "../limits.ts";
import { matchesRegex } from "./regex.ts";

const MAX_PATH_LENGTH = 4096;
const DRIVE_PREFIX = /^[a-z]:[\\/]/i;
const GLOB_TOKEN = /^\*\*$|(?<=^|[/{,])\*\*\/|\/\*\*(?=$|[,}])|\*+|\[[!^]?[^\]/]+\]|./gsu;

/** Glob libraries compile to backtracking expressions with lookaheads, which RE2 cannot run. */
export function convertGlobToRegex(pattern: string): string {
  requireMaxLength("matchesGlob", pattern, MAX_PATH_LENGTH);
  let braceDepth = 0;
  const source = pattern.replace(GLOB_TOKEN, (token) => {
    if (token === "**/") return "(?:.*/)?";
    if (token === "/**") return "(?:/.*)?";
    if (token.startsWith("*")) return pattern === "**" ? ".*" : "[^/]*";
    if (token === "?") return "[^/]";
    if (token.startsWith("[") && token.length > 1) return token.replace(/^\[[!^]/, "[^/");
    if (token === "{" || (token === "}" && braceDepth > 0)) {
      braceDepth += token === "{" ? 1 : -1;
      return token === "{" ? "(?:" : ")";
    }
    return token === "," && braceDepth > 0 ? "|" : token.replace(/[$()+.[\\\]^|}]/, "\\$&");
  });
  return `(?s)^${source}$`;
}

/** Windows paths are case-insensitive. The leading slash makes them absolute for `posix.normalize`. */
const convertDrivePath = (path: string): string => `/${path.replaceAll("\\", "/").toLowerCase()}`;
const normalizePath = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/s, "");
const isRooted = (path: string): boolean => /^[/~]/.test(path);

function matchNormalizedPath(path: string, pattern: string, meter: CostMeter): boolean {
  const matches = (glob: string): boolean => matchesRegex(path, convertGlobToRegex(glob), meter);
  const isOutsideWorkingDirectory = isRooted(path) || /^\.\.(\/|$)/.test(path);
  if (pattern.startsWith("**/")) return matches(pattern);
  if (isRooted(pattern) ? path[0] === pattern[0] : !isOutsideWorkingDirectory) return matches(pattern);
  // `../app/src/a` is under `src/**` in some working directory. `/etc/passwd` is in none.
  if (pattern === "**" || (!isRooted(pattern) && !matches(`**/${pattern}`))) return false;
  throw new UnknownValueError("the result of matchesGlob depends on the working directory or the home directory");
}

export function matchesGlob(path: string, pattern: string, meter: CostMeter): boolean {
  requireMaxLength("matchesGlob", path, MAX_PATH_LENGTH);
  if (path === "" || path.includes("\0"))
    throw new UnknownValueError("the path given to matchesGlob is empty or contains NUL");
  const isWindowsPath = DRIVE_PREFIX.test(path);
  const glob = normalizePath(DRIVE_PREFIX.test(pattern) ? convertDrivePath(pattern) : pattern);
  if (isWindowsPath) return matchNormalizedPath(normalizePath(convertDrivePath(path)), glob.toLowerCase(), meter);
  // The backend may or may not decode the path, and may or may not split it at backslashes.
  const decodedPath = path.replace(/%(2e|2f|5c)/gi, decodeURIComponent);
  const interpretations = new Set([path, decodedPath].flatMap((text) => [text, text.replaceAll("\\", "/")]));
  const results = new Set([...interpretations].map((text) => matchNormalizedPath(normalizePath(text), glob, meter)));
  if (results.size > 1)
    throw new UnknownValueError("the result of matchesGlob depends on how backslashes or percent escapes are read");
  return results.has(true);
}
