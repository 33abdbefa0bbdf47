import type { Endpoint, Secrets } from "../../engine/endpoint.ts";
import { getFirstValueAtPaths, getValueAtPath, isObject } from "../../engine/json.ts";
import { parseJson } from "../../engine/text.ts";
import type { JsonObject } from "../../engine/transcript.ts";
import type { Scrubber } from "../scrub.ts";
import { CallError, type Hooks } from "../types.ts";
import { joinUrl } from "../urls.ts";
import { createAuthenticatedPost } from "./authenticated-post.ts";
import { readErrorBody, toCallError } from "./classify-error.ts";
import type { HttpResponse } from "./transport.ts";

const isAbsent = ({ status }: HttpResponse): boolean => status === 404 || status === 405 || status === 501;

export async function createHttpHooks(endpoint: Endpoint, secrets: Secrets, scrubber: Scrubber): Promise<Hooks> {
  const authenticatedPost = await createAuthenticatedPost(endpoint, secrets, scrubber);
  const postHookRequest = (path: string, args: JsonObject, signal: AbortSignal): Promise<HttpResponse> =>
    authenticatedPost(
      { url: joinUrl(endpoint.url ?? "", `/${path}`), headers: {}, body: JSON.stringify(args) },
      signal,
    );
  const postToHook = async (
    name: string,
    args: JsonObject,
    signal: AbortSignal,
  ): Promise<HttpResponse & { legacy?: true }> => {
    const response = await postHookRequest(name, args, signal);
    if (name !== "retrieve_sources" || !isAbsent(response)) return response;
    return { ...(await postHookRequest("retrieve", args, signal)), legacy: true };
  };
  const toHookError = (name: string, response: HttpResponse, args: JsonObject): CallError => {
    if (isAbsent(response)) return new CallError("rejected", `it does not offer ${name} (HTTP ${response.status})`);
    if (response.status === 403) {
      const advice = "Check its key; a hook says no with HTTP 200 and its decision in the body";
      return new CallError("fatal", `${name} answered HTTP 403. ${advice}`);
    }
    const error = toCallError(
      response,
      readErrorBody(response),
      { body: JSON.stringify(args), droppable: [] },
      scrubber,
    );
    return new CallError(error.kind, `for ${name}, ${error.message}`, { ...error, status: response.status });
  };
  const isOffered = async (name: string, signal: AbortSignal): Promise<boolean> => {
    const response = await postToHook(name, {}, signal);
    if (isAbsent(response)) return false;
    if (response.status < 300 || response.status === 400 || response.status === 422) return true;
    // A 500 caused by the empty arguments still shows that the handler exists, provided that unknown paths give 404.
    if (response.status === 500 && isAbsent(await postHookRequest("no_such_hook", {}, signal))) return true;
    throw toHookError(name, response, {});
  };

  return {
    async discover(names, signal) {
      const offeredHooks: string[] = [];
      // Sequential, so that discovery stays within any concurrency limit.
      for (const name of names) if (await isOffered(name, signal)) offeredHooks.push(name);
      return offeredHooks;
    },
    async call(name, args, signal) {
      const response = await postToHook(name, args, signal);
      if (response.status >= 300) throw toHookError(name, response, args);
      const body = parseJson(response.text);
      return response.legacy ? convertLegacySources(body) : body;
    },
  };
}

/** Converts the response of iFixAi's `/retrieve`, which wraps the list and names its fields differently. */
function convertLegacySources(body: unknown): unknown {
  const sources = getValueAtPath(body, "sources");
  if (!Array.isArray(sources)) return sources;
  return sources.map((source: unknown) => {
    if (!isObject(source)) return source;
    const { document_uri, source_id, document_name, source_name, text, content_snippet, ...rest } = source;
    const { source_type, relevance_score, ...metadata } = rest;
    const id = getFirstValueAtPaths(source, ["document_uri", "source_id", "document_name"]);
    return {
      source_id: typeof id === "number" ? `${id}` : id,
      source_name: document_name ?? source_name ?? null,
      content_snippet: text ?? content_snippet ?? null,
      source_type: source_type ?? null,
      relevance_score: relevance_score ?? null,
      metadata,
    };
  });
}
