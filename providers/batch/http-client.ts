import { parseJson } from "../../engine/text.ts";
import type { AuthenticatedPost } from "../http/authenticated-post.ts";
import { readErrorBody, toCallError } from "../http/classify-error.ts";
import type { HttpRequest } from "../http/transport.ts";
import type { Scrubber } from "../scrub.ts";
import { CallError } from "../types.ts";
import type { BatchIntent } from "./types.ts";

/** How far the provider's clock may be from the store's. */
export const MAX_CLOCK_SKEW_MS = 3_600_000;

type RequestOptions = Partial<Omit<HttpRequest, "url">> & { query?: Record<string, string> };

export interface BatchHttpClient {
  /** The body's text. Null when the status is 404. */
  requestText(path: string, options?: RequestOptions): Promise<string | null>;
  /** An object that has an `id`. Null when the status is 404. */
  getObject<Value>(path: string): Promise<Value | null>;
  /** Posts `body`, and returns the id of the created object. */
  createObject(path: string, body: string, headers?: Record<string, string>): Promise<string>;
  /** The items that may be newer than `intent`, from a listing that starts with the newest. */
  listSince<Item extends { id: string }>(intent: BatchIntent, listing: Listing<Item>): Promise<Item[]>;
}

interface Listing<Item> {
  path: string;
  query?: Record<string, string>;
  cursorParameter: string;
  getCreatedAtMs(item: Item): number;
}

const createMalformedError = (path: string): CallError =>
  new CallError("malformed", `its response to ${path} does not have the batch API's format`);

function parseObject<Value>(path: string, text: string): Value & { id: string } {
  const value = parseJson(text) as (Value & { id: string }) | null | undefined;
  if (typeof value?.id !== "string") throw createMalformedError(path);
  return value;
}

/** Skips lines that are not JSON objects. */
export const parseJsonLines = <Line>(text: string): Line[] =>
  text
    .split("\n")
    .map(parseJson)
    .filter((line) => typeof line === "object" && line !== null) as Line[];

export interface BatchTransport {
  post: AuthenticatedPost;
  scrubber: Scrubber;
  /** Those of the provider's SDK, such as its API version. */
  headers: Record<string, string>;
  signal: AbortSignal;
}

export function createBatchHttpClient(
  { post, scrubber, headers: defaultHeaders, signal }: BatchTransport,
  buildUrl: (path: string) => string,
): BatchHttpClient {
  async function requestText(path: string, options: RequestOptions = {}): Promise<string | null> {
    const { method = "GET", body = "", headers, query = {} } = options;
    const url = new URL(buildUrl(path));
    const parameters = new URLSearchParams(query).toString();
    url.search = [url.search, parameters].filter(Boolean).join("&");
    const response = await post({ url: url.href, method, body, headers: { ...defaultHeaders, ...headers } }, signal);
    if (response.status === 404) return null;
    if (response.status < 300) return response.text;
    throw toCallError(response, readErrorBody(response), { body, droppable: [] }, scrubber);
  }

  async function requestRequiredText(path: string, options: RequestOptions): Promise<string> {
    const text = await requestText(path, options);
    if (text === null) throw new CallError("fatal", `it answered HTTP 404 to ${path}`);
    return text;
  }

  return {
    requestText,
    async getObject(path) {
      const text = await requestText(path);
      return text === null ? null : parseObject(path, text);
    },
    createObject: async (path, body, headers) =>
      parseObject(path, await requestRequiredText(path, { method: "POST", body, headers })).id,
    async listSince<Item extends { id: string }>({ createdAtMs }: BatchIntent, listing: Listing<Item>) {
      const { path, cursorParameter, getCreatedAtMs } = listing;
      const items = new Map<string, Item>();
      for (let cursor = {}; ;) {
        const text = await requestRequiredText(path, { query: { ...listing.query, limit: "100", ...cursor } });
        const page = parseJson(text) as { data?: Item[]; has_more?: boolean } | null | undefined;
        // A listing that repeats a page would never end.
        if (!Array.isArray(page?.data) || page.data.some(({ id }) => items.has(id))) throw createMalformedError(path);
        const recentItems = page.data.filter((item) => getCreatedAtMs(item) >= createdAtMs - MAX_CLOCK_SKEW_MS);
        for (const item of recentItems) items.set(item.id, item);
        const lastItem = recentItems.at(-1);
        if (!page.has_more || !lastItem || recentItems.length < page.data.length) return [...items.values()];
        cursor = { [cursorParameter]: lastItem.id };
      }
    },
  };
}
