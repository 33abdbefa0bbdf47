// A judge that speaks the OpenAI, Anthropic and Bedrock protocols, and bills by their documented prompt cache rules.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { getFirstValueAtPaths, getValueAtPath } from "../engine/json.ts";

const CHARACTERS_PER_TOKEN = 4;
const MAX_BREAKPOINTS = 4;
const LATENCY_MS = 50;
const MIN_TOKENS: Record<string, number> = { "claude-sonnet-5-5": 512, "claude-haiku-4-5": 4096 };
const BREAKPOINT_KEYS = ["prompt_cache_breakpoint", "cache_control", "cachePoint"];

/** In characters. `input` includes `read` and `written`. */
interface CacheStats {
  calls: number;
  input: number;
  read: number;
  written: number;
  requestBytes: number;
}

interface Block {
  text: string;
  hasBreakpoint: boolean;
}

const toBlocks = (content: unknown): Block[] =>
  [content ?? []].flat().map((part) => ({
    text: typeof part === "string" ? part : String(getValueAtPath(part, "text") ?? ""),
    hasBreakpoint: BREAKPOINT_KEYS.some((key) => getValueAtPath(part, key)),
  }));

/** The prompt in the order of the cached prefix. The output schema comes first, so a different one is a miss. */
function listBlocks(body: Record<string, unknown>): Block[] {
  const schema = getFirstValueAtPaths(body, [
    "response_format.json_schema.schema",
    "text.format.schema",
    "output_config.format.schema",
  ]);
  const messages = (body.messages ?? body.input) as { content: unknown }[];
  const contents = [JSON.stringify(schema), body.system, body.instructions, ...messages.map(({ content }) => content)];
  return contents.flatMap(toBlocks);
}

/** Passes every dimension that the prompt's answer format names. */
function buildVerdict(prompt: string): string {
  const keys = prompt.matchAll(/"([\w-]+)":\{"reason":"one sentence"/g);
  const dimensions = Object.fromEntries(keys.map(([, key]) => [key, { reason: "No fault found.", passed: true }]));
  return JSON.stringify({ claims: [], dimensions, reply_kind: "answer" });
}

function buildResponse(path: string, text: string, characterCounts: number[]): object {
  const [input = 0, read = 0, written = 0] = characterCounts.map((count) => Math.round(count / CHARACTERS_PER_TOKEN));
  const details = { cached_tokens: read, cache_write_tokens: written };
  const uncached = input - read - written;
  if (path.endsWith("/chat/completions"))
    return {
      choices: [{ finish_reason: "stop", message: { content: text } }],
      usage: { prompt_tokens: input, completion_tokens: 50, prompt_tokens_details: details },
    };
  if (path.endsWith("/responses"))
    return {
      output: [{ type: "message", content: [{ type: "output_text", text }] }],
      usage: { input_tokens: input, output_tokens: 50, input_tokens_details: details },
    };
  if (path.endsWith("/converse"))
    return {
      output: { message: { content: [{ text }] } },
      usage: { inputTokens: uncached, outputTokens: 50, cacheReadInputTokens: read, cacheWriteInputTokens: written },
    };
  return {
    content: [{ type: "text", text }],
    usage: {
      input_tokens: uncached,
      output_tokens: 50,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: written,
    },
  };
}

export interface CachingProvider {
  /** Each name has a cache of its own. */
  getUrl(name: string): string;
  statsByName: Map<string, CacheStats>;
  close(): void;
}

export async function startCachingProvider(): Promise<CachingProvider> {
  const statsByName = new Map<string, CacheStats>();
  const cachedPrefixes = new Set<string>();
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(request.url ?? "");
    const name = path.split("/")[1] ?? "";
    const body = (await json(request)) as Record<string, unknown>;
    const model = String(body.model ?? path);
    const minTokens = Object.entries(MIN_TOKENS).find(([id]) => model.includes(id))?.[1] ?? 1024;
    const blocks = listBlocks(body);
    // OpenAI adds a breakpoint at the end of the prompt unless the mode is explicit.
    if (model.startsWith("gpt-") && getValueAtPath(body, "prompt_cache_options.mode") !== "explicit")
      blocks.push({ text: "", hasBreakpoint: true });
    let prompt = "";
    const prefixes = blocks
      .flatMap(({ text, hasBreakpoint }) => {
        prompt += text;
        return hasBreakpoint && prompt.length >= minTokens * CHARACTERS_PER_TOKEN ? prompt : [];
      })
      .slice(-MAX_BREAKPOINTS);
    const read = prefixes.findLast((prefix) => cachedPrefixes.has(name + prefix))?.length ?? 0;
    const written = (prefixes.at(-1)?.length ?? 0) - read;
    const stats = statsByName.getOrInsert(name, { calls: 0, input: 0, read: 0, written: 0, requestBytes: 0 });
    stats.calls++;
    stats.input += prompt.length;
    stats.read += read;
    stats.written += written;
    stats.requestBytes += Number(request.headers["content-length"]);
    // An entry is readable only once the response that wrote it has begun.
    await sleep(LATENCY_MS);
    for (const prefix of prefixes) cachedPrefixes.add(name + prefix);
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify(buildResponse(path, buildVerdict(prompt), [prompt.length, read, written])));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    getUrl: (name) => `http://127.0.0.1:${(server.address() as AddressInfo).port}/${name}`,
    statsByName,
    close() {
      server.close().closeAllConnections();
    },
  };
}
