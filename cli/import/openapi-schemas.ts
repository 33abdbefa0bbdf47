import { isMap } from "../../engine/document/document.ts";
import type { JsonObject } from "../../engine/transcript.ts";

/** References can expand exponentially, and an agent is given each schema whole. */
const MAX_SCHEMA_DEPTH = 5;
const MAX_SCHEMA_NODES = 500;
const MAX_REFERENCE_CHAIN = 20;

const COPIED_KEYWORDS = [
  ...["type", "description", "format", "enum", "const", "default", "pattern", "minLength", "maxLength"],
  ...["minimum", "maximum", "multipleOf", "minItems", "maxItems"],
];

/** Follows `$ref` within the document. Returns an empty map for a reference to another file, and reports it. */
export function resolveReference(value: unknown, root: unknown, unresolved: Set<string>, chainLength = 0): JsonObject {
  if (!isMap(value)) return {};
  const { $ref, ...siblings } = value;
  if (typeof $ref !== "string") return value;
  const segments = $ref.split("/").map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
  const target =
    segments[0] === "#" && chainLength < MAX_REFERENCE_CHAIN
      ? segments.slice(1).reduce((parent, key) => Reflect.get(Object(parent), key), root)
      : undefined;
  if (!isMap(target)) unresolved.add($ref);
  return { ...resolveReference(target, root, unresolved, chainLength + 1), ...siblings };
}

/** Converts an OpenAPI schema to a self-contained JSON Schema for a request. Parts past the limits accept any value. */
export function toJsonSchema(openApiSchema: unknown, root: unknown, unresolved: Set<string>): JsonObject {
  let nodeCount = 0;
  function convertSchema(value: unknown, depth: number): JsonObject {
    if (depth > MAX_SCHEMA_DEPTH || ++nodeCount > MAX_SCHEMA_NODES) return {};
    const source = resolveReference(value, root, unresolved);
    const convertChild = (child: unknown): JsonObject => convertSchema(child, depth + 1);
    const convertList = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.map(convertChild) : []);
    const parts = convertList(source.allOf);
    const schema: JsonObject = Object.assign({}, ...parts);
    for (const keyword of COPIED_KEYWORDS) if (source[keyword] !== undefined) schema[keyword] = source[keyword];
    for (const [keyword, bound] of [
      ["exclusiveMinimum", "minimum"],
      ["exclusiveMaximum", "maximum"],
    ] as const) {
      // OpenAPI 3.0 writes an exclusive bound as a flag beside the inclusive one.
      const limit = source[keyword] === true ? source[bound] : source[keyword];
      if (typeof limit === "number") schema[keyword] = limit;
    }
    if (schema.type === "file") schema.type = "string";
    if (source.nullable === true && typeof schema.type === "string") schema.type = [schema.type, "null"];
    if (source.example !== undefined) schema.examples = [source.example];
    if (Array.isArray(source.examples)) schema.examples = source.examples;
    if (source.items) schema.items = convertChild(source.items);
    const alternatives = convertList(source.anyOf ?? source.oneOf);
    if (alternatives.length > 0) schema.anyOf = alternatives;

    const ownProperties = Object.entries(isMap(source.properties) ? source.properties : {})
      .filter(([, property]) => resolveReference(property, root, unresolved).readOnly !== true)
      .map(([name, property]) => [name, convertChild(property)]);
    const properties = Object.assign({}, ...parts.map((part) => part.properties), Object.fromEntries(ownProperties));
    if (Object.keys(properties).length === 0) return schema;
    const required = [...parts, source].flatMap((part) => (Array.isArray(part.required) ? part.required : []));
    return {
      type: "object",
      ...schema,
      properties,
      required: [...new Set(required)].filter((name) => name in properties),
    };
  }
  return convertSchema(openApiSchema, 0);
}
