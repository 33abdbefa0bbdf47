import type { RE2JS } from "re2js";
import { type CostMeter, requireMaxLength, UnknownValueError } from "../limits.ts";
import { createLazyGetter, loadPackage } from "../load-package.ts";

const loadEngine = createLazyGetter(() => loadPackage<typeof import("re2js")>("re2js").RE2JS);

const MAX_PATTERN_LENGTH = 4096;
const MAX_CACHED_PATTERNS = 256;
const compiledPatterns = new Map<string, RE2JS>();

export function compileRegex(pattern: string): RE2JS {
  const cached = compiledPatterns.get(pattern);
  if (cached) return cached;
  requireMaxLength("a pattern", pattern, MAX_PATTERN_LENGTH);
  const engine = loadEngine();
  if (compiledPatterns.size >= MAX_CACHED_PATTERNS) compiledPatterns.clear();
  try {
    return compiledPatterns.getOrInsert(pattern, engine.compile(pattern));
  } catch {
    throw new UnknownValueError("the pattern is not valid RE2 syntax");
  }
}

/** Whether `pattern` matches part of `text`. RE2 takes at most the text's length times the program's size. */
export function matchesRegex(text: string, pattern: string, meter: CostMeter): boolean {
  const regex = compileRegex(pattern);
  meter.charge(regex.programSize() * (1 + text.length / 8));
  return regex.test(text);
}
