import type { JsonObject } from "./transcript.ts";

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const toText = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

/** `a.b[0]`, `a.b.0` and `$.a.b[0]` are equivalent; `$` is the root. */
export const splitPath = (path: string): string[] => path.split(/[.[\]]/).filter((step) => step !== "" && step !== "$");

/** A negative index counts from the end of a list. */
export function getValueAtPath(value: unknown, path: string): unknown {
  let current = value;
  for (const step of splitPath(path)) {
    if (Array.isArray(current) && /^-?\d+$/.test(step)) current = current.at(Number(step));
    else current = isObject(current) && Object.hasOwn(current, step) ? current[step] : undefined;
  }
  return current;
}

/** The first value at `paths` that is neither null nor undefined. */
export function getFirstValueAtPaths(value: unknown, paths: string[]): unknown {
  return paths.map((path) => getValueAtPath(value, path)).find((current) => current !== undefined && current !== null);
}
