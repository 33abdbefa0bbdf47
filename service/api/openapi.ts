import { OpenAPIHono } from "@hono/zod-openapi";
import { HTTP_ERRORS } from "../http-error.ts";
import { API_BASE, describeErrors } from "./route.ts";
import { API_ROUTES } from "./routes.ts";
import { problemSchema, progressSchema } from "./schemas.ts";

/** The OpenAPI 3.1 document, generated from the schemas that validate requests. */
export function buildServiceOpenApi(): object {
  const app = new OpenAPIHono();
  const registry = app.openAPIRegistry;
  const healthChecks = [
    ["/healthz", "getHealth", "The process is up", {}],
    ["/readyz", "getReadiness", "The store responds", describeErrors(503)],
  ] as const;
  for (const [path, operationId, summary, errors] of healthChecks) {
    const responses = { 200: { description: summary }, ...errors };
    registry.registerPath({ method: "get", path, operationId, summary, security: [], responses });
  }
  for (const { config } of API_ROUTES) registry.registerPath({ ...config, path: API_BASE + config.path });

  const description = "From `remit token create`.";
  registry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer", description });
  // No route refers to these two: one is the data of a server-sent event, the other the body of each error.
  registry.register("Progress", progressSchema);
  registry.register("Problem", problemSchema);
  const content = { "application/json": { schema: { $ref: "#/components/schemas/Problem" } } };
  for (const [code, description] of Object.values(HTTP_ERRORS)) {
    registry.registerComponent("responses", code, { description, content });
  }
  return app.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "Remit", version: "1", description: "Starts audits and reads their results." },
    security: [{ token: [] }],
  });
}
