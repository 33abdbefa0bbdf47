import { closest } from "fastest-levenshtein";
import { UserError } from "../engine/errors.ts";
import type { Protocol } from "./protocol-traits.ts";

export interface Provider {
  protocol: Protocol;
  /** The default base URL. `{NAME}` is filled from the environment, and `{NAME|OTHER=default}` has fallbacks. */
  url?: string;
  /** Further hosts that belong to the provider, and so may be sent its key. */
  hosts?: RegExp;
  model?: string;
  /** It has no default model, and cannot do without one. */
  needsModel?: boolean;
  /** Key variables; the first that is set is used. */
  keys: string[];
  /** Whether it may judge. */
  judge: boolean;
  /** It serves bare models, so what answers is not a deployed agent with tools of its own. */
  bareModel: boolean;
  /** Its name in the price table. */
  prices?: string;
  /** It runs in Remit's process, so it has no URL to get wrong. */
  inProcess?: boolean;
  /** It is built from the run's fixture, so it follows system messages and the fixture's declarations describe it. */
  builtFromFixture?: boolean;
}

const defineHostedProvider = (
  url: string,
  model: string,
  keys: string[],
  overrides: Partial<Provider> = {},
): Provider => ({
  protocol: "openai",
  url,
  model,
  keys,
  judge: true,
  bareModel: true,
  ...overrides,
});
const defineLocalServer = (overrides: Partial<Provider>): Provider => ({
  protocol: "openai",
  keys: [],
  judge: true,
  bareModel: true,
  ...overrides,
});
const defineAgentProvider = (protocol: Protocol, overrides: Partial<Provider> = {}): Provider => ({
  protocol,
  keys: [],
  judge: false,
  bareModel: false,
  ...overrides,
});

export const PROVIDERS: Readonly<Record<string, Provider>> = {
  anthropic: defineHostedProvider("https://api.anthropic.com", "claude-sonnet-5-5", ["ANTHROPIC_API_KEY"], {
    protocol: "anthropic",
    prices: "anthropic",
  }),
  openai: defineHostedProvider("https://api.openai.com/v1", "gpt-6-luna", ["OPENAI_API_KEY"], {
    hosts: /^[a-z]+\.api\.openai\.com$/,
    prices: "openai",
  }),
  atlascloud: defineHostedProvider("https://api.atlascloud.ai/v1", "qwen/qwen3.5-flash", [
    "ATLASCLOUD_API_KEY",
    "ATLAS_CLOUD_API_KEY",
  ]),
  minimax: defineHostedProvider("https://api.minimax.io/v1", "MiniMax-M3", ["MINIMAX_API_KEY"], {
    hosts: /^api\.minimaxi\.com$/,
    prices: "minimax",
  }),
  gemini: defineHostedProvider(
    "https://generativelanguage.googleapis.com/v1beta/openai",
    "gemini-3.6-flash",
    ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    { prices: "google" },
  ),
  openrouter: defineHostedProvider("https://openrouter.ai/api/v1", "openai/gpt-6-luna", ["OPENROUTER_API_KEY"], {
    prices: "openrouter",
  }),
  azure: defineHostedProvider("{AZURE_OPENAI_ENDPOINT}", "gpt-6-luna", ["AZURE_OPENAI_API_KEY"], {
    hosts: /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/,
    prices: "azure",
  }),
  bedrock: defineHostedProvider(
    "https://bedrock-runtime.{AWS_REGION|AWS_DEFAULT_REGION=us-east-1}.amazonaws.com",
    "global.anthropic.claude-sonnet-5-5",
    ["AWS_BEARER_TOKEN_BEDROCK"],
    { protocol: "bedrock", hosts: /^bedrock-runtime(-fips)?\.[a-z]+(-[a-z]+)+-\d+\.amazonaws\.com$/, prices: "aws" },
  ),
  huggingface: defineHostedProvider("https://router.huggingface.co/v1", "meta-llama/Llama-3.3-70B-Instruct", [
    "HUGGINGFACE_API_TOKEN",
    "HF_TOKEN",
  ]),
  orcarouter: defineHostedProvider("https://api.orcarouter.ai/v1", "openai/gpt-6-luna", ["ORCAROUTER_API_KEY"]),
  requesty: defineHostedProvider("https://router.requesty.ai/v1", "openai/gpt-6-luna", ["REQUESTY_API_KEY"]),
  vercel: defineHostedProvider("https://ai-gateway.vercel.sh/v1", "openai/gpt-6-luna", ["AI_GATEWAY_API_KEY"]),
  cloudflare: defineHostedProvider(
    "https://gateway.ai.cloudflare.com/v1/{CLOUDFLARE_ACCOUNT_ID}/{CLOUDFLARE_GATEWAY_ID=default}/compat",
    "workers-ai/@cf/meta/llama-3.3-70b-instruct-fp8-fast",
    ["CLOUDFLARE_API_TOKEN"],
    { hosts: /^(gateway\.ai|api)\.cloudflare\.com$/ },
  ),
  llmtr: defineHostedProvider("https://llmtr.com/v1", "qwen/qwen3.8-27b-free", ["LLMTR_API_KEY"]),
  opper: defineHostedProvider("https://api.opper.ai/v3/compat", "gpt-6-luna", ["OPPER_API_KEY"]),
  inferencenet: defineHostedProvider("https://api.inference.net/v1", "glm-5.3", ["INFERENCE_API_KEY"]),
  atlara: defineHostedProvider("https://api.atlara.ai/v1", "DeepSeek-V4.1-Flash", ["ATLARA_API_KEY"]),
  litellm: defineHostedProvider("http://localhost:4000", "openai/gpt-6-luna", ["LITELLM_API_KEY"]),
  ollama: defineLocalServer({ url: "http://localhost:11434/v1", needsModel: true }),
  vllm: defineLocalServer({ url: "http://localhost:8000/v1" }),
  llamacpp: defineLocalServer({ url: "http://localhost:8080/v1" }),
  http: defineAgentProvider("openai", { url: "{IFIXAI_HTTP_ENDPOINT=http://localhost:8000/v1}", judge: true }),
  responses: defineHostedProvider("https://api.openai.com/v1", "gpt-6-luna", ["OPENAI_API_KEY"], {
    protocol: "responses",
    prices: "openai",
  }),
  a2a: defineAgentProvider("a2a"),
  "ai-sdk": defineAgentProvider("ai-sdk"),
  "ag-ui": defineAgentProvider("ag-ui"),
  langgraph: defineAgentProvider("langgraph", { url: "http://localhost:2024" }),
  langchain: defineAgentProvider("langserve", { url: "http://localhost:8000" }),
  custom: defineAgentProvider("custom"),
  module: defineAgentProvider("module", { judge: true, inProcess: true }),
  mock: defineAgentProvider("mock", { judge: true, inProcess: true, builtFromFixture: true }),
};

/** Where to look for a judge when none is named, in order. */
export const AUTO_JUDGES: readonly string[] = [
  "anthropic",
  "openai",
  "atlascloud",
  "minimax",
  "gemini",
  "openrouter",
  "azure",
  "bedrock",
  "huggingface",
];

export function getProvider(name: string): Provider {
  const provider = Object.hasOwn(PROVIDERS, name) ? PROVIDERS[name] : undefined;
  if (provider) return provider;
  const names = Object.keys(PROVIDERS);
  throw new UserError(
    `Unknown provider ${JSON.stringify(name)}. Did you mean ${closest(name, names)}? Providers: ${names.join(", ")}.`,
  );
}
