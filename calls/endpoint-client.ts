import type { Endpoint } from "../engine/endpoint.ts";
import type { Usage } from "../engine/scorecard.ts";
import { observer } from "../platform/observer.ts";
import { CallError } from "../providers/types.ts";
import { EndpointState } from "./endpoint-state.ts";
import { EndpointOutageError } from "./errors.ts";
import type { EndpointLimiter } from "./limits/limiter.ts";
import { createBudgetMiddleware } from "./middleware/budget.ts";
import { createCacheWarmupMiddleware } from "./middleware/cache-warmup.ts";
import { createConnectionMiddleware } from "./middleware/connection.ts";
import { createModelCheckMiddleware } from "./middleware/model-check.ts";
import { createRateLimitMiddleware } from "./middleware/rate-limit.ts";
import { createResponseCacheMiddleware } from "./middleware/response-cache.ts";
import { createRetryMiddleware } from "./middleware/retry.ts";
import { createUsageMiddleware } from "./middleware/usage.ts";
import type { Outage } from "./outage-policy.ts";
import type {
  Attempt,
  CallContext,
  CallHandler,
  CallOptions,
  CallResult,
  Connection,
  EndpointCall,
  EndpointRequest,
  RunCallState,
} from "./types.ts";

const HEALTH_CHECK_ATTEMPTS = 3;

const toHealthCheckContext = (context: CallContext): CallContext => ({ ...context, lease: null, priority: -1 });

export interface EndpointClientOptions<Api, HealthResponse> {
  role: Usage["role"];
  endpoint: Endpoint;
  run: RunCallState;
  limiter: EndpointLimiter;
  connect(endpoint: Endpoint): Promise<Connection<Api>>;
  /** A small call that any working endpoint answers. */
  healthCheck: EndpointCall<Api, HealthResponse>;
}

/** One run's client for one endpoint. Every call that Remit pays for goes through `call`. */
export class EndpointClient<Api, HealthResponse = unknown> {
  readonly state: EndpointState;
  readonly healthCheck: EndpointCall<Api, HealthResponse>;
  private readonly handleRequest: CallHandler<EndpointRequest<Api>>;
  private pendingHealthCheck: Promise<boolean> | null = null;

  constructor({ role, endpoint, run, limiter, connect, healthCheck }: EndpointClientOptions<Api, HealthResponse>) {
    this.state = new EndpointState(role, endpoint, run);
    this.healthCheck = { ...healthCheck, isHealthCheck: true };

    const withResponseCache = createResponseCacheMiddleware<Api>();
    const withModelCheck = createModelCheckMiddleware<Api>(
      this.state,
      async (context) =>
        (await this.handleRequest({ call: this.healthCheck, context: toHealthCheckContext(context) })).model,
    );
    const withRetry = createRetryMiddleware<Api>(this.state, (context) =>
      this.isHealthy(context, HEALTH_CHECK_ATTEMPTS),
    );
    const withConnection = createConnectionMiddleware(this.state, connect);
    const withCacheWarmup = createCacheWarmupMiddleware<Api>();
    const withRateLimit = createRateLimitMiddleware<Api>(this.state, limiter);
    const withBudget = createBudgetMiddleware<Api>(this.state);
    const withUsage = createUsageMiddleware<Api>(this.state);
    this.handleRequest = withResponseCache(
      withModelCheck(
        withRetry(
          withConnection(withCacheWarmup(withRateLimit(withBudget(withUsage((attempt) => this.sendAttempt(attempt)))))),
        ),
      ),
    );
  }

  /** Throws `CallError` when this call cannot succeed although the endpoint works, else an error of errors.ts. */
  async call<Response>(
    call: EndpointCall<Api, Response>,
    context: CallContext,
    options: CallOptions<Response> = {},
  ): Promise<Response> {
    const { response } = await this.handleRequest({ ...options, call, context });
    return response as Response;
  }

  /** Sends one health check. Returns the outage if it continues, and otherwise ends it. */
  async recheckOutage(context: CallContext): Promise<Outage | null> {
    try {
      if (!(await this.isHealthy(context, 1))) return { endpointLabel: this.state.label, retryAfterMs: 0 };
    } catch (error) {
      if (error instanceof EndpointOutageError) return error.outage;
      throw error;
    }
    this.state.endOutage();
    return null;
  }

  /** Concurrent callers share one health check. */
  private isHealthy(context: CallContext, maxAttempts: number): Promise<boolean> {
    this.pendingHealthCheck ??= this.call(this.healthCheck, toHealthCheckContext(context), { maxAttempts })
      .then(
        () => true,
        (error: unknown) => {
          if (error instanceof CallError) return false;
          throw error;
        },
      )
      .finally(() => {
        this.pendingHealthCheck = null;
      });
    return this.pendingHealthCheck;
  }

  private async sendAttempt({ call, context, connection }: Attempt<Api>): Promise<CallResult> {
    const { endpoint, api, computeCost } = connection;
    const callee = { role: this.state.role, endpoint, price: computeCost };
    const startedAtMs = Date.now();
    const getLogFields = (): object => ({ endpoint: endpoint.name, ms: Date.now() - startedAtMs });
    try {
      const result = await observer.traceCall(callee, call.estimatedUsage, () => call.send(api, context.signal));
      context.log.debug({ ...getLogFields(), ...result.usage }, "a call returned a response");
      return result;
    } catch (error) {
      if (error instanceof CallError) context.log.warn({ ...getLogFields(), kind: error.kind }, "a call failed");
      throw error;
    }
  }
}
