import { UserError } from "../engine/errors.ts";
import { isLoopbackUrl } from "../providers/urls.ts";
import { readEnvironment } from "./environment.ts";
import type { Context } from "./options.ts";

const DEFAULT_RETRY_SECONDS = 300;

export interface ServiceSettings {
  /** Without a trailing slash. */
  url: string;
  token: string;
  /** How long a request is retried while the service is unavailable. */
  retrySeconds: number;
}

/** Validates the variable `name` as a URL that will receive a token. Errors omit the value, which may contain one. */
export function readTokenUrl(env: Context["env"], name: string): string {
  const url = URL.parse(env[name]?.trim() ?? "");
  if (!url || !/^https?:$/.test(url.protocol)) throw new UserError(`${name} must be a URL that starts with https://.`);
  if (url.username || url.password || url.search || url.hash)
    throw new UserError(`${name} must have no user name, password, query or fragment.`);
  if (url.protocol === "http:" && !isLoopbackUrl(url.href) && env.REMIT_ALLOW_HTTP !== "true")
    throw new UserError(
      `${name} is ${url.origin}, which would send the token unencrypted. Use https, or set REMIT_ALLOW_HTTP=true on a trusted network.`,
    );
  return url.href.replace(/\/+$/, "");
}

/** Validates before use, because `fetch` quotes an invalid header value in its error. */
export function readToken(env: Context["env"], name: string): string {
  const token = env[name]?.trim();
  if (!token) throw new UserError(`${name} is not set.`);
  if (!/^[!-~]+$/.test(token)) throw new UserError(`${name} must be printable ASCII with no spaces.`);
  return token;
}

/** True if either variable is set, so that a missing one is an error and never selects a local store. */
export const isServiceConfigured = (env: Context["env"]): boolean =>
  Boolean(env.REMIT_URL?.trim() || env.REMIT_TOKEN?.trim());

/** Returns null unless commands are to use the service. */
export function readServiceSettings(context: Context): ServiceSettings | null {
  const mergedEnv = readEnvironment(context.cwd, context.env);
  if (!isServiceConfigured(mergedEnv)) return null;
  // A pull request can add a `.env`, which must not decide where the job's token goes.
  const env = context.env.REMIT_TOKEN?.trim() ? context.env : mergedEnv;
  if (!env.REMIT_URL?.trim())
    throw new UserError("REMIT_TOKEN is set, but REMIT_URL is not. Set both in the environment, or both in .env.");
  const retryText = mergedEnv.REMIT_RETRY_SECONDS?.trim() || String(DEFAULT_RETRY_SECONDS);
  if (!/^\d+$/.test(retryText))
    throw new UserError(`REMIT_RETRY_SECONDS must be a whole number, got ${JSON.stringify(retryText)}.`);
  return { url: readTokenUrl(env, "REMIT_URL"), token: readToken(env, "REMIT_TOKEN"), retrySeconds: Number(retryText) };
}
