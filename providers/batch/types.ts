import type { JsonObject } from "../../engine/transcript.ts";
import type { ChatReply, ChatRequest } from "../types.ts";

/** What is stored about a batch before it is sent, and is enough to find it again. */
export interface BatchIntent {
  /** Random. It is also the prefix of each request's `custom_id`. */
  id: string;
  requestCount: number;
  createdAtMs: number;
  /** When it was last sent. */
  attemptedAtMs: number;
}

export const getCustomId = (intentId: string, index: number): string => `${intentId}-${index}`;

/** `undetermined`: a batch that may be the intent's cannot be identified yet. */
type BatchLookup = { status: "found"; providerId: string } | { status: "absent" | "undetermined" };

export type BatchStatus =
  | { status: "running" }
  /** The provider no longer has the batch or its results, so what it billed is unknown. */
  | { status: "lost" }
  /** `responses` has the body of each successful request, by `custom_id`. */
  | { status: "ended"; responses: Map<string, unknown>; errorCode?: string };

/** One provider's batch API. No method retries, and each throws `CallError` or the reason of its client's signal. */
export interface BatchProtocol {
  /** `beforeCreate` is awaited just before the request that creates the batch. Returns the provider's id. */
  submit(intent: BatchIntent, bodies: JsonObject[], beforeCreate: () => Promise<void>): Promise<string>;
  /** `knownIds` are the provider's ids of other batches. */
  find(intent: BatchIntent, knownIds: Set<string>): Promise<BatchLookup>;
  getStatus(providerId: string): Promise<BatchStatus>;
  cancel(providerId: string): Promise<void>;
  /** Deletes the requests and results that the provider holds. */
  deleteData(intent: BatchIntent, providerId: string | null): Promise<void>;
}

export interface BatchApi extends Omit<BatchProtocol, "submit"> {
  submit(intent: BatchIntent, requests: ChatRequest[], beforeCreate: () => Promise<void>): Promise<string>;
  /** Reads one of `responses` as a direct call's response is read. */
  parseReply(request: ChatRequest, response: unknown): Promise<ChatReply>;
}
