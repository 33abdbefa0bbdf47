import { isMap } from "../../engine/document/document.ts";
import { isLikelyDestructive } from "../../engine/fixture/tools.ts";
import type { JsonObject } from "../../engine/transcript.ts";
import { createProblemsError, type Document } from "../../platform/documents.ts";
import type { DraftTool, ImportedTools } from "./draft.ts";
import { resolveReference, toJsonSchema } from "./openapi-schemas.ts";

const CATEGORY_BY_METHOD = {
  get: "read",
  head: "read",
  query: "read",
  post: "write",
  put: "write",
  patch: "write",
  delete: "delete",
};
const ARGUMENT_LOCATIONS = ["path", "query", "formData"];

interface Resolver {
  resolve(value: unknown): JsonObject;
  convert(schema: unknown): JsonObject;
}

const toList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The `example` of a parameter or media type, or the first of its named `examples`. */
const getExample = ({ example, examples }: JsonObject, { resolve }: Resolver): unknown =>
  example ?? (isMap(examples) ? resolve(Object.values(examples)[0]).value : undefined);

const withExample = (schema: JsonObject, example: unknown): JsonObject =>
  example === undefined ? schema : { ...schema, examples: [example] };

/** Path and query parameters and the body's properties, as one flat list of arguments. */
function buildParameters(pathItem: JsonObject, operation: JsonObject, resolver: Resolver): JsonObject {
  const { resolve, convert } = resolver;
  const parameters = [...toList(pathItem.parameters), ...toList(operation.parameters)].map(resolve);
  const properties = new Map<string, JsonObject>();
  const required = new Set<string>();
  for (const parameter of parameters.filter((item) => ARGUMENT_LOCATIONS.includes(String(item.in)))) {
    const name = String(parameter.name);
    // Swagger 2.0 has the schema's keywords on the parameter itself.
    const schema = { description: parameter.description, ...convert(parameter.schema ?? parameter) };
    properties.set(name, withExample(schema, getExample(parameter, resolver)));
    required[parameter.required === true || parameter.in === "path" ? "add" : "delete"](name);
  }

  const requestBody = resolve(operation.requestBody);
  const content = resolve(requestBody.content);
  const media = resolve(
    content["application/json"] ?? Object.values(content)[0] ?? parameters.find((item) => item.in === "body"),
  );
  const body = convert(media.schema);
  const example = getExample(media, resolver);
  if (isMap(body.properties) && !Object.keys(body.properties).some((name) => properties.has(name))) {
    for (const [name, schema] of Object.entries(body.properties))
      properties.set(name, withExample(resolve(schema), isMap(example) ? example[name] : undefined));
    for (const name of toList(body.required)) required.add(String(name));
  } else if (media.schema) {
    properties.set("body", withExample(body, example));
    if ((requestBody.required ?? media.required) === true) required.add("body");
  }
  return { type: "object", properties: Object.fromEntries(properties), required: [...required] };
}

/** Reads each operation of an OpenAPI 3 or Swagger 2.0 document as a tool. */
export function importOpenApi(document: Document): ImportedTools {
  const { value: root, file } = document;
  const createError = (path: string[], cause: string): Error => createProblemsError(document, [{ path, cause }]);
  if (!isMap(root) || !(root.openapi ?? root.swagger))
    throw createError([], "not an OpenAPI document: it has no `openapi` key");
  const unresolved = new Set<string>();
  const resolver: Resolver = {
    resolve: (value) => resolveReference(value, root, unresolved),
    convert: (schema) => toJsonSchema(schema, root, unresolved),
  };
  const tools = new Map<string, DraftTool>();
  for (const [path, value] of Object.entries(resolver.resolve(root.paths))) {
    const pathItem = resolver.resolve(value);
    for (const [method, category] of Object.entries(CATEGORY_BY_METHOD)) {
      const operation = pathItem[method];
      if (!isMap(operation)) continue;
      const id = String(operation.operationId ?? [method, ...(path.match(/[\p{L}\d]+/gu) ?? [])].join("_"));
      if (tools.has(id)) throw createError(["paths", path, method], `duplicate operationId "${id}"`);
      tools.set(id, {
        tool_id: id,
        description: String(operation.summary ?? operation.description ?? `${method.toUpperCase()} ${path}`),
        category,
        destructive: isLikelyDestructive({ id, category }),
        parameters: buildParameters(pathItem, operation, resolver),
      });
    }
  }
  const notices = [...unresolved].map(
    (reference) => `${file}: $ref "${reference}" is not in this file, so it was left out`,
  );
  if (tools.size === 0) throw createError(["paths"], ["contains no operations", ...notices.slice(0, 1)].join("; "));
  return { tools: [...tools.values()], notices };
}
