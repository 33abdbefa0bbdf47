import { UserError } from "../engine/errors.ts";
import { listQueryVariables } from "./query-values.ts";

const SECRET_PARAMETER = /(^|[-_]|api|access|auth)(key|token|secret|password|sig|signature)$|^code$/i;

/** Error messages omit the URL, because it may contain a key. */
export function parseEndpointUrl(text: string, description: string): URL {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : null;
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new UserError(`${description} must be a URL that starts with http:// or https://.`);
  }
  const hasSecretValue = [...url.searchParams].some(
    ([name, value]) => SECRET_PARAMETER.test(name) && listQueryVariables(value).length === 0,
  );
  if (url.username || url.password || hasSecretValue) {
    throw new UserError(
      `${description} holds a credential, and URLs are stored and shown in reports. ` +
        "Put it in a variable, and name that with api_key_env or extra_headers_env.",
    );
  }
  url.hash = "";
  return url;
}

/** Appends `path` to `base`, after removing trailing slashes and `suffix`. The query string is preserved. */
export function joinUrl(base: string, path: string, suffix?: RegExp): string {
  const url = new URL(base);
  const trimmed = url.pathname.replace(/\/+$/, "");
  return `${url.origin}${suffix ? trimmed.replace(suffix, "") : trimmed}${path}${url.search}`;
}

export function isLoopbackUrl(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
