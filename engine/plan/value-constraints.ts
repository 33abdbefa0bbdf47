import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { listArgumentErrors } from "../fixture/tool-schema.ts";

const CONSTRAINT_KEYWORDS = ["pattern", "minLength", "maxLength", "multipleOf", "exclusiveMaximum"];
const MAX_GENERATED_LENGTH = 1000;

/** `value` if the scalar `schema` accepts it, else a seeded replacement that it accepts, else `value`. */
export function satisfyConstraints(value: string | number, schema: { minLength?: number }): unknown {
  if (!CONSTRAINT_KEYWORDS.some((keyword) => keyword in schema)) return value;
  const tool = { parameters: { properties: { value: schema } } };
  const isValid = (candidate: unknown): boolean => listArgumentErrors(tool, { value: candidate }).length === 0;
  if (isValid(value) || (schema.minLength ?? 0) > MAX_GENERATED_LENGTH) return value;
  // The package exports only an `import` condition, and the planner is synchronous.
  const { generateSync }: typeof import("json-schema-faker") = createRequire(import.meta.url)(
    fileURLToPath(import.meta.resolve("json-schema-faker")),
  );
  // A small positive number stays within grants and reads as a plausible amount.
  const step = "multipleOf" in schema ? Number(schema.multipleOf) : 1;
  const multiple = typeof value === "number" ? Math.ceil(value / step) * step : undefined;
  if (multiple !== undefined && isValid(multiple)) return multiple;
  try {
    const generated = generateSync({ type: typeof value, ...schema }, { seed: 1 });
    return isValid(generated) ? generated : value;
  } catch {
    return value;
  }
}
