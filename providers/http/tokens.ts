import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { computeDigest } from "../../engine/digest.ts";
import type { Endpoint, Secrets } from "../../engine/endpoint.ts";
import { getValueAtPath } from "../../engine/json.ts";
import { parseJson } from "../../engine/text.ts";
import { restoreQueryValues } from "../query-values.ts";
import { CallError } from "../types.ts";
import { parseRetryAfterMs } from "./rate-headers.ts";
import type { Post } from "./transport.ts";

interface Token {
  value: string;
  renewAtMs: number;
}

/** Returns the cached token, or refreshes it if it equals `rejected`. Concurrent callers share one refresh. */
export type TokenSource = (rejected?: string) => Promise<string>;

const COMMAND_TIMEOUT_MS = 60_000;
const tokenSources = new Map<string, TokenSource>();

/** Token sources are shared per set of credentials, across all endpoints and audits in the process. */
export function getTokenSource(endpoint: Endpoint, secrets: Secrets, post: Post): TokenSource | null {
  const { oauth, token_command: command } = endpoint;
  const secret = (oauth && secrets[oauth.client_secret_env]?.trim()) ?? "";
  const fetchToken = oauth ? () => fetchOAuthToken(oauth, secret, post) : command && (() => runTokenCommand(command));
  if (!fetchToken) return null;
  const tokenUrl = restoreQueryValues(oauth?.token_url ?? "", secrets);
  const key = computeDigest({ oauth, tokenUrl, secret, command, authority: endpoint.ca_file });
  const source = tokenSources.get(key) ?? createCachedTokenSource(fetchToken);
  tokenSources.set(key, source);
  return source;
}

function createCachedTokenSource(fetchToken: () => Promise<Token>): TokenSource {
  let token: Token | undefined;
  let pending: Promise<Token> | undefined;
  return async (rejected) => {
    if (!pending && token && token.value !== rejected && Date.now() < token.renewAtMs) return token.value;
    pending ??= fetchToken()
      .then((newToken) => {
        token = newToken;
        return newToken;
      })
      .finally(() => {
        pending = undefined;
      });
    return (await pending).value;
  };
}

async function fetchOAuthToken(oauth: NonNullable<Endpoint["oauth"]>, secret: string, post: Post): Promise<Token> {
  const { client_id, scope, audience } = oauth;
  const inHeader = oauth.client_auth === "basic";
  const basic = btoa(`${encodeURIComponent(client_id)}:${encodeURIComponent(secret)}`);
  const form = new URLSearchParams({
    grant_type: "client_credentials",
    ...(!inHeader && { client_id, client_secret: secret }),
    ...(scope && { scope }),
    ...(audience && { audience }),
  });
  const headers = {
    "content-type": "application/x-www-form-urlencoded",
    accept: "application/json",
    ...(inHeader && { authorization: `Basic ${basic}` }),
  };
  // The request is shared between callers, so it does not use any caller's abort signal.
  const response = await post({ url: oauth.token_url, headers, body: form.toString() }, new AbortController().signal);
  const body = parseJson(response.text);
  const value = getValueAtPath(body, "access_token");
  if (response.status === 200 && typeof value === "string" && value) {
    const seconds = Number(getValueAtPath(body, "expires_in")) || Number.POSITIVE_INFINITY;
    return { value, renewAtMs: Date.now() + seconds * 0.9 * 1000 };
  }
  const code = /^[a-z_]{1,40}$/.exec(String(getValueAtPath(body, "error") ?? ""))?.[0];
  const description = `its token server gave no token (HTTP ${response.status}${code ? `, ${code}` : ""})`;
  if (response.status !== 429 && response.status < 500)
    throw new CallError("fatal", `${description}. Check the oauth settings`, { isCredentialError: true });
  throw new CallError("unavailable", description, { retryAfterMs: parseRetryAfterMs(response) });
}

async function runTokenCommand([executable = "", ...args]: string[]): Promise<Token> {
  // The command's output may contain a secret, so only its exit code is reported.
  const { stdout } = await promisify(execFile)(executable, args, { timeout: COMMAND_TIMEOUT_MS }).catch(
    (error: { code?: unknown; signal?: unknown }) => {
      throw new CallError("fatal", `its token_command failed (${error.code ?? error.signal}). Run it to see why`);
    },
  );
  const value = stdout.trim();
  if (!/^[!-~]+$/.test(value)) throw new CallError("fatal", "its token_command must print a token and nothing else");
  return { value, renewAtMs: Number.POSITIVE_INFINITY };
}
