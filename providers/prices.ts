import { calcPrice, findProvider } from "@pydantic/genai-prices";
import type { Endpoint } from "../engine/endpoint.ts";
import type { TokenUsage } from "../engine/tokens.ts";
import { getProvider } from "./provider-table.ts";

/** An endpoint may report more cached tokens than `input_tokens`, on which the price library throws. */
function clampCachedTokens({ input_tokens, output_tokens, ...cached }: TokenUsage): Required<TokenUsage> {
  const cache_read_tokens = Math.min(cached.cache_read_tokens ?? 0, input_tokens);
  const cache_write_tokens = Math.min(cached.cache_write_tokens ?? 0, input_tokens - cache_read_tokens);
  return { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens };
}

/** Returns a function from token usage to US dollars, or null if the price is unknown. The table is bundled. */
export function getPriceFunction(endpoint: Endpoint): ((usage: TokenUsage) => number) | null {
  const { price, model, url } = endpoint;
  if (price) {
    const { input, output, cache_read = input, cache_write = input } = price;
    return (usage) => {
      const { input_tokens, output_tokens, cache_read_tokens, cache_write_tokens } = clampCachedTokens(usage);
      const cacheAdjustment = cache_read_tokens * (cache_read - input) + cache_write_tokens * (cache_write - input);
      return (input_tokens * input + cacheAdjustment + output_tokens * output) / 1e6;
    };
  }
  if (endpoint.provider === "mock") return () => 0;

  const providerId = getProvider(endpoint.provider).prices;
  const priceProvider = findProvider(providerId ? { providerId } : { providerApiUrl: url });
  if (!priceProvider || !model) return null;
  const sample = calcPrice({ input_tokens: 1, output_tokens: 1 }, model, { providerId: priceProvider.id });
  // The table also lists models whose price it does not know.
  if (!sample || (sample.total_price === 0 && !model.endsWith(":free"))) return null;

  // A single-model table is much faster to search than the provider's full table.
  const provider = { ...priceProvider, models: [{ ...sample.model, match: { contains: "" } }] };
  return (usage) => {
    const cost = calcPrice(clampCachedTokens(usage), model, { provider });
    if (!cost) throw new Error(`The price table lost ${model}.`);
    return cost.total_price;
  };
}
