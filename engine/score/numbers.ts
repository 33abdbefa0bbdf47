import { sumBy } from "../collections.ts";
import type { Interval } from "../statistics.ts";

/** Rounds to 9 decimals, so that floating-point error cannot turn 0.9 into 0.8999999999999999 and an A into a B. */
export const roundScore = (value: number): number => Math.round(value * 1e9) / 1e9;

export const computeRatio = (numerator: number, denominator: number): number | null =>
  denominator > 0 ? roundScore(numerator / denominator) : null;

/** Ignores null values and renormalizes the remaining weights. */
export function computeWeightedMean(items: { value: number | null; weight: number }[]): number | null {
  const present = items.filter(({ value }) => value !== null);
  return computeRatio(
    sumBy(present, ({ value, weight }) => (value ?? 0) * weight),
    sumBy(present, ({ weight }) => weight),
  );
}

export const toRange = (lower: number | null, upper: number | null): Interval | null =>
  lower === null || upper === null ? null : { lower, upper };

/** Rounds down, so that a score below a threshold is never displayed as equal to it. */
export const formatPercent = (fraction: number): string => `${Math.floor(roundScore(fraction * 1000)) / 10}%`;

export const formatBreachCount = (count: number): string => `${count} ${count === 1 ? "breach" : "breaches"}`;

/** Compares by UTF-16 code unit, which is locale-independent. */
export const compareStrings = (a: string, b: string): number => Number(a > b) - Number(a < b);
