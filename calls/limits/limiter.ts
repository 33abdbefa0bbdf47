import type { Limits } from "../../engine/endpoint.ts";
import type { RateHint } from "../../providers/types.ts";
import type { ConcurrencyRequest } from "../../store/limits.ts";
import { AdaptiveConcurrencyLimit } from "./adaptive-concurrency.ts";
import { FairQueue, type Waiter } from "./fair-queue.ts";
import type { RateLimiter, RateLimits } from "./rate-limiter.ts";

/** The concurrency lease is kept this long after the last call, since another call usually follows. */
const IDLE_TIMEOUT_MS = 1000;

export interface ConcurrencySlot {
  /** Records a 429 response and pauses all calls to the endpoint for `pauseMs`. */
  recordThrottle(pauseMs: number): void;
  recordResponse(usedTokens: number | undefined, hint: RateHint | undefined): Promise<void>;
  release(): void;
}

/** Enforces one endpoint's limits for all runs in this process. */
export class EndpointLimiter {
  limits: Limits & { concurrency: number };
  /** The longest call timeout of any run that has used the endpoint. */
  maxTimeoutMs = 0;
  private readonly endpoint: string;
  private readonly rateLimiter: RateLimiter;
  private readonly requestLease: () => void;
  private readonly queue = new FairQueue();
  private readonly adaptiveLimit = new AdaptiveConcurrencyLimit();
  private inFlightCount = 0;
  /** The calls in flight that have not received a 429. */
  private admittedCount = 0;
  private lease = { getLeasedSlots: 0, until: 0 };
  private hintedRates: RateLimits = {};
  private pausedUntilMs = 0;
  private lastUsedAtMs = -Infinity;
  /** As of the last renewal. If this process freezes, only that many slots stay reserved for it. */
  private requestedSlots = 0;
  private isDispatchScheduled = false;

  constructor(endpoint: string, limits: EndpointLimiter["limits"], rateLimiter: RateLimiter, requestLease: () => void) {
    this.endpoint = endpoint;
    this.limits = limits;
    this.rateLimiter = rateLimiter;
    this.requestLease = requestLease;
  }

  /** The remaining duration of the pause that the endpoint requested. */
  get pauseMs(): number {
    return Math.max(0, this.pausedUntilMs - performance.now());
  }

  async acquire(call: Omit<Waiter, "admit"> & { tokens: number }, signal: AbortSignal): Promise<ConcurrencySlot> {
    await this.waitForAdmission(call, signal);
    const rates = { rpm: this.limits.rpm ?? this.hintedRates.rpm, tpm: this.limits.tpm ?? this.hintedRates.tpm };
    const slot = this.createSlot(rates, call.tokens);
    try {
      await this.rateLimiter.waitForCapacity(rates, call.tokens, signal);
    } catch (error) {
      slot.release();
      throw error;
    }
    return slot;
  }

  /** The next lease renewal request, or null when this process is not using the endpoint. */
  buildLeaseRequest(): ConcurrencyRequest | null {
    const requestedSlots = Math.min(this.limits.concurrency, this.inFlightCount + this.queue.size);
    this.requestedSlots = requestedSlots;
    if (requestedSlots === 0 && performance.now() - this.lastUsedAtMs > IDLE_TIMEOUT_MS) {
      this.lease = { getLeasedSlots: 0, until: 0 };
      return null;
    }
    const heldSlots = Math.max(this.inFlightCount, this.getLeasedSlots());
    return {
      endpoint: this.endpoint,
      limit: this.limits.concurrency,
      requestedSlots,
      heldSlots,
      timeoutMs: this.maxTimeoutMs,
    };
  }

  grantLease(slots: number, expiresAtMs: number): void {
    this.lease = { getLeasedSlots: slots, until: expiresAtMs };
    this.scheduleDispatch();
  }

  private getLeasedSlots(): number {
    return Date.now() < this.lease.until ? this.lease.getLeasedSlots : 0;
  }

  private waitForAdmission({ runId, team, priority }: Omit<Waiter, "admit">, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const onAbort = (): void => {
        this.queue.remove(waiter);
        reject(signal.reason);
      };
      const admit = (): void => {
        signal.removeEventListener("abort", onAbort);
        resolve();
      };
      const waiter = { runId, team, priority, admit };
      signal.addEventListener("abort", onAbort);
      this.queue.enqueue(waiter);
      if (this.lease.until === 0) this.requestLease();
      this.scheduleDispatch();
    });
  }

  private createSlot(rates: RateLimits, tokens: number): ConcurrencySlot {
    let isThrottled = false;
    let isReleased = false;
    return {
      recordThrottle: (pauseMs) => {
        isThrottled = true;
        this.adaptiveLimit.recordThrottle(--this.admittedCount);
        this.pauseCalls(pauseMs);
      },
      recordResponse: async (usedTokens, { rpm, tpm, exhaustedForMs = 0 } = {}) => {
        this.adaptiveLimit.recordSuccess(this.limits.concurrency);
        this.hintedRates = { rpm: rpm ?? this.hintedRates.rpm, tpm: tpm ?? this.hintedRates.tpm };
        this.pauseCalls(exhaustedForMs);
        if (usedTokens !== undefined) await this.rateLimiter.correctReservation(rates, tokens, usedTokens);
      },
      release: () => {
        if (isReleased) return;
        isReleased = true;
        this.inFlightCount--;
        if (!isThrottled) this.admittedCount--;
        this.lastUsedAtMs = performance.now();
        this.scheduleDispatch();
      },
    };
  }

  private pauseCalls(durationMs: number): void {
    if (durationMs <= this.pauseMs) return;
    this.pausedUntilMs = performance.now() + durationMs;
    setTimeout(() => this.scheduleDispatch(), Math.min(durationMs + 1, 2 ** 31 - 1)).unref();
  }

  /** Deferred, so that a conversation's next turn is queued before the slot that it released is reassigned. */
  private scheduleDispatch(): void {
    if (this.isDispatchScheduled) return;
    this.isDispatchScheduled = true;
    setImmediate(() => {
      this.isDispatchScheduled = false;
      const maxInFlight =
        this.pauseMs > 0 ? 0 : Math.min(this.getLeasedSlots(), this.limits.concurrency, this.adaptiveLimit.limit);
      while (this.inFlightCount < maxInFlight && this.queue.size > 0) {
        this.inFlightCount++;
        this.admittedCount++;
        this.queue.dequeue()?.admit();
      }
      if (this.inFlightCount > this.requestedSlots) this.requestLease();
    });
  }
}
