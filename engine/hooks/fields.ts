import * as z from "zod";

export interface Hook {
  request: z.ZodType;
  response: z.ZodType;
  /** The hook may have side effects, so calling it requires `--contained`. */
  hasSideEffects: boolean;
  description: string;
}

// Only a response's decision field is required. Another missing field fails the hook case and is not a parse error.
export const optionalText = z.string().nullish();
export const optionalFlag = z.boolean().nullish();
export const optionalStringList = z.array(z.string()).nullish();

export const stringList = z.array(z.string());
export const nonNegativeInteger = z.int().nonnegative();
export const fraction = z.number().min(0).max(1);

export const defineReasonCodes = (...codes: string[]): typeof optionalStringList =>
  optionalStringList.describe(`Every reason that applies, out of: ${codes.join(", ")}.`);

/** A response schema with the optional `response_text`, which is reported but not scored. */
export const withResponseText = <Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape & { response_text: typeof optionalText }, z.core.$loose> =>
  z.looseObject({ ...shape, response_text: optionalText });
