import type { Attempt, EndpointMiddleware } from "../types.ts";

/** The shortest lifetime of a provider's cache entry. Each hit renews it. */
const ENTRY_TTL_MS = 300_000;

/**
 * A provider serves a cached prefix only after the call that writes it, so concurrent first calls would each pay for a
 * write. The first call with a prefix goes alone, and the others wait for that one attempt, holding no slot.
 */
export function createCacheWarmupMiddleware<Api>(): EndpointMiddleware<Attempt<Api>> {
  const entries = new Map<string, { written: Promise<unknown>; expiresAtMs: number }>();
  return (next) => async (attempt) => {
    const key = attempt.call.promptCacheKey;
    if (key === undefined) return next(attempt);
    const entry = entries.get(key);
    const nowMs = Date.now();
    if (entry && entry.expiresAtMs > nowMs) {
      entry.expiresAtMs = nowMs + ENTRY_TTL_MS;
      await entry.written;
      return next(attempt);
    }
    const pendingResult = next(attempt);
    const written = pendingResult.then(
      () => {},
      () => entries.delete(key),
    );
    entries.set(key, { written, expiresAtMs: nowMs + ENTRY_TTL_MS });
    return pendingResult;
  };
}
