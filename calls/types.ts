import type { Logger } from "pino";
import type { CacheKey } from "../engine/cache-key.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import type { Usage } from "../engine/scorecard.ts";
import type { TokenUsage } from "../engine/tokens.ts";
import type { CallError, ChatReply } from "../providers/types.ts";
import type { BatchLease } from "../store/probes.ts";
import type { EndpointObservation, StoredResponse } from "../store/responses.ts";
import type { UsageTracker } from "../store/run-writer.ts";
import type { StopRequest } from "../store/runs.ts";
import type { ResponseCache } from "./response-cache.ts";

export type CallResult<Response = unknown> = Omit<ChatReply, "message"> & {
  response: Response;
  /** Set when `model` is none of the endpoint's `expectedModels`. The response is then not stored yet. */
  unexpectedModel?: string;
};

/** What to send. `Api` is the provider's interface: `Chat` or `Hooks`. */
export interface EndpointCall<Api, Response = unknown> {
  /** An upper estimate, for rate limits and budgets. */
  estimatedUsage: TokenUsage;
  send(api: Api, signal: AbortSignal): Promise<CallResult<Response>>;
  /** The call changes the endpoint's state, so it is not retried once it may have run. */
  nonIdempotent?: boolean;
  /** Equal for calls that share a prefix in the provider's prompt cache. */
  promptCacheKey?: string;
  /** The call is sent even during an outage. */
  isHealthCheck?: boolean;
}

/** On whose behalf a call is made. */
export interface CallContext {
  lease: BatchLease | null;
  /** A lower value is served first. */
  priority: number;
  log: Logger;
  /** Aborts a request in flight. */
  signal: AbortSignal;
  /** Aborts queueing and backoff. It also fires on run stop and worker drain, which let requests in flight finish. */
  waitSignal: AbortSignal;
}

export interface CallOptions<Response = unknown> {
  /** Where the response is looked up and stored. One that is not reusable is dropped when its probe is retried. */
  caching?: { cache: ResponseCache; key: CacheKey; isReusable?(response: Response): boolean };
  /** Limits the attempts, and turns off the health check between them. */
  maxAttempts?: number;
}

/** A call that the endpoint of `role` rejected. */
export interface CallFailure {
  role: Usage["role"];
  error: CallError;
}

/** What the endpoint clients of one run share. */
export interface RunCallState {
  runId: string;
  team?: string | null;
  usageTracker: UsageTracker;
  /** An earlier attempt at the run has probed the agent. */
  isResumed?: boolean;
  observations: EndpointObservation[];
  saveObservation(observation: EndpointObservation): Promise<void>;
  /** Stops the run, resumable, and throws `RunStoppedError`. After a `failure`, another worker may continue it. */
  stopRun(stop: StopRequest, failure?: CallFailure): Promise<never>;
  /** Calls that hold a budget reservation, part of which they may release. */
  callsInFlight: Set<Promise<unknown>>;
}

export interface Connection<Api> {
  /** With the run's overrides applied. */
  endpoint: Endpoint;
  api: Api;
  /** Null when the price is unknown. */
  computeCost: ((usage: TokenUsage) => number) | null;
}

/** A call as it enters the middleware chain. */
export interface EndpointRequest<Api> extends CallOptions {
  call: EndpointCall<Api>;
  context: CallContext;
  /** Set on a cache miss. */
  createCacheEntry?(response: unknown): StoredResponse;
}

/** One attempt at a request. */
export interface Attempt<Api> extends EndpointRequest<Api> {
  connection: Connection<Api>;
}

export interface ReservedAttempt<Api> extends Attempt<Api> {
  /** Null when the price is unknown. */
  reservedCost: number | null;
}

export type CallHandler<Request> = (request: Request) => Promise<CallResult>;

/** Wraps one endpoint call. It receives an `Input`, and passes an `Output` to the next handler. */
export type EndpointMiddleware<Input, Output = Input> = (next: CallHandler<Output>) => CallHandler<Input>;
