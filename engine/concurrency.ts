import type { EndpointConfig } from "./endpoint.ts";

const DEFAULT_CONCURRENCY = 8;
const SLOW_CALL_SECONDS = 10;

/** `limits.concurrency`, or a default that is high enough to reach `limits.rpm` at 10 s per call. */
export function getMaxConcurrency({ limits, provider }: EndpointConfig): number {
  if (limits?.concurrency) return limits.concurrency;
  if (provider === "mock") return 100;
  return Math.min(256, Math.max(DEFAULT_CONCURRENCY, Math.ceil(((limits?.rpm ?? 0) / 60) * SLOW_CALL_SECONDS)));
}
