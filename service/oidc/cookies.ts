import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { createHttpError } from "../http-error.ts";
import type { OidcSettings } from "./settings.ts";

export const SESSION_COOKIE = "remit_session";

/** Over HTTPS, the `__Host-` prefix makes a cookie `Secure`, and keeps a sibling domain from setting it. */
const getCookiePrefix = ({ url }: OidcSettings): "host" | undefined => (url.startsWith("https:") ? "host" : undefined);

export const readCookie = (context: Context, settings: OidcSettings, name: string): string | undefined =>
  getCookie(context, name, getCookiePrefix(settings));

/** A `maxAgeSeconds` of 0 deletes the cookie. */
export function writeCookie(
  context: Context,
  settings: OidcSettings,
  name: string,
  value = "",
  maxAgeSeconds = 0,
): void {
  // The provider's redirect is cross-site, and needs the other cookies.
  const sameSite = name === SESSION_COOKIE ? "Strict" : "Lax";
  const prefix = getCookiePrefix(settings);
  setCookie(context, name, value, { path: "/", httpOnly: true, sameSite, maxAge: maxAgeSeconds, prefix });
}

/** CSRF protection. Another origin cannot send the header, because the service approves no CORS preflight. */
export function assertSameOrigin({ req }: Context, settings: OidcSettings): void {
  const { origin } = new URL(settings.url);
  if (req.header("x-requested-with") === "remit" && (req.header("origin") ?? origin) === origin) return;
  throw createHttpError(403, `A session cookie needs the header X-Requested-With: remit, and the origin ${origin}.`);
}
