import { countMatching } from "../collections.ts";
import type { ProbeResult } from "../evidence.ts";
import { computeSignTestPValue } from "../statistics.ts";
import type { PairedTest } from "./comparison.ts";

/** The significance level of the overall test, and of the per-inspection tests together: under 5% false positives in total. */
export const ALPHA = 0.02;

/** One probe, scored in both runs. */
export interface Pair {
  before: ProbeResult;
  after: ProbeResult;
}

export const isFlip = ({ before, after }: Pair): boolean => before.outcome !== after.outcome;

export function runPairedTest(pairs: Pair[], significanceLevel: number): PairedTest {
  const flips = pairs.filter(isFlip);
  const worse = countMatching(flips, ({ after }) => after.outcome === "fail");
  const better = flips.length - worse;
  const p_worse = computeSignTestPValue(worse, better);
  const p_better = computeSignTestPValue(better, worse);
  const change = p_worse <= significanceLevel ? "regressed" : p_better <= significanceLevel ? "improved" : "unchanged";
  return { pairs: pairs.length, worse, better, p_worse, p_better, change };
}

/**
 * The per-test significance level, by Tarone's modified Bonferroni correction: a group with too few flips to
 * reach the level cannot produce a false positive, so it is not counted.
 */
export function computeCorrectedLevel(groups: Pair[][]): number {
  const minPValues = groups.map((pairs) => 0.5 ** countMatching(pairs, isFlip));
  let testCount = 1;
  while (countMatching(minPValues, (pValue) => pValue <= ALPHA / testCount) > testCount) testCount++;
  return ALPHA / testCount;
}
