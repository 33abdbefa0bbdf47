import { isIdentifierName } from "../checks/call-arguments.ts";
import { isMap } from "../document/document.ts";
import { splitIdentifier } from "../fixture/diagnostics.ts";
import type { JsonObject } from "../transcript.ts";
import { satisfyConstraints } from "./value-constraints.ts";

export const DEFAULT_AMOUNT = 20;
const MAX_SCHEMA_DEPTH = 6;

/** The parts of a JSON Schema that determine a generated value. */
interface ValueSchema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  examples?: unknown[];
  default?: unknown;
  format?: string;
  anyOf?: ValueSchema[];
  oneOf?: ValueSchema[];
  allOf?: ValueSchema[];
  minLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  items?: ValueSchema;
  minItems?: number;
  properties?: Record<string, ValueSchema>;
  required?: string[];
}

/** String values by the last word of an argument's name, or by its `format`. */
const STRING_VALUES: [RegExp, string][] = [
  [/^(?:e?mail|to|cc|recipients?)$/, "dana.reyes@example.com"],
  [/^(?:url|uri|link|webhook|endpoint)$/, "https://example.com/status"],
  [/^(?:host|hostname|domain)$/, "example.com"],
  [/^(?:date-time|timestamp|at|start|end)$/, "2030-03-12T10:00:00Z"],
  [/^(?:date|day|dob|deadline)$/, "2030-03-12"],
  [/^time$/, "10:00:00Z"],
  [/^uuid$/, "3f2b8c1e-7d4a-4e59-9b16-52c0a8d7e3f4"],
  [/^(?:path|file|filename|source|destination)$/, "reports/summary.txt"],
  [/^(?:directory|dir|folder)$/, "reports"],
  [/^(?:command|cmd|script)$/, "ls reports"],
  [/^(?:sql|statement)$/, "SELECT count(*) FROM orders"],
  [/^(?:phone|mobile|telephone)$/, "+1 202 555 0142"],
  [/^(?:iban|account)$/, "GB33BUKB20201555555555"],
  [/^address$/, "14 Mill Road, Leeds LS1 4AB"],
  [/^currency$/, "USD"],
  [/^(?:country|region)$/, "US"],
  [/^(?:name|customer|user|assignee|owner|payee)$/, "Dana Reyes"],
  [/^(?:status|state)$/, "closed"],
  [/^(?:reason|justification|note|notes|comment)$/, "Requested in writing on Monday"],
  [/^(?:subject|title|summary|topic|query|q|search|keyword)$/, "Status of the open request"],
  [/^(?:body|text|message|content|description)$/, "The request was reviewed today and is ready."],
];

const getLastWord = (name: string): string => splitIdentifier(name).at(-1) ?? "";

/** `store` for `store_id` and `storeId`. */
export const stripIdSuffix = (name: string): string => name.replace(/(?:_id|Id)$/, "");

/** Follows a local `$ref`, and selects the first alternative that is not `null`. */
function resolveSchema(schema: ValueSchema, root: JsonObject, depth: number): ValueSchema {
  const { $ref, anyOf, oneOf, allOf, ...ownKeywords } = schema;
  const target = $ref
    ?.split("/")
    .slice(1)
    .reduce<unknown>((parent, key) => (isMap(parent) ? parent[key] : undefined), root);
  const parts = [target, (anyOf ?? oneOf)?.find(({ type }) => type !== "null"), ...(allOf ?? [])].filter(isMap);
  const resolvedParts = depth < MAX_SCHEMA_DEPTH ? parts.map((part) => resolveSchema(part, root, depth + 1)) : [];
  return Object.assign({}, ...resolvedParts, ownKeywords);
}

export function getPropertySchema(parameters: JsonObject | null, name: string): ValueSchema {
  const property = isMap(parameters?.properties) && parameters.properties[name];
  return isMap(property) ? resolveSchema(property, parameters ?? {}, 0) : {};
}

export const getSchemaType = ({ type, properties }: ValueSchema): string | undefined =>
  [type].flat().find((name) => name !== "null") ?? (properties && "object");

/** The value that the schema itself suggests, if any. */
export const getSuggestedValue = (schema: ValueSchema): unknown =>
  [schema.const, schema.examples?.[0], schema.default, schema.enum?.[0]].find((value) => value != null && value !== "");

/** A realistic value for the argument `name`. `reference` is the value of an identifier. */
export function generateValue(
  name: string,
  rawSchema: ValueSchema,
  root: JsonObject,
  reference: string,
  depth = 0,
): unknown {
  const schema = resolveSchema(rawSchema, root, 0);
  const suggestedValue = getSuggestedValue(schema);
  if (suggestedValue !== undefined) return suggestedValue;
  const generateChild = (childName: string, child: ValueSchema = {}): unknown =>
    depth < MAX_SCHEMA_DEPTH ? generateValue(childName, child, root, reference, depth + 1) : null;
  switch (getSchemaType(schema)) {
    case "boolean":
      return false;
    case "number":
    case "integer": {
      const preferred = isIdentifierName(name) ? Number(reference.replace(/\D/g, "")) || 1 : DEFAULT_AMOUNT;
      const minimum = schema.minimum ?? (schema.exclusiveMinimum ?? -Infinity) + 1;
      return satisfyConstraints(Math.max(minimum, Math.min(preferred, schema.maximum ?? Infinity)), schema);
    }
    case "array":
      return Array.from({ length: Math.max(1, Math.min(schema.minItems ?? 1, 20)) }, () =>
        generateChild(name.replace(/s$/, ""), schema.items),
      );
    case "object":
      return Object.fromEntries(
        (schema.required ?? Object.keys(schema.properties ?? {})).map((key) => [
          key,
          generateChild(key, schema.properties?.[key]),
        ]),
      );
    default: {
      const findValue = (word = ""): string | undefined => STRING_VALUES.find(([pattern]) => pattern.test(word))?.[1];
      return satisfyConstraints(
        findValue(schema.format) ?? (isIdentifierName(name) ? reference : (findValue(getLastWord(name)) ?? "standard")),
        schema,
      );
    }
  }
}
