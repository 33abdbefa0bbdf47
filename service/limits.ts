import { createHttpError } from "./http-error.ts";

/** Fits the largest allowed fixture, encoded as a JSON string. */
export const MAX_BODY_BYTES = 6 * 2 ** 20;
export const MAX_STREAMS = 32;
const MINUTE_MS = 60_000;

export type TokenRateLimiter = (tokenId: string) => void;

/** A per-token rate limit (GCRA) that allows a burst of `maxPerMinute` and refills evenly. */
export function createTokenRateLimiter(maxPerMinute: number, resourceName: string): TokenRateLimiter {
  const refillTimesMs = new Map<string, number>();
  return (tokenId) => {
    const now = performance.now();
    const backlogMs = Math.max((refillTimesMs.get(tokenId) ?? 0) - now, 0) + MINUTE_MS / maxPerMinute;
    const waitMs = Math.round(backlogMs - MINUTE_MS);
    if (waitMs > 0) {
      const seconds = String(Math.ceil(waitMs / 1000));
      throw createHttpError(429, `A token gets ${maxPerMinute} ${resourceName} a minute. Try again in ${seconds} s.`, {
        "retry-after": seconds,
      });
    }
    refillTimesMs.set(tokenId, now + backlogMs);
  };
}

/** Limits each token to MAX_STREAMS open streams. A slot is released when `closed` settles. */
export function createStreamLimiter(): (tokenId: string, closed: Promise<unknown>) => void {
  const openCounts = new Map<string, number>();
  const adjustCount = (tokenId: string, delta: number): unknown =>
    openCounts.set(tokenId, (openCounts.get(tokenId) ?? 0) + delta);
  return (tokenId, closed) => {
    if (openCounts.get(tokenId) === MAX_STREAMS) {
      throw createHttpError(429, `A token gets ${MAX_STREAMS} open streams. Close one first.`, { "retry-after": "1" });
    }
    adjustCount(tokenId, 1);
    void closed.then(() => adjustCount(tokenId, -1));
  };
}
