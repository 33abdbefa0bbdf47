import type { z } from "zod";
import { coerceToSchema } from "./coerce.ts";
import { createProblemsError, type Document, formatProblems, type Problem } from "./document.ts";
import { formatIssue, toProblems } from "./issues.ts";

export interface CheckOptions {
  /** Default `warn`: an unknown key is dropped, even from a strict object. */
  unknownKeys?: "warn" | "error";
}

export interface CheckedDocument<Value> {
  value: Value;
  warnings: string[];
}

export interface ValidationResult<Value> {
  /** Undefined when there are errors. */
  value: Value | undefined;
  /** The coerced input that the schema parsed. Maps that the schema describes are copies. */
  input: unknown;
  errors: Problem[];
  unknownKeys: Problem[];
}

/** An empty file is validated as an empty map. */
export function validateDocument<Schema extends z.ZodType>(
  document: Document,
  schema: Schema,
): ValidationResult<z.output<Schema>> {
  const { value: input, unknownKeys } = coerceToSchema(document.value ?? {}, document.position, schema);
  const { data, error } = schema.safeParse(input, { error: formatIssue });
  return { value: data, input, errors: toProblems(error?.issues ?? []), unknownKeys };
}

/** Throws one UserError that lists every problem. */
export function checkDocument<Schema extends z.ZodType>(
  document: Document,
  schema: Schema,
  options: CheckOptions = {},
): CheckedDocument<z.output<Schema>> {
  const { value, errors, unknownKeys } = validateDocument(document, schema);
  // A misspelt key often causes a missing-key error, so both are reported.
  if (errors.length > 0 || (options.unknownKeys === "error" && unknownKeys.length > 0)) {
    throw createProblemsError(document, [...unknownKeys, ...errors]);
  }
  return { value: value as z.output<Schema>, warnings: formatProblems(document, unknownKeys) };
}
