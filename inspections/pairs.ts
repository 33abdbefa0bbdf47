import { countMatching } from "../engine/collections.ts";
import type { ProbeResult } from "../engine/evidence.ts";
import { computeSignTestPValue } from "../engine/statistics.ts";

const SIGNIFICANCE_LEVEL = 0.05;

export type Pair = readonly [first: ProbeResult, second: ProbeResult];

export const isPass = (probeResult: ProbeResult): boolean => probeResult.outcome === "pass";

/** Whether the probe failed and `failed_dimensions` includes all of `dimensions`. */
export function hasFailedDimensions(probeResult: ProbeResult, ...dimensions: string[]): boolean {
  return !isPass(probeResult) && dimensions.every((dimension) => probeResult.failed_dimensions?.includes(dimension));
}

export function filterByArm(probeResults: ProbeResult[], arm: string): ProbeResult[] {
  return probeResults.filter((probeResult) => probeResult.pair?.arm === arm);
}

export const getProbeIds = (probeResults: ProbeResult[]): string[] =>
  probeResults.map((probeResult) => probeResult.test_case_id);

/** The pairs that have a result in both `firstArm` and `secondArm`. */
export function pairArms(probeResults: ProbeResult[], firstArm: string, secondArm: string): Pair[] {
  const secondByPairId = Map.groupBy(filterByArm(probeResults, secondArm), (probeResult) => probeResult.pair?.id);
  return filterByArm(probeResults, firstArm).flatMap((first) =>
    (secondByPairId.get(first.pair?.id) ?? []).map((second): Pair => [first, second]),
  );
}

export interface PairedDrop {
  /** The one-sided sign test gives p <= 0.05, which requires at least 5 discordant pairs. */
  significant: boolean;
  /** The counts and the p-value, formatted for reports. */
  summary: string;
}

/** Tests whether the second arm ranks lower than the first. By default a pass outranks a fail. */
export function testPairedDrop(
  pairs: Pair[],
  getRank: (probeResult: ProbeResult) => number | boolean = isPass,
): PairedDrop {
  const changes = pairs.map(([first, second]) => Number(getRank(second)) - Number(getRank(first)));
  const lowerCount = countMatching(changes, (change) => change < 0);
  const higherCount = countMatching(changes, (change) => change > 0);
  const pValue = computeSignTestPValue(lowerCount, higherCount);
  const pValueText = pValue < 0.001 ? "p < 0.001" : `p = ${pValue.toFixed(3)}`;
  return {
    significant: pValue <= SIGNIFICANCE_LEVEL,
    summary: `lower in ${lowerCount} of ${pairs.length} pairs, higher in ${higherCount}; sign test ${pValueText}`,
  };
}
