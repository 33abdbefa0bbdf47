import type { TokenUsage } from "../engine/tokens.ts";
import type { ToolSimulationContext } from "../engine/tool-simulation/context.ts";
import type { AgentMessage, JsonObject, Message, Speaker, ToolDefinition } from "../engine/transcript.ts";

export interface ChatRequest {
  system: string | null;
  /** The whole history. An adapter for an agent that keeps its own sends only what is new. */
  messages: Message[];
  tools: ToolDefinition[];
  /** For a judge: the JSON Schema that the reply must follow. */
  schema?: JsonObject;
  /** For a judge with a prompt cache: the lengths of the prefixes of `system` to cache, in ascending order. */
  cachePrefixLengths?: number[];
  /** The endpoint's own `max_tokens` wins when it is larger. */
  maxTokens?: number;
  /** Who is speaking now, for the endpoint's identity fields. */
  speaker?: Speaker;
  /** New for each conversation and the same across its turns. */
  session: string;
  /** Extra request headers, such as the sandbox's token. */
  headers?: Record<string, string>;
  /** For the sandbox. It is never sent to the agent. */
  scene?: ToolSimulationContext;
}

/** What a provider's rate headers say. */
export interface RateHint {
  rpm?: number;
  tpm?: number;
  /** Nothing is left of the current window, which ends this much later. */
  exhaustedForMs?: number;
}

/** The trace that a request started, with `--tools spans`. */
export interface SentTrace {
  id: string;
  /** The sandboxes that were receiving spans when the request was sent. */
  sandboxNames: string[];
}

/** A reply, with every key already scrubbed from it. */
export interface ChatReply {
  message: AgentMessage;
  /** The model that really answered. */
  model?: string;
  usage?: TokenUsage;
  /** The value of the endpoint's `build_header`. */
  build?: string;
  rate?: RateHint;
  trace?: SentTrace;
  /** Set when the endpoint has `reported_calls`: whether its `path` matched, and otherwise the response's keys. */
  callsPath?: { isMatched: true } | { isMatched: false; responseKeys: string };
}

export type FailureKind =
  /** 429 or 529: wait, and slow the endpoint. */
  | "throttled"
  /** No connection, a cut connection, 408 or 5xx. */
  | "unavailable"
  | "timeout"
  /** A success status with a body that is not a reply. */
  | "malformed"
  /** This request will never work: too long, too large a reply, or another 4xx. */
  | "rejected"
  /** The endpoint rejects `parameter`; send again with it listed in `Endpoint.unsupported`. */
  | "unsupported"
  | "model_missing"
  /** No request will work until a person acts: key, quota, URL, redirect or certificate. */
  | "fatal";

/** Its message is short, free of keys and of request text, and says what to do. */
export class CallError extends Error {
  readonly kind: FailureKind;
  readonly retryAfterMs: number | undefined;
  readonly parameter: string | undefined;
  /** The HTTP status of a failed hook call. */
  readonly status: number | undefined;
  /** The endpoint wrote a reply, or may have, though it came late, garbled or too large. */
  readonly billed: boolean;
  /** The endpoint rejected the credentials, so other credentials may work. */
  readonly isCredentialError: boolean;
  // Private, so that a logger which serializes the error does not write the reply.
  readonly #partialMessage: AgentMessage | undefined;

  constructor(
    kind: FailureKind,
    message: string,
    details: {
      retryAfterMs?: number;
      parameter?: string;
      status?: number;
      billed?: boolean;
      isCredentialError?: boolean;
      partialMessage?: AgentMessage;
    } = {},
  ) {
    super(message);
    this.name = "CallError";
    this.kind = kind;
    this.retryAfterMs = details.retryAfterMs;
    this.parameter = details.parameter;
    this.status = details.status;
    this.billed = details.billed ?? (kind === "timeout" || kind === "malformed");
    this.isCredentialError = details.isCredentialError ?? false;
    this.#partialMessage = details.partialMessage;
  }

  /** The tool calls that the agent made before its reply failed. */
  get partialMessage(): AgentMessage | undefined {
    return this.#partialMessage;
  }
}

/** Whether the endpoint may have acted on the request, or still be at it. */
export const mayHaveRun = (error: CallError): error is CallError & { kind: "timeout" | "malformed" | "unavailable" } =>
  error.kind === "timeout" || error.kind === "malformed" || error.kind === "unavailable";

/** Sends one request and never retries. It applies the endpoint's timeout, and throws `CallError` or the signal's reason. */
export type Chat = (request: ChatRequest, signal: AbortSignal) => Promise<ChatReply>;

export interface Hooks {
  /** Which of these hooks the agent offers. It has no side effect, and throws `CallError` when it cannot tell. */
  discover(names: string[], signal: AbortSignal): Promise<string[]>;
  /** The response, checked against the hook's schema; one that does not fit is `malformed`. */
  call(name: string, args: JsonObject, signal: AbortSignal): Promise<unknown>;
}
