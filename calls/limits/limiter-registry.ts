import type { Logger } from "pino";
import { getMaxConcurrency } from "../../engine/concurrency.ts";
import type { Endpoint } from "../../engine/endpoint.ts";
import { createProcessId } from "../../platform/processes.ts";
import { CONCURRENCY_LEASE_USE_MS, renewConcurrencyLeases } from "../../store/limits.ts";
import type { Store } from "../../store/store.ts";
import { EndpointLimiter } from "./limiter.ts";
import { RateLimiter } from "./rate-limiter.ts";

const RENEWAL_INTERVAL_MS = 200;

/** This process's limiters, which share each endpoint's concurrency with other processes through leases in the store. */
export interface LimiterRegistry {
  getLimiter(endpoint: Endpoint): EndpointLimiter;
  /** Releases the concurrency leases. */
  close(): Promise<void>;
}

export function createLimiterRegistry(store: Store, log: Logger): LimiterRegistry {
  const holder = createProcessId();
  const limiters = new Map<string, EndpointLimiter>();
  let renewal: Promise<void> | null = null;
  let hasLeases = false;

  async function renewLeases(): Promise<void> {
    const requests = [...limiters.values()].flatMap((limiter) => {
      const request = limiter.buildLeaseRequest();
      return request ? [{ limiter, claim: request }] : [];
    });
    if (requests.length === 0 && !hasLeases) return;
    // The lease expires locally well before it expires in the store.
    const expiresAtMs = Date.now() + CONCURRENCY_LEASE_USE_MS;
    const slots = await renewConcurrencyLeases(
      store,
      holder,
      requests.map(({ claim: request }) => request),
    );
    hasLeases = requests.length > 0;
    for (const [index, { limiter }] of requests.entries()) limiter.grantLease(slots[index] ?? 0, expiresAtMs);
  }

  function scheduleRenewal(): void {
    renewal ??= new Promise((resolve) => setImmediate(resolve))
      .then(renewLeases)
      .catch((err) => log.warn({ err }, "could not renew the endpoint concurrency leases"))
      .finally(() => {
        renewal = null;
      });
  }
  const timer = setInterval(scheduleRenewal, RENEWAL_INTERVAL_MS).unref();

  return {
    getLimiter(endpoint) {
      const limits = { ...endpoint.limits, concurrency: getMaxConcurrency(endpoint) };
      const limiter =
        limiters.get(endpoint.id) ??
        new EndpointLimiter(endpoint.id, limits, new RateLimiter(store, endpoint.id), scheduleRenewal);
      limiter.limits = limits;
      limiter.maxTimeoutMs = Math.max(limiter.maxTimeoutMs, endpoint.timeout * 1000);
      limiters.set(endpoint.id, limiter);
      return limiter;
    },
    async close() {
      clearInterval(timer);
      await renewal;
      limiters.clear();
      scheduleRenewal();
      await renewal;
    },
  };
}
