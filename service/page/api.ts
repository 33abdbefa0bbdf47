import { EventSourceParserStream } from "eventsource-parser/stream";
import type { Page, Problem, RunProgress, SignInStatus } from "../api/schemas.ts";
import { clearCredential, getCredentialHeaders } from "./session.ts";

export type Query = Record<string, string | number | null | undefined>;

interface Options extends Omit<RequestInit, "headers"> {
  query?: Query;
  headers?: Record<string, string>;
  /** Overrides the saved token. */
  token?: string;
}

export function formatQueryString(query: Query): string {
  const entries = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return entries.length > 0 ? `?${new URLSearchParams(entries)}` : "";
}

export const buildRunPath = (runId: string, ...rest: string[]): string =>
  ["runs", runId, ...rest].map(encodeURIComponent).join("/");

/** The URL is relative, so that the page works behind a proxy's path prefix. */
export async function sendRequest(
  path: string,
  { query = {}, headers, token, ...init }: Options = {},
): Promise<Response> {
  const response = await fetch(`api/v1/${path}${formatQueryString(query)}`, {
    ...init,
    headers: { ...headers, ...getCredentialHeaders(token) },
  }).catch(() => Promise.reject(new Error("The service does not answer.")));
  if (response.ok) return response;
  const problem: Problem | null = await response.json().catch(() => null);
  const message = problem?.error?.message ?? `The service answered ${response.status}.`;
  if (response.status === 401 && token === undefined) clearCredential(message);
  throw new Error(message);
}

export const getJson = async <Result>(path: string, query?: Query): Promise<Result> =>
  (await sendRequest(path, { query })).json();

export const getSignInStatus = (): Promise<SignInStatus> => getJson("../../auth/status");

export async function postJson<Result>(path: string, body: object, headers?: Record<string, string>): Promise<Result> {
  const jsonHeaders = { ...headers, "content-type": "application/json" };
  return (await sendRequest(path, { method: "POST", body: JSON.stringify(body), headers: jsonHeaders })).json();
}

export async function fetchAllItems<Item>(path: string, query: Query): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | null = null;
  do {
    const page: Page<Item> = await getJson(path, { ...query, cursor });
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

/** Resolves to true when the run ends, or false if the stream closes first. EventSource cannot send headers. */
export async function streamRunProgress(
  runId: string,
  signal: AbortSignal,
  onProgress: (progress: RunProgress) => void,
): Promise<boolean> {
  const { body } = await sendRequest(buildRunPath(runId, "events"), { signal });
  const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
  for (let next = await events?.read(); next?.value; next = await events?.read()) {
    if (next.value.event === "end") return true;
    onProgress(JSON.parse(next.value.data));
  }
  return false;
}
