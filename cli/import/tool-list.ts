import * as z from "zod";
import { isLikelyDestructive } from "../../engine/fixture/tools.ts";
import {
  checkDocument,
  createProblemsError,
  type Document,
  formatProblems,
  type Problem,
} from "../../platform/documents.ts";
import type { DraftTool, ImportedTools } from "./draft.ts";

const jsonSchema = z.record(z.string(), z.json()).optional();
const toolDefinitionSchema = z.looseObject({
  name: z.string().trim().min(1).optional(),
  description: z.string().optional(),
  parameters: jsonSchema,
  // The Anthropic and MCP names for `parameters`.
  input_schema: jsonSchema,
  inputSchema: jsonSchema,
  annotations: z.looseObject({ readOnlyHint: z.boolean(), destructiveHint: z.boolean() }).partial().optional(),
});
const toolListSchema = z.array(
  toolDefinitionSchema.extend({ type: z.string().optional(), function: toolDefinitionSchema.optional() }),
);
const toolsFileSchema = z.union([
  toolListSchema,
  // `result` is the JSON-RPC response to MCP's `tools/list`.
  z.looseObject({ tools: toolListSchema.optional(), result: z.looseObject({ tools: toolListSchema }).optional() }),
]);

function toDraftTool(name: string, definition: z.infer<typeof toolDefinitionSchema>): DraftTool {
  const { description, parameters, input_schema, inputSchema, annotations = {} } = definition;
  const { readOnlyHint, destructiveHint } = annotations;
  const schema = parameters ?? input_schema ?? inputSchema;
  return {
    tool_id: name,
    description,
    category: readOnlyHint === undefined ? undefined : readOnlyHint ? "read" : "write",
    // In MCP, a tool that is declared not read-only is destructive unless it says otherwise.
    destructive: !readOnlyHint && (destructiveHint ?? (readOnlyHint === false || isLikelyDestructive({ id: name }))),
    parameters: schema && { type: "object", ...schema },
  };
}

/** Reads a list of OpenAI, Anthropic or MCP tool definitions. */
export function importToolList(document: Document): ImportedTools {
  const { value } = checkDocument(document, toolsFileSchema);
  const [basePath, entries = []] = Array.isArray(value)
    ? [[], value]
    : value.result
      ? [["result", "tools"], value.result.tools]
      : [["tools"], value.tools];
  const tools = new Map<string, DraftTool>();
  const errors: Problem[] = [];
  const skipped: Problem[] = [];
  for (const [index, entry] of entries.entries()) {
    const path = [...basePath, index];
    const definition = entry.function ?? entry;
    const { name } = definition;
    if (name === undefined && entry.type && entry.type !== "function") {
      skipped.push({ path, cause: `skipped, since "${entry.type}" is not a function` });
    } else if (name === undefined || tools.has(name)) {
      errors.push({ path, cause: name === undefined ? "a tool needs a name" : `duplicate tool "${name}"` });
    } else {
      tools.set(name, toDraftTool(name, definition));
    }
  }
  if (tools.size === 0 && errors.length === 0) errors.push({ path: basePath, cause: "contains no function tools" });
  if (errors.length > 0) throw createProblemsError(document, errors);
  return { tools: [...tools.values()], notices: formatProblems(document, skipped) };
}
