import type { Summary } from "../engine/scorecard.ts";
import { formatCount } from "../engine/text.ts";

/** Empty for a single judge. */
export function describeAlpha({ alpha }: Summary["panel"]): string {
  if (!alpha) return "";
  const { value, probes, probes_with_skipped_judges: skippedCount } = alpha;
  if (value === null)
    return `Krippendorff's alpha is undefined, because ${probes === 0 ? "no probe had two votes" : "all votes were the same"}.`;
  const statement = `Krippendorff's alpha is ${value.toFixed(2)} over ${formatCount(probes, "probe")}.`;
  return skippedCount === 0
    ? statement
    : `${statement} It is biased, because later judges were skipped on ${formatCount(skippedCount, "probe")} that the first had decided. Run with --panel all for an unbiased value.`;
}
