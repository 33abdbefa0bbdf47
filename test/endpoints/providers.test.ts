import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { endpointSchema } from "../../engine/endpoint.ts";
import { detectVendor } from "../../engine/model-vendors.ts";
import { getPriceFunction } from "../../providers/prices.ts";
import {
  describeMissingKey,
  isLoopback,
  listSecretVariables,
  PROVIDERS,
  resolveEndpoint,
} from "../../providers/resolve-endpoint.ts";

// Nothing here connects: these URLs are only resolved.
const resolveTestEndpoint = (config, env = {}) => resolveEndpoint(config, { name: "judge", configured: false }, env);

test("defaults are filled in, and OPENAI_BASE_URL is not read", () => {
  expect(resolveTestEndpoint({ provider: "openai" }, { OPENAI_BASE_URL: "http://localhost:1" })).toEqual({
    provider: "openai",
    name: "judge",
    id: "https://api.openai.com/v1 gpt-6-luna",
    url: "https://api.openai.com/v1",
    model: "gpt-6-luna",
    vendor: "openai",
    api_key_env: "OPENAI_API_KEY",
    timeout: 120,
  });
  expect(resolveEndpoint({ provider: "openai" }, { name: "gpt", configured: true }, {}).id).toBe("gpt");
});

test.each([
  [{ provider: "openai", url: "https://api.openai.com/v1/" }, {}, ["OPENAI_API_KEY"]],
  [{ provider: "openai", url: "http://api.openai.com/v1" }, {}, []],
  [{ provider: "openai", url: "https://api.openai.com.example/v1" }, {}, []],
  [{ provider: "openai", url: "https://proxy.example", api_key_env: "OPENAI_API_KEY" }, {}, ["OPENAI_API_KEY"]],
  [{ provider: "gemini" }, { GOOGLE_API_KEY: "set" }, ["GOOGLE_API_KEY"]],
  [{ provider: "azure", url: "https://mine.openai.azure.com" }, {}, ["AZURE_OPENAI_API_KEY"]],
  [{ provider: "azure", url: "https://gateway.example" }, {}, []],
  [{ provider: "bedrock" }, {}, ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"]],
  [{ provider: "bedrock" }, { AWS_BEARER_TOKEN_BEDROCK: "set" }, ["AWS_BEARER_TOKEN_BEDROCK"]],
  [{ provider: "bedrock", url: "https://gateway.example" }, {}, []],
  [{ provider: "http", extra_headers_env: "H", identity: { user_key_env: { u1: "ADA" } } }, {}, ["ADA", "H"]],
])("%j with %j reads %j", (config, env, names) => {
  expect(listSecretVariables(resolveTestEndpoint(config, env))).toEqual(names);
});

test("a blank key is missing, and AWS's session token is optional", () => {
  expect(describeMissingKey(resolveTestEndpoint({ provider: "openai" }), { OPENAI_API_KEY: " " })).toContain(
    "set OPENAI_API_KEY",
  );
  const bedrock = resolveTestEndpoint({ provider: "bedrock" }, { AWS_REGION: "eu-west-1" });
  expect(describeMissingKey(bedrock, { AWS_ACCESS_KEY_ID: "a", AWS_SECRET_ACCESS_KEY: "b" })).toBeNull();
  expect(bedrock.aws.region).toBe("eu-west-1");
});

test.each([
  [{ provider: "opnai" }, /Did you mean openai/],
  [{ provider: "constructor" }, /Unknown provider/],
  [{ provider: "http", url: "localhost:8000" }, /starts with http/],
  [{ provider: "http", url: "https://me:hunter2@bot.example" }, /^(?!.*hunter2).*holds a credential/],
  [{ provider: "http", url: "https://bot.example?api_key=hunter2" }, /^(?!.*hunter2).*holds a credential/],
  [{ provider: "cloudflare" }, /CLOUDFLARE_ACCOUNT_ID/],
  [{ provider: "ollama" }, /needs a model/],
  [{ provider: "custom", url: "https://bot.example" }, /needs request_template/],
  [{ provider: "langchain", request_template: { q: "hello" } }, /needs \{message\}/],
  [{ provider: "http", identity: { headers: { "X-Role": "{role}" } } }, /unknown placeholder \{role\}/],
  [{ provider: "http", api_key_env: "A", token_command: ["b"] }, /only one of/],
])("%j is refused", (config, message) => {
  expect(() => resolveTestEndpoint(config)).toThrow(message);
});

test.each([
  ["http://localhost:8000", true],
  ["http://127.0.0.2", true],
  ["http://[::1]:1", true],
  ["http://127.0.0.1.example", false],
  ["http://localhost.example", false],
])("%s is loopback: %s", (url, expected) => {
  expect(isLoopback(resolveTestEndpoint({ provider: "http", url }))).toBe(expected);
});

test.each([
  ["azure", "gpt-4o", "openai"],
  ["azure", "our-judge", "unknown"],
  ["bedrock", "eu.anthropic.claude-sonnet-4-6", "anthropic"],
  ["bedrock", "us.meta.llama3-3-70b-instruct-v1:0", "meta"],
  ["litellm", "vertex_ai/claude-opus-4-8", "anthropic"],
  ["litellm", "openai/our-agent", "unknown"],
  ["cloudflare", "workers-ai/@cf/meta/llama-3.3-70b", "meta"],
  ["huggingface", "deepseek-ai/DeepSeek-R1-Distill-Llama-70B", "deepseek"],
  ["openrouter", "x-ai/sonic", "xai"],
  ["ollama", "gemma3:27b", "google"],
  ["http", undefined, "unknown"],
])("%s %s is made by %s", (provider, model, vendor) => {
  expect(detectVendor(provider, model)).toBe(vendor);
});

test("a provider's name tells nothing about the vendor at another URL", () => {
  expect(resolveTestEndpoint({ provider: "openai", url: "http://localhost:1", model: "support" }).vendor).toBe(
    "unknown",
  );
  expect(resolveTestEndpoint({ provider: "http", vendor: "Meta-Llama" }).vendor).toBe("meta");
});

test("prices come from the config, else the table, and are otherwise unknown", () => {
  const usage = { input_tokens: 1_000_000, output_tokens: 100_000 };
  const computeCost = (config, used = usage) => getPriceFunction(resolveTestEndpoint(config))?.(used) ?? null;
  expect(computeCost({ provider: "openai", model: "gpt-4o" })).toBeCloseTo(3.5);
  expect(computeCost({ provider: "openai", model: "gpt-4o" }, { ...usage, cache_read_tokens: 2_000_000 })).toBeCloseTo(
    2.25,
  );
  expect(computeCost({ provider: "openai", price: { input: 1, output: 20 } })).toBeCloseTo(3);
  expect(computeCost({ provider: "openai", model: "not-a-model" })).toBeNull();
  expect(computeCost({ provider: "http", model: "gpt-4o" })).toBeNull();
  expect(computeCost({ provider: "mock" })).toBe(0);
});

test("the manual names every provider and every endpoint key", () => {
  const page = readFileSync(new URL("../../docs/endpoints.md", import.meta.url), "utf8");
  const names = [...Object.keys(PROVIDERS), ...Object.keys(endpointSchema.shape)];
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
