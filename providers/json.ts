import type { z } from "zod";
import { getValueAtPath, isObject, splitPath } from "../engine/json.ts";
import type { JsonObject } from "../engine/transcript.ts";
import { CallError } from "./types.ts";

/** A copy of `target` with `value` at the path. */
export function withValueAtPath(target: JsonObject, path: string, value: unknown): JsonObject {
  const setValue = (parent: unknown, [step, ...rest]: string[]): unknown => {
    if (step === undefined) return value;
    const fields = isObject(parent) ? parent : {};
    return { ...fields, [step]: setValue(getValueAtPath(fields, step), rest) };
  };
  return setValue(target, splitPath(path)) as JsonObject;
}

/** A deep copy with `mapValue` applied to each string and `mapKey` to each key. */
export function mapStrings(
  value: unknown,
  mapValue: (text: string) => unknown,
  mapKey: (name: string) => string = (name) => name,
): unknown {
  const visitValue = (item: unknown): unknown => {
    if (typeof item === "string") return mapValue(item);
    if (Array.isArray(item)) return item.map(visitValue);
    if (!isObject(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([name, field]) => [mapKey(name), visitValue(field)]));
  };
  return visitValue(value);
}

/** Throws a `malformed` error that names the first invalid field but not its value, which may be transcript text. */
export function parseWithSchema<T>(schema: z.ZodType<T>, value: unknown, description: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const field = result.error.issues[0]?.path.join(".").slice(0, 80);
  throw new CallError(
    "malformed",
    `its response is not ${description}${field ? `: ${field} is missing or mistyped` : ""}`,
  );
}
