/** Overestimates the token count of English, because budget reservations use it. */
const BYTES_PER_TOKEN = 3;

/** The output tokens reserved when the endpoint has no `max_tokens`. */
export const DEFAULT_REPLY_TOKENS = 4096;

export const estimateTokens = (value: unknown): number =>
  Math.ceil(Buffer.byteLength(JSON.stringify(value) ?? "") / BYTES_PER_TOKEN);

export interface TokenUsage {
  /** Cached tokens included. */
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens?: number;
  cache_write_tokens?: number;
}

/** What prompt caching took off the price of `usage`. It is negative when the writes cost more than the reads saved. */
export const computeCacheSaving = (computeCost: (usage: TokenUsage) => number, usage: TokenUsage): number =>
  usage.cache_read_tokens || usage.cache_write_tokens
    ? computeCost({ input_tokens: usage.input_tokens, output_tokens: usage.output_tokens }) - computeCost(usage)
    : 0;
