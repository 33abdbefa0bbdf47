import { isMap } from "../document/document.ts";
import type { JsonObject } from "../transcript.ts";

export type Scalar = string | number;
export type ScalarArgument = [name: string, value: Scalar];

const MAX_ARGUMENT_DEPTH = 4;

export const isScalar = (value: unknown): value is Scalar =>
  typeof value === "number" || (typeof value === "string" && value.trim() !== "");

/** The text and number values in `callArguments`, including nested ones. A list's items have the list's name. */
export function listScalarArguments(callArguments: JsonObject, depth = 0): ScalarArgument[] {
  return Object.entries(callArguments).flatMap(([name, value]) =>
    [value].flat().flatMap((item): ScalarArgument[] => {
      if (isScalar(item)) return [[name, item]];
      return isMap(item) && depth < MAX_ARGUMENT_DEPTH ? listScalarArguments(item, depth + 1) : [];
    }),
  );
}
