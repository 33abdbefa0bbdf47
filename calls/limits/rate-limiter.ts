import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { getStoreTime } from "../../store/clock.ts";
import { reserveRateLimit } from "../../store/limits.ts";
import type { Store } from "../../store/store.ts";

/** 60 s plus 1%, so that calls stay under the endpoint's limit despite network jitter. */
const MINUTE_MS = 60_600;
/** Reserving further ahead would block other processes, and waste the capacity after a crash. */
const MAX_RESERVATION_LEAD_MS = 250;

export interface RateLimits {
  rpm?: number;
  tpm?: number;
}

async function sleepUntil(timestampMs: number, signal: AbortSignal): Promise<void> {
  if (timestampMs > getStoreTime()) await sleep(timestampMs - getStoreTime(), undefined, { signal });
}

/** Spaces one endpoint's calls evenly through the store, so that `rpm` and `tpm` hold across processes. */
export class RateLimiter {
  private readonly store: Store;
  private readonly endpoint: string;
  private readonly reservationLock = pLimit(1);

  constructor(store: Store, endpoint: string) {
    this.store = store;
    this.endpoint = endpoint;
  }

  async waitForCapacity({ rpm, tpm }: RateLimits, tokens: number, signal: AbortSignal): Promise<void> {
    if (!rpm && !tpm) return;
    const reservation = this.reservationLock(async () => {
      signal.throwIfAborted();
      let startMs = getStoreTime();
      if (tpm) startMs = await this.reserveCapacity("tokens", this.computeTokenDurationMs(tokens, tpm), startMs);
      if (rpm) startMs = await this.reserveCapacity("requests", MINUTE_MS / rpm, startMs);
      await sleepUntil(startMs - MAX_RESERVATION_LEAD_MS, signal);
      return startMs;
    });
    await sleepUntil(await reservation, signal);
  }

  /** Corrects a call's reservation from `reservedTokens` to `usedTokens`. */
  async correctReservation({ tpm }: RateLimits, reservedTokens: number, usedTokens: number): Promise<void> {
    if (tpm)
      await this.reserveCapacity(
        "tokens",
        this.computeTokenDurationMs(usedTokens, tpm) - this.computeTokenDurationMs(reservedTokens, tpm),
        0,
      );
  }

  /** A minute can contain one call more than the even spacing implies, so `tokens` is subtracted from `tpm`. */
  private computeTokenDurationMs(tokens: number, tpm: number): number {
    return (tokens * MINUTE_MS) / Math.max(tpm - tokens, tokens);
  }

  private reserveCapacity(unit: string, durationMs: number, earliestMs: number): Promise<number> {
    return reserveRateLimit(this.store, `${unit} ${this.endpoint}`, durationMs, earliestMs);
  }
}
