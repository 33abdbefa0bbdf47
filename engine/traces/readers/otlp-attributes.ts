// Decodes OTLP attributes into plain JSON.
import { isObject } from "../../json.ts";
import type { JsonObject } from "../../transcript.ts";
import { listObjects } from "./span-content.ts";

export function decodeAnyValue(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (isObject(value.arrayValue)) return listObjects(value.arrayValue.values, "values").map(decodeAnyValue);
  if (isObject(value.kvlistValue)) return decodeAttributes(value.kvlistValue.values);
  // OTLP JSON writes 64-bit integers as text. One that a number cannot hold exactly stays text.
  if (value.intValue != null)
    return Number.isSafeInteger(Number(value.intValue)) ? Number(value.intValue) : value.intValue;
  return value.stringValue ?? value.boolValue ?? value.doubleValue ?? value.bytesValue ?? null;
}

export const decodeAttributes = (attributes: unknown): JsonObject =>
  isObject(attributes)
    ? attributes
    : Object.fromEntries(listObjects(attributes, "attributes").map(({ key, value }) => [key, decodeAnyValue(value)]));

/** The attributes whose names start with `prefix` and a dot, without that prefix. */
export const selectAttributes = (attributes: JsonObject, prefix: string): JsonObject =>
  Object.fromEntries(
    Object.keys(attributes)
      .filter((key) => key.startsWith(`${prefix}.`))
      .map((key) => [key.slice(prefix.length + 1), attributes[key]]),
  );

/** Rebuilds a list that was flattened into the attributes `prefix.0.name`, `prefix.1.name` and so on. */
export function listIndexedAttributes(attributes: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(selectAttributes(attributes, prefix))) {
    const [, index, name] = /^(\d+)\.(.+)$/.exec(key) ?? [];
    if (name) items.getOrInsert(Number(index), []).push([name, value]);
  }
  return [...items].sort(([first], [second]) => first - second).map(([, fields]) => Object.fromEntries(fields));
}
