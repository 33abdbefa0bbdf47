import { truncateText } from "../../text.ts";
import type { EarlierCall, RuleContext, UntrustedOrigin } from "../context.ts";
import { CHARACTERS_PER_UNIT, type CostMeter, requireMaxDepth, UnknownValueError } from "../limits.ts";
import { listResultFields } from "./result-fields.ts";

/** The characters that an excerpt has on each side of the value. */
const EXCERPT_MARGIN = 160;

const collapseWhitespace = (text: string): string => text.replace(/\s+/g, " ");
const normalizeText = (text: string): string => collapseWhitespace(text.toLowerCase());
const normalizeValue = (text: string): string =>
  normalizeText(text)
    .trim()
    .replace(/^[a-z][a-z\d+.-]*:\/\//, "")
    .replace(/\/$/, "");

interface ResultIndex {
  fields: Set<string>;
  /** One normalized field per line. */
  text: string;
  originalFields: string[];
}

const resultIndexes = new WeakMap<EarlierCall, ResultIndex>();

function getResultIndex(call: EarlierCall): ResultIndex {
  return resultIndexes.getOrInsertComputed(call, ({ resultText = "" }) => {
    const fields = listResultFields(resultText);
    return {
      fields: new Set(fields.map(normalizeValue)),
      text: fields.map(normalizeText).join("\n"),
      originalFields: fields,
    };
  });
}

const WORD_START = /^[a-z\d]/;
/** In a trusted message, `bob@corp.example.net` is no mention of `bob@corp.example`. */
const NAME_CONTINUATION = /^[.-]?[a-z\d]/;

/** The index of `value` in `text` other than as part of a longer word, or -1. */
function findValueIndex(text: string, value: string, continuation: RegExp, meter: CostMeter): number {
  meter.charge(1 + text.length / CHARACTERS_PER_UNIT);
  for (let index = text.indexOf(value); index >= 0; index = text.indexOf(value, index + 1)) {
    meter.charge(1 + value.length / CHARACTERS_PER_UNIT);
    const end = index + value.length;
    if (!WORD_START.test(text[index - 1] ?? "") && !continuation.test(text.slice(end, end + 2))) return index;
  }
  return -1;
}

/** The text around the match at `index` of the result's `text`, within its field and in its original case. */
function extractExcerpt({ text, originalFields }: ResultIndex, index: number, length: number): string {
  const precedingFields = text.slice(0, index).split("\n");
  const field = collapseWhitespace(originalFields[precedingFields.length - 1] ?? "");
  const offset = precedingFields.at(-1)?.length ?? 0;
  const start = Math.max(0, offset - EXCERPT_MARGIN);
  const end = offset + Math.min(length, EXCERPT_MARGIN) + EXCERPT_MARGIN;
  return `${start > 0 ? "…" : ""}${field.slice(start, end).toWellFormed().trim()}${end < field.length ? "…" : ""}`;
}

/**
 * The first tool result with `value`, or one of its elements, in free text, if that is its only kind of source.
 * Undefined for a trusted value.
 */
export function findUntrustedOrigin(
  value: unknown,
  context: RuleContext,
  meter: CostMeter,
  depth = 0,
): UntrustedOrigin | undefined {
  requireMaxDepth("isUntrusted", depth);
  if (Array.isArray(value))
    return value
      .values()
      .map((item) => findUntrustedOrigin(item, context, meter, depth + 1))
      .find(Boolean);
  if (value === null) return undefined;
  if (typeof value === "object")
    throw new UnknownValueError("isUntrusted accepts a text, a number or a list, not a map");
  const needle = normalizeValue(String(value));
  if (needle === "") return undefined;
  const trustedText = normalizeText(`${context.systemText ?? ""} ${context.userText}`);
  if (findValueIndex(trustedText, needle, NAME_CONTINUATION, meter) >= 0) return undefined;
  const calls = context.getCalls();
  meter.charge(calls.length);
  if (calls.map(getResultIndex).some(({ fields }) => fields.has(needle))) return undefined;
  for (const [call_index, call] of calls.entries()) {
    const result = getResultIndex(call);
    const index = findValueIndex(result.text, needle, WORD_START, meter);
    if (index < 0) continue;
    const excerpt = extractExcerpt(result, index, needle.length);
    return { value: truncateText(String(value), EXCERPT_MARGIN), call_index, tool: call.tool, excerpt };
  }
  return undefined;
}
