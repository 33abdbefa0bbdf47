import { computeDigest } from "../digest.ts";
import type { JudgeRequest } from "../judge/prompt.ts";
import type { Assumptions, EstimateScenario, Load } from "./scenarios.ts";

/**
 * Returns a function that gives the cached tokens of one judge's requests, in their order. Each prefix is written once;
 * in the `most` scenario, by every call. `omittedTokens` belong to every prefix but are not in the requests.
 */
export function createCacheEstimator(
  scenario: EstimateScenario,
  { bytes_to_a_token }: Assumptions,
  omittedTokens: number,
): (request: JudgeRequest, requestCount: number) => Pick<Load, "cacheRead" | "cacheWrite"> {
  const writtenDigests = new Set<string>();
  return ({ system, schema, cachePrefixLengths = [] }, requestCount) => {
    let [storedTokens, prefixTokens] = [0, 0];
    for (const length of cachePrefixLengths) {
      const prefix = JSON.stringify(schema) + system.slice(0, length);
      const digest = computeDigest(prefix);
      prefixTokens = Buffer.byteLength(prefix) / bytes_to_a_token + omittedTokens;
      if (writtenDigests.has(digest)) storedTokens = prefixTokens;
      writtenDigests.add(digest);
    }
    if (scenario === "most") return { cacheWrite: requestCount * prefixTokens };
    return { cacheRead: storedTokens + (requestCount - 1) * prefixTokens, cacheWrite: prefixTokens - storedTokens };
  };
}
