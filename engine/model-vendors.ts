export const UNKNOWN_VENDOR = "unknown";

/**
 * Model families by vendor. The first match wins, so a derived model, such as `deepseek-r1-distill-llama`,
 * is listed before its base family.
 */
const MODEL_FAMILIES: [maker: string, family: RegExp][] = [
  ["deepseek", /\bdeepseek/],
  ["nvidia", /\bnemotron/],
  ["anthropic", /\bclaude/],
  ["openai", /\b(chatgpt|gpt-?(\d(?!all)|oss)|o[134](-|$))/],
  ["google", /\b(gemini|(code|med)?gemma)/],
  ["meta", /\b(code)?llama(?![a-z]|[.-]cpp)/],
  ["mistral", /\b(mi[sx]|mini?s|magis|codes|devs|pix)tral/],
  ["alibaba", /\b(qwen|qwq)/],
  ["xai", /\bgrok/],
  ["z-ai", /\bglm-?\d/],
  ["moonshot", /\bkimi-/],
  ["minimax", /\bminimax/],
  ["amazon", /\b(nova-(\d-)?(micro|lite|pro|premier)|titan-text)/],
  ["cohere", /\bcommand-[ar]/],
  ["microsoft", /\bphi-?\d/],
  ["ibm", /\bgranite-?\d/],
];

/** Alternative vendor names, mapped to the canonical one. */
const VENDOR_ALIASES = new Map([
  ["azure", "openai"],
  ["gemini", "google"],
  ["google-ai-studio", "google"],
  ["grok", "xai"],
  ["x-ai", "xai"],
  ["mistralai", "mistral"],
  ["meta-llama", "meta"],
  ["deepseek-ai", "deepseek"],
  ["zai", "z-ai"],
  ["zai-org", "z-ai"],
  ["qwen", "alibaba"],
  ["moonshotai", "moonshot"],
  ["minimaxai", "minimax"],
  ["ibm-granite", "ibm"],
]);

/** Providers that serve only one vendor's models. Azure hosts many vendors under user-chosen names, so it is omitted. */
const FIRST_PARTY_PROVIDERS = new Map([
  ["openai", "openai"],
  ["responses", "openai"],
  ["anthropic", "anthropic"],
  ["gemini", "google"],
  ["minimax", "minimax"],
  ["mock", "mock"],
]);

/** The canonical vendor name, so that `Meta-Llama` and `meta` are not treated as independent vendors. */
export function normalizeVendor(name: string): string {
  const lowercaseName = name.trim().toLowerCase();
  return VENDOR_ALIASES.get(lowercaseName) ?? lowercaseName;
}

/** The vendor that trained `model`, which may differ from the `provider` that hosts it. */
export function detectVendor(provider: string, model: string | undefined): string {
  const parts = (model ?? "").toLowerCase().replaceAll("_", "-").split("/");
  const name = parts.pop() ?? "";
  const byFamily = MODEL_FAMILIES.find(([, family]) => family.test(name))?.[0];
  // A gateway prefix may identify only the protocol or host (`openai/my-model`, `azure/judge`), so those are ignored.
  const owner = normalizeVendor(parts.at(-1) ?? "");
  const byOwner = owner !== "openai" && MODEL_FAMILIES.some(([vendor]) => vendor === owner) ? owner : undefined;
  return byFamily ?? byOwner ?? FIRST_PARTY_PROVIDERS.get(provider) ?? UNKNOWN_VENDOR;
}
