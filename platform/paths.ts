import { relative } from "node:path";

/** Returns `path` relative to `cwd` if it is inside `cwd`, otherwise unchanged. */
export function toRelativeIfInside(cwd: string, path: string): string {
  const relativePath = relative(cwd, path);
  return relativePath.startsWith("..") ? path : relativePath || ".";
}
