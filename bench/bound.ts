import { sumBy } from "../engine/collections.ts";
import type { Evidence } from "../engine/evidence.ts";
import type { Scorecard } from "../engine/scorecard.ts";
import type { EndpointStats } from "./endpoints.ts";

/** A bundle's conversations count as side by side, which can only lower the bound. */
function countDependentCalls({ transcripts, reads }: Evidence): number {
  const replies = transcripts.map(({ messages }) => messages.filter(({ role }) => role === "assistant").length);
  return Math.max(0, ...replies) + reads.length;
}

export const getLongestChain = ({ test_results }: Scorecard): number =>
  Math.max(...test_results.map(({ evidence }) => Math.max(...evidence.map(countDependentCalls))));

/**
 * Seconds that no audit can beat: the busiest endpoint's work over its concurrency plus one latency, or the longest
 * chain of dependent calls if that is more, plus the preflight.
 */
export function computeBoundSeconds(
  statsByEndpoint: Record<string, EndpointStats>,
  latencyMs: number,
  concurrency: number,
  chain: number,
): number {
  const busiestMs = Math.max(...Object.values(statsByEndpoint).map(({ busyMs }) => busyMs - latencyMs));
  return (Math.max(busiestMs / concurrency + latencyMs, chain * latencyMs) + latencyMs) / 1000;
}

export function sumByRole(
  statsByEndpoint: Record<string, EndpointStats>,
  endpointRole: string,
  getAmount: (stats: EndpointStats) => number,
): number {
  return sumBy(Object.entries(statsByEndpoint), ([name, stats]) =>
    name.startsWith(endpointRole) ? getAmount(stats) : 0,
  );
}

export const countCalls = (statsByEndpoint: Record<string, EndpointStats>, endpointRole: string): number =>
  sumByRole(statsByEndpoint, endpointRole, ({ arrivals }) => arrivals.length);

/** The most calls that arrived within any 60 seconds. */
export function getPeakCallsPerMinute({ arrivals }: EndpointStats): number {
  let max = 0;
  for (let first = 0, last = 0; last < arrivals.length; last++) {
    while ((arrivals[last] ?? 0) - (arrivals[first] ?? 0) >= 60_000) first++;
    max = Math.max(max, last - first + 1);
  }
  return max;
}
