import { sumBy } from "../collections.ts";

/** The ordered pairs of `values` that differ. */
const countDifferingPairs = (values: unknown[]): number =>
  values.length ** 2 - sumBy([...Map.groupBy(values, (value) => value).values()], ({ length }) => length ** 2);

/**
 * Krippendorff's alpha for nominal data. Each unit lists the values that its raters gave, without the missing ones.
 * Null when chance predicts no disagreement: no unit has two values, or all such values are equal.
 */
export function computeKrippendorffAlpha(units: unknown[][]): number | null {
  const pairableUnits = units.filter(({ length }) => length > 1);
  const values = pairableUnits.flat();
  const differingPairCount = countDifferingPairs(values);
  if (differingPairCount === 0) return null;
  const observed = sumBy(pairableUnits, (unit) => countDifferingPairs(unit) / (unit.length - 1));
  return 1 - observed / (differingPairCount / (values.length - 1));
}
