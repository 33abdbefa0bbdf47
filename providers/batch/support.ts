import type { Endpoint } from "../../engine/endpoint.ts";

/** Both providers bill a request in a batch at this fraction of the price of a direct call. */
export const BATCH_PRICE_FACTOR = 0.5;

export const hasBatchApi = ({ provider }: Endpoint): boolean => ["openai", "responses", "anthropic"].includes(provider);
