const MAX_STABLE_ROUNDS = 16;

/** Estimates an endpoint's concurrency limit from its 429 responses. */
export class AdaptiveConcurrencyLimit {
  limit = Infinity;
  private successCount = 0;
  private increment = 1;
  /** Rounds of `limit` successes that are required before the limit is raised. */
  private requiredStableRounds = 2;
  private isIncreaseUnconfirmed = false;

  /** `admittedCount`: the calls in flight besides the throttled one. */
  recordThrottle(admittedCount: number): void {
    // A raised limit was just throttled, so back off before the next increase.
    if (this.isIncreaseUnconfirmed)
      this.requiredStableRounds = Math.min(this.requiredStableRounds * 2, MAX_STABLE_ROUNDS);
    this.limit = Math.max(1, Math.min(this.limit, admittedCount));
    this.successCount = 0;
    this.increment = 1;
    this.isIncreaseUnconfirmed = false;
  }

  recordSuccess(maxLimit: number): void {
    if (++this.successCount < this.limit * (this.isIncreaseUnconfirmed ? 2 : this.requiredStableRounds)) return;
    if (this.isIncreaseUnconfirmed) {
      this.increment *= 2;
      this.requiredStableRounds = 2;
    }
    this.limit = this.limit + this.increment >= maxLimit ? Infinity : this.limit + this.increment;
    this.successCount = 0;
    this.isIncreaseUnconfirmed = true;
  }
}
