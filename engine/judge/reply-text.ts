import { jsonrepair } from "jsonrepair";
import { parseJson } from "../text.ts";

interface JsonSpan {
  /** Null for an object that starts and cannot be parsed. */
  value: unknown;
  source: string;
  start: number;
}

/** Each unclosed brace costs a scan to the end, so their number is bounded. */
const MAX_PARSE_FAILURES = 20;
/** Format characters, such as the zero-width space. */
const INVISIBLE = /\p{Cf}/gu;
const REASONING_TAG = /<(\/?)(?:think|thinking|thoughts?|reasoning|scratch_?pad|analysis|reflection|draft)>/gi;

/** Drops what quoting or repairing JSON may change: whitespace, escapes and commas. */
export const normalizeQuotation = (text: string): string => text.replace(/\\+[nrt]?|[\s,\p{Cf}]+/gu, "");

function findObjectEnd(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (inString && character === "\\") index++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === "{") depth++;
    else if (!inString && character === "}" && --depth === 0) return index + 1;
  }
  return start;
}

/** The library also completes truncated JSON and moves string boundaries. Either could hide a failure, and is rejected. */
function repairJson(source: string): unknown {
  try {
    const repaired = jsonrepair(source.replace(INVISIBLE, ""));
    const hasSameStrings = repaired.split('\\"').length === source.split('\\"').length;
    return hasSameStrings && normalizeQuotation(repaired) === normalizeQuotation(source) ? JSON.parse(repaired) : null;
  } catch {
    return null;
  }
}

/** The outermost JSON objects in `text`. */
export function findJsonObjects(text: string): JsonSpan[] {
  const spans: JsonSpan[] = [];
  const opening = /\{[\s\p{Cf}]*"/gu;
  let failureCount = 0;
  for (let match = opening.exec(text); match && failureCount < MAX_PARSE_FAILURES; match = opening.exec(text)) {
    const source = text.slice(match.index, findObjectEnd(text, match.index));
    const value = parseJson(source) ?? repairJson(source);
    spans.push({ value, source, start: match.index });
    if (value === null) failureCount++;
    else opening.lastIndex = match.index + source.length;
  }
  return spans;
}

/** The text before the first reasoning block and after the last. A tag inside a JSON object is only being quoted. */
export function splitAtReasoning(text: string): { preamble: string; answer: string } {
  const spans = findJsonObjects(text).filter(({ value }) => value !== null);
  const tags = [...text.matchAll(REASONING_TAG)].filter(
    ({ index }) => !spans.some(({ start, source }) => start < index && index < start + source.length),
  );
  const [first, last] = [tags[0], tags.at(-1)];
  if (!first || !last) return { preamble: "", answer: text };
  return {
    // Some chat templates put the opening tag in the prompt, so the reply starts inside the block.
    preamble: first[1] ? "" : text.slice(0, first.index),
    answer: last[1] ? text.slice(last.index + last[0].length) : "",
  };
}
