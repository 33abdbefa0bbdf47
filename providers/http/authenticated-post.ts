import * as z from "zod";
import { type Endpoint, identifiesUsersByKeyOnly, type Secrets } from "../../engine/endpoint.ts";
import { parseJson } from "../../engine/text.ts";
import type { Speaker } from "../../engine/transcript.ts";
import { listQueryVariables, restoreQueryValues } from "../query-values.ts";
import type { Scrubber } from "../scrub.ts";
import { CallError } from "../types.ts";
import { getTokenSource } from "./tokens.ts";
import { createTransport, type HttpRequest, type HttpResponse } from "./transport.ts";

/** Posts JSON with the endpoint's credentials, or with the speaker's own key where there is one. */
export type AuthenticatedPost = (
  httpRequest: HttpRequest,
  signal: AbortSignal,
  speaker?: Speaker,
) => Promise<HttpResponse>;

/** Wraps the HTTP exchange of a chat, to record or replay responses. */
export type Interceptor = (post: AuthenticatedPost, scrubber: Scrubber) => AuthenticatedPost;

const JSON_HEADERS = { "content-type": "application/json", accept: "application/json", "user-agent": "remit" };

export async function createAuthenticatedPost(
  endpoint: Endpoint,
  secrets: Secrets,
  scrubber: Scrubber,
): Promise<AuthenticatedPost> {
  const post = createTransport(endpoint);
  const withQueryValues = (request: HttpRequest): HttpRequest => ({
    ...request,
    url: restoreQueryValues(request.url, secrets),
  });
  // A server echoes a query value after decoding it.
  for (const name of [endpoint.url, endpoint.oauth?.token_url].flatMap(listQueryVariables))
    scrubber.addSecret(new URLSearchParams(`value=${secrets[name]}`).get("value") ?? "");
  const getToken = getTokenSource(endpoint, secrets, (request, signal) => post(withQueryValues(request), signal));
  const extra = parseExtraHeaders(endpoint, secrets);
  for (const value of Object.values(extra)) scrubber.addSecret(value);
  const signRequest = endpoint.aws && (await import("./aws.ts")).createAwsSigner(endpoint.aws, secrets);

  return async (httpRequest, signal, speaker) => {
    const userKey = getUserKeyVariable(endpoint, speaker);
    const sendWithKey = async (key: string | undefined): Promise<HttpResponse> => {
      if (key) scrubber.addSecret(key);
      const auth = buildAuthHeader(endpoint, key);
      // The user's own key takes precedence over extra headers; otherwise all users would share one identity.
      const headers = { ...JSON_HEADERS, ...auth, ...extra, ...(userKey && auth), ...httpRequest.headers };
      const fullRequest = withQueryValues({ ...httpRequest, headers });
      return post(signRequest ? await signRequest(fullRequest) : fullRequest, signal);
    };
    // Falling back to the endpoint's key would give this speaker that key's permissions.
    if (speaker && !userKey && identifiesUsersByKeyOnly(endpoint)) return sendWithKey(undefined);
    const keyName = userKey ?? endpoint.api_key_env;
    if (keyName || !getToken) return sendWithKey(keyName && secrets[keyName]?.trim());
    const token = await getToken();
    const response = await sendWithKey(token);
    return response.status === 401 ? sendWithKey(await getToken(token)) : response;
  };
}

export function getUserKeyVariable({ identity }: Endpoint, speaker: Speaker | undefined): string | undefined {
  const names = identity?.user_key_env;
  return names && speaker && Object.hasOwn(names, speaker.id) ? names[speaker.id] : undefined;
}

function buildAuthHeader(
  { auth_method: method, provider, api_key_env }: Endpoint,
  key?: string,
): Record<string, string> {
  if (!key || method === "none") return {};
  if (method === "basic") return { authorization: `Basic ${Buffer.from(key).toString("base64")}` };
  if (provider === "azure" && (method === "api_key" || (!method && api_key_env))) return { "api-key": key };
  return method === "api_key" ? { "x-api-key": key } : { authorization: `Bearer ${key}` };
}

const headersSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));

function parseExtraHeaders({ extra_headers_env: variable }: Endpoint, secrets: Secrets): Record<string, string> {
  if (!variable) return {};
  const headers = headersSchema.safeParse(parseJson(secrets[variable] ?? "")).data;
  if (!headers) throw new CallError("fatal", `${variable} must hold a JSON object of header names and values`);
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), `${value}`.trim()]));
}
