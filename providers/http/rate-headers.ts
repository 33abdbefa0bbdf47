import type { RateHint } from "../types.ts";
import type { HttpResponse } from "./transport.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
/** Larger values are Unix timestamps, not durations. */
const MIN_UNIX_TIME_SECONDS = 1e9;

/** Reads seconds, a duration such as `6m0s`, or a date. */
function parseWaitMs(text: string | undefined): number | undefined {
  if (!text) return undefined;
  if (/^\d+(\.\d+)?$/.test(text))
    return Math.max(0, Number(text) * 1000 - (Number(text) > MIN_UNIX_TIME_SECONDS ? Date.now() : 0));
  if (/^(\d+(\.\d+)?(ms|s|m|h))+$/.test(text)) {
    const parts = [...text.matchAll(/([\d.]+)(ms|s|m|h)/g)];
    return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
  }
  const timestampMs = Date.parse(text);
  return Number.isNaN(timestampMs) ? undefined : Math.max(0, timestampMs - Date.now());
}

export function parseRetryAfterMs({ getHeader, text }: HttpResponse): number | undefined {
  // Gemini returns the retry delay in the body.
  const inBody = /"retryDelay":\s*"([\d.]+s)"/.exec(text)?.[1];
  const exact = Number.parseFloat(getHeader("retry-after-ms") ?? "");
  return exact >= 0 ? exact : parseWaitMs(getHeader("retry-after") ?? inBody);
}

export function parseRateHeaders({ getHeader }: HttpResponse): RateHint | undefined {
  const readHeader = (resource: string, field: string): string | undefined =>
    getHeader(`x-ratelimit-${field}-${resource}`) ?? getHeader(`anthropic-ratelimit-${resource}-${field}`);
  const rpm = Number(readHeader("requests", "limit"));
  const tpm = Number(readHeader("tokens", "limit"));
  const exhaustedResources = ["requests", "tokens", "input-tokens", "output-tokens"].filter(
    (resource) => readHeader(resource, "remaining") === "0",
  );
  const exhaustedForMs = Math.max(
    0,
    ...exhaustedResources.map((resource) => parseWaitMs(readHeader(resource, "reset")) ?? 0),
  );
  const hint = { ...(rpm > 0 && { rpm }), ...(tpm > 0 && { tpm }), ...(exhaustedForMs > 0 && { exhaustedForMs }) };
  return Object.keys(hint).length > 0 ? hint : undefined;
}
