import type { Endpoint } from "../engine/endpoint.ts";
import { getProvider } from "./provider-table.ts";
import type { ChatRequest } from "./types.ts";

export interface PromptCache {
  /** A shorter prefix is not cached. */
  minTokens: number;
  /** False if the provider finds shared prefixes itself, and may reject a breakpoint. */
  acceptsBreakpoints: boolean;
}

const DEFAULT_MIN_TOKENS = 1024;
/** The first match applies. */
const MIN_TOKENS_BY_MODEL: [RegExp, number][] = [
  [/claude-(opus-5(-5)?|sonnet-5-5|haiku-5-5)(?![-.]?\d(?!\d))|claude-fable/, 512],
  [/claude-(opus-4-[56]|haiku-4-5)/, 4096],
  [/claude-(opus-4-7|3-5-haiku)/, 2048],
];
const BEDROCK_CACHING_MODELS =
  /anthropic\.claude-([a-z]+-[4-9]|fable|3-7-sonnet|3-5-haiku)|amazon\.nova-(\d-)?(micro|lite|pro|premier)/;
/** The request parameters that hold breakpoints. Once an endpoint has rejected one, none is sent. */
const BREAKPOINT_PARAMETERS = ["cache_control", "cachePoint", "prompt_cache_breakpoint", "prompt_cache_options"];

/** Whether `url` is the provider's own server, and not a gateway or another server with the same protocol. */
function isProviderHost({ provider, url = "" }: Endpoint): boolean {
  const { hosts, url: defaultUrl = "" } = getProvider(provider);
  const hostname = URL.parse(url)?.hostname;
  return hostname !== undefined && (hostname === URL.parse(defaultUrl)?.hostname || Boolean(hosts?.test(hostname)));
}

/** The endpoint's prompt cache, or null if it is not known to have one. */
export function getPromptCache(endpoint: Endpoint): PromptCache | null {
  const { provider, model = "", prompt_cache: isEnabled } = endpoint;
  if (isEnabled === false) return null;
  const isOpenai = provider === "openai" || provider === "responses";
  const isKnown =
    isOpenai || provider === "anthropic" || (provider === "bedrock" && BEDROCK_CACHING_MODELS.test(model));
  if (!isEnabled && !(isKnown && isProviderHost(endpoint))) return null;
  const gptVersion = Number(/gpt-(\d+(\.\d+)?)/.exec(model)?.[1]);
  return {
    minTokens: MIN_TOKENS_BY_MODEL.find(([pattern]) => pattern.test(model))?.[1] ?? DEFAULT_MIN_TOKENS,
    acceptsBreakpoints: gptVersion >= 5.6 || (Number.isNaN(gptVersion) && (isEnabled || !isOpenai)),
  };
}

export interface SystemBlock {
  text: string;
  hasBreakpoint: boolean;
}

/** Splits `system` at the request's cache prefixes. Null if the request has none to declare, or the endpoint takes none. */
export function splitSystemPrompt(
  endpoint: Endpoint,
  system: string | null,
  { cachePrefixLengths, system: requestSystem }: ChatRequest,
): SystemBlock[] | null {
  if (!system || !cachePrefixLengths || !getPromptCache(endpoint)?.acceptsBreakpoints) return null;
  if (endpoint.unsupported?.some((name) => BREAKPOINT_PARAMETERS.includes(name))) return null;
  // An appended output schema is as stable as the rubric before it.
  const ends = cachePrefixLengths.map((length) => (length === requestSystem?.length ? system.length : length));
  return [0, ...ends]
    .map((start, index) => ({
      text: system.slice(start, ends[index]),
      hasBreakpoint: index < ends.length,
    }))
    .filter(({ text }) => text !== "");
}

const EXPLICIT_MODE = { mode: "explicit" } as const;

/** Turns off OpenAI's implicit breakpoint, which would bill each whole request as a cache write. */
export const OPENAI_CACHE_OPTIONS = { prompt_cache_options: EXPLICIT_MODE };

export const toOpenaiParts = <Type extends string>(
  blocks: SystemBlock[],
  type: Type,
): { type: Type; text: string; prompt_cache_breakpoint?: typeof EXPLICIT_MODE }[] =>
  blocks.map(({ text, hasBreakpoint }) => ({
    type,
    text,
    ...(hasBreakpoint && { prompt_cache_breakpoint: EXPLICIT_MODE }),
  }));
