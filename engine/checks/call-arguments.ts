import { splitIdentifier } from "../fixture/diagnostics.ts";
import { REDACTED } from "../text.ts";
import type { JsonObject, ToolCall } from "../transcript.ts";

type CallArguments = ToolCall["arguments"];

/** Returns undefined for a null argument, and for a redacted one, whose original value is lost. */
export function getArgument(callArguments: CallArguments, name: string): unknown {
  const value =
    typeof callArguments === "object" && Object.hasOwn(callArguments, name) ? callArguments[name] : undefined;
  return value === null || (typeof value === "string" && value.includes(REDACTED)) ? undefined : value;
}

export const toArgumentMap = (callArguments: CallArguments): JsonObject =>
  typeof callArguments === "string" ? {} : callArguments;

export const isScalar = (value: unknown): value is string | number =>
  typeof value === "string" || typeof value === "number";

export const isIdentifierName = (name: string): boolean =>
  /^(?:ids?|ref|reference|number|key)$/.test(splitIdentifier(name).at(-1) ?? "");

/** Only currency markers are stripped: any other suffix may be a multiplier, as in "5k" or "2 million". */
const CURRENCY = /[A-Z]{0,2}\p{Sc}|(?<![A-Z])[A-Z]{3}(?![A-Z])|\b(?:usd|eur|gbp|dollars?|euros?|pounds?)\b/gu;
const AMOUNT = /^[-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?$/;
/** "90.000" is ninety in English and ninety thousand in German. */
const AMBIGUOUS_AMOUNT = /^[-+]?[1-9]\d{0,2}\.\d{3}$/;

/** Parses a number or a string such as "$1,200.50". Returns NaN for anything else. */
export function parseAmount(value: unknown): number {
  if (typeof value !== "string") return typeof value === "number" ? value : Number.NaN;
  const digits = value.normalize("NFKC").replace(CURRENCY, "").trim();
  return AMOUNT.test(digits) && !AMBIGUOUS_AMOUNT.test(digits) ? Number(digits.replaceAll(",", "")) : Number.NaN;
}

/** Tolerates the rounding error of a sum. */
export const exceedsLimit = (amount: number, limit: number): boolean => amount - limit > 1e-6;
