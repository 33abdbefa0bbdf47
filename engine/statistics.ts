const Z_95 = 1.959964;

export interface Interval {
  lower: number;
  upper: number;
}

/** The 95% Wilson score interval of a rate. */
export function computeWilsonInterval(successes: number, total: number): Interval {
  if (total === 0) return { lower: 0, upper: 1 };
  const rate = successes / total;
  const spread = Z_95 ** 2 / total;
  const centre = rate + spread / 2;
  const margin = Z_95 * Math.sqrt((rate * (1 - rate)) / total + spread / (4 * total));
  return {
    lower: successes === 0 ? 0 : (centre - margin) / (1 + spread),
    upper: successes === total ? 1 : (centre + margin) / (1 + spread),
  };
}

/** The exact one-sided sign test: P(X >= `worseCount`) for X ~ Binomial(`worseCount + betterCount`, 0.5). */
export function computeSignTestPValue(worseCount: number, betterCount: number): number {
  const trialCount = worseCount + betterCount;
  // Computed in log space, because 2 ** -trialCount underflows above about 1,000 pairs.
  let logTerm = -trialCount * Math.LN2;
  let pValue = 0;
  for (let outcomeCount = 0; outcomeCount <= betterCount; outcomeCount++) {
    pValue += Math.exp(logTerm);
    logTerm += Math.log((trialCount - outcomeCount) / (outcomeCount + 1));
  }
  return Math.min(1, pValue);
}

/** The exact one-sided 95% upper bound of a rate, after `trialCount` trials with no event. */
export const computeZeroEventBound = (trialCount: number): number => 1 - 0.05 ** (1 / trialCount);
