import * as z from "zod";
import { countMatching } from "../collections.ts";
import { isMap, type Path, type Problem, type SourcePosition } from "./document.ts";
import { findClosestName } from "./suggestions.ts";

/** The subset of JSON Schema that coercion reads. */
interface JsonSchema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | false;
  propertyNames?: JsonSchema;
  $ref?: string;
  $defs?: Record<string, JsonSchema>;
}

/** Quoted booleans and YAML 1.1 booleans. */
const BOOLEAN_WORDS = new Map([
  ["true", true],
  ["yes", true],
  ["on", true],
  ["false", false],
  ["no", false],
  ["off", false],
]);

const DECIMAL = /^-?\d+(\.\d+)?$/;

const jsonSchemaCache = new WeakMap<z.ZodType, JsonSchema>();

/**
 * Coerces `value` to `schema` without mutating it: a scalar becomes its source text where a string is expected,
 * a key with an empty value is omitted, and unknown keys are removed and returned in `unknownKeys`.
 */
export function coerceToSchema(
  value: unknown,
  position: SourcePosition,
  schema: z.ZodType,
): { value: unknown; unknownKeys: Problem[] } {
  const root =
    jsonSchemaCache.get(schema) ?? (z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }) as JsonSchema);
  jsonSchemaCache.set(schema, root);
  const state: TraversalState = { root, unknownKeys: [] };
  return { value: coerceValue(value, position, root, [], state), unknownKeys: state.unknownKeys };
}

interface TraversalState {
  root: JsonSchema;
  unknownKeys: Problem[];
}

function listUnionMembers(jsonSchema: JsonSchema, root: JsonSchema): JsonSchema[] {
  if (jsonSchema.$ref) return listUnionMembers(root.$defs?.[jsonSchema.$ref.replace("#/$defs/", "")] ?? root, root);
  return (jsonSchema.anyOf ?? jsonSchema.oneOf)?.flatMap((option) => listUnionMembers(option, root)) ?? [jsonSchema];
}

function acceptsType(jsonSchema: JsonSchema, value: unknown): boolean {
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  return [jsonSchema.type ?? type].flat().some((allowed) => (allowed === "integer" ? "number" : allowed) === type);
}

function coerceValue(
  value: unknown,
  position: SourcePosition | undefined,
  jsonSchema: JsonSchema,
  path: Path,
  state: TraversalState,
): unknown {
  const options = listUnionMembers(jsonSchema, state.root);
  const matching = options.filter((option) => acceptsType(option, value));
  if (Array.isArray(value)) {
    const items = matching[0]?.items;
    if (!items) return value;
    return value.map((item, index) =>
      coerceValue(item, position?.children?.get(`${index}`), items, [...path, index], state),
    );
  }
  if (isMap(value)) {
    const [best] =
      matching.length > 1
        ? matching.toSorted((a, b) => scoreUnionMember(b, value) - scoreUnionMember(a, value))
        : matching;
    return best ? coerceMap(value, position, best, path, state) : value;
  }
  if (matching.length > 0 || value === null) return value;
  if (options.some((option) => acceptsType(option, ""))) return position?.text ?? String(value);
  if (DECIMAL.test(String(value)) && options.some((option) => acceptsType(option, 0))) return Number(value);
  if (options.some((option) => acceptsType(option, true)))
    return BOOLEAN_WORDS.get(String(value).toLowerCase()) ?? value;
  return value;
}

/** Scores how well `map` matches a union member: +1 per known key, less a penalty per mismatched literal such as `kind`. */
function scoreUnionMember(jsonSchema: JsonSchema, map: Record<string, unknown>): number {
  const presentProperties = Object.entries(jsonSchema.properties ?? {}).filter(([key]) => Object.hasOwn(map, key));
  const mismatchCount = countMatching(presentProperties, ([key, property]) => {
    const allowed = "const" in property ? [property.const] : property.enum;
    return allowed && !allowed.includes(map[key]);
  });
  return (
    (jsonSchema.additionalProperties ? Object.keys(map).length - 0.5 : presentProperties.length) - 0.75 * mismatchCount
  );
}

function coerceMap(
  map: Record<string, unknown>,
  position: SourcePosition | undefined,
  jsonSchema: JsonSchema,
  path: Path,
  state: TraversalState,
): unknown {
  const { properties, additionalProperties } = jsonSchema;
  if (!properties && !additionalProperties) return map;
  const entries: [string, unknown][] = [];
  for (const [key, value] of Object.entries(map)) {
    const propertySchema = properties && Object.hasOwn(properties, key) ? properties[key] : undefined;
    const expected = propertySchema ?? additionalProperties;
    const allowedKeys = jsonSchema.propertyNames?.enum?.map(String);
    if (!expected || (allowedKeys && !allowedKeys.includes(key))) {
      const suggestion = findClosestName(key, allowedKeys ?? Object.keys(properties ?? {}));
      const hint = suggestion === undefined ? "" : `; the nearest known key is "${suggestion}"`;
      state.unknownKeys.push({ path: [...path, key], cause: `unknown key${hint}` });
    } else if (
      value !== null ||
      !propertySchema ||
      listUnionMembers(propertySchema, state.root).some((option) => acceptsType(option, null))
    ) {
      entries.push([key, coerceValue(value, position?.children?.get(key), expected, [...path, key], state)]);
    }
  }
  return Object.fromEntries(entries);
}
