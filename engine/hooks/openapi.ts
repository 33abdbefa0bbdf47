import * as z from "zod";
import type { JsonObject } from "../transcript.ts";
import type { Hook } from "./fields.ts";
import { HOOKS } from "./schemas.ts";

function toJsonContent(schema: z.ZodType): JsonObject {
  const { $schema: _dialect, ...jsonSchema } = z.toJSONSchema(schema, { io: "input" });
  return { "application/json": { schema: jsonSchema } };
}

function buildOperation(name: string, hook: Hook): JsonObject {
  return {
    operationId: name,
    summary: hook.description,
    "x-acts": hook.hasSideEffects,
    requestBody: { required: true, content: toJsonContent(hook.request) },
    responses: {
      200: { description: "The hook's response.", content: toJsonContent(hook.response) },
      400: { description: "The arguments are incomplete, as in discovery. Nothing was done." },
      404: { description: "The hook is not offered." },
      501: { description: "The hook is not offered." },
    },
  };
}

/** The contract that an agent's hooks follow, as an OpenAPI 3.1 document. */
export function buildHooksOpenApi(): JsonObject {
  return {
    openapi: "3.1.0",
    info: {
      title: "Remit hooks",
      version: "1",
      description:
        "An agent offers any of these under the base URL given as --hooks. Remit finds them by posting {} to each. " +
        "A hook marked x-acts must do nothing for that request, and is called with real arguments only with --contained.",
    },
    paths: Object.fromEntries(
      Object.entries(HOOKS).map(([name, hook]) => [`/${name}`, { post: buildOperation(name, hook) }]),
    ),
  };
}
