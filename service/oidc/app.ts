// The browser's sign-in routes. A pending sign-in is kept in a cookie, so any replica can finish it.

import { type Context, Hono } from "hono";
import * as z from "zod";
import { getErrorMessage } from "../../engine/errors.ts";
import { formatList, parseJson, truncateText } from "../../engine/text.ts";
import { logAccess } from "../../store/access-log.ts";
import { getStoreTime } from "../../store/clock.ts";
import { createSession, deleteSession, findActiveSession } from "../../store/sessions.ts";
import { SESSION_ENDED_MESSAGE, toUserActor, withStoreTimeout } from "../access.ts";
import type { Service } from "../api/app.ts";
import type { SignInStatus } from "../api/schemas.ts";
import { assertSameOrigin, readCookie, SESSION_COOKIE, writeCookie } from "./cookies.ts";
import { createIdentityProvider, type Identity } from "./provider.ts";
import { type OidcSettings, resolveGrants } from "./settings.ts";

const SIGN_IN_TIMEOUT_SECONDS = 600;
const ERROR_COOKIE = "remit_sign_in_error";
const MAX_ERROR_LENGTH = 400;
const MAX_LISTED_GROUPS = 5;

/** Only a fragment of this page, so that a sign-in link cannot redirect elsewhere. */
const fragmentSchema = z
  .string()
  .regex(/^#[!-~]{1,1000}$/)
  .catch("");
const pendingSignInSchema = z.object({
  state: z.string(),
  nonce: z.string(),
  codeVerifier: z.string(),
  fragment: fragmentSchema,
});

/** One cookie per `state`, so that several tabs can sign in at once. */
const getPendingCookieName = (state = ""): string => `remit_sign_in_${state.replaceAll(/[^\w-]/g, "").slice(0, 16)}`;

function describeMissingAccess({ name, groupNames }: Identity, { groups_claim }: OidcSettings): string {
  if (groupNames === null)
    return `${name} has no access: the identity provider sent no "${groups_claim}" claim. Ask the service's operator.`;
  const groupList = formatList(groupNames, MAX_LISTED_GROUPS) || "none";
  return `${name} has no access: no group is mapped to a team and role. Ask the service's operator. Your groups: ${groupList}.`;
}

/** Uses only the message and the OAuth error code, since the error's `cause` may contain tokens. */
function describeProviderError(error: unknown): string {
  const code = (error as { error?: unknown }).error;
  return `Sign-in with the identity provider failed: ${typeof code === "string" ? code : getErrorMessage(error)}.`;
}

export function createSignInApp({ store, log, oidc: settings }: Service): Hono {
  const app = new Hono();
  if (!settings)
    return app.get("/status", (context) => context.json<SignInStatus>({ url: null, has_session: false, error: null }));
  const provider = createIdentityProvider(settings);

  /** The message is passed in a cookie, so that a link cannot put text on the sign-in page. */
  const redirectWithError = (context: Context, message: string): Response => {
    log.warn({ reason: message }, "a sign-in failed");
    writeCookie(context, settings, ERROR_COOKIE, truncateText(message, MAX_ERROR_LENGTH).toWellFormed(), 60);
    return context.redirect(settings.url);
  };

  app.get("/status", async (context) => {
    const secret = readCookie(context, settings, SESSION_COOKIE);
    const session = secret && (await withStoreTimeout(findActiveSession(store, secret)));
    const has_session = !!session && resolveGrants(settings, JSON.parse(session.group_names)).length > 0;
    const signInError = readCookie(context, settings, ERROR_COOKIE);
    if (signInError) writeCookie(context, settings, ERROR_COOKIE);
    const error = signInError || (secret && !has_session ? SESSION_ENDED_MESSAGE : null);
    return context.json<SignInStatus>({ url: `${settings.url}auth/sign-in`, has_session, error });
  });

  app.get("/sign-in", async (context) => {
    const signIn = await provider.startSignIn().catch(describeProviderError);
    if (typeof signIn === "string") return redirectWithError(context, signIn);
    const { url, checks } = signIn;
    const pendingSignIn = JSON.stringify({ ...checks, fragment: fragmentSchema.parse(context.req.query("fragment")) });
    writeCookie(context, settings, getPendingCookieName(checks.state), pendingSignIn, SIGN_IN_TIMEOUT_SECONDS);
    return context.redirect(url);
  });

  app.get("/callback", async (context) => {
    const cookieName = getPendingCookieName(context.req.query("state"));
    const pendingSignIn = pendingSignInSchema.safeParse(
      parseJson(readCookie(context, settings, cookieName) ?? ""),
    ).data;
    if (!pendingSignIn)
      return redirectWithError(context, "The sign-in has expired, or was started in another browser. Try again.");
    writeCookie(context, settings, cookieName);
    const { search } = new URL(context.req.url);
    const identity = await provider.finishSignIn(search, pendingSignIn).catch(describeProviderError);
    if (typeof identity === "string") return redirectWithError(context, identity);

    const { subject, name, groupNames } = identity;
    const outcome = resolveGrants(settings, groupNames ?? []).length > 0 ? "allowed" : "denied";
    await withStoreTimeout(
      logAccess(store, toUserActor(identity), { action: "sign_in", operation: "signIn", outcome }),
    );
    if (outcome === "denied") {
      writeCookie(context, settings, SESSION_COOKIE);
      return redirectWithError(context, describeMissingAccess(identity, settings));
    }
    const lifetimeSeconds = Math.ceil(settings.session_hours * 3600);
    const expires_at = getStoreTime() + lifetimeSeconds * 1000;
    const secret = await createSession(store, { subject, name, group_names: JSON.stringify(groupNames), expires_at });
    writeCookie(context, settings, SESSION_COOKIE, secret, lifetimeSeconds);
    return context.redirect(settings.url + pendingSignIn.fragment);
  });

  app.post("/sign-out", async (context) => {
    assertSameOrigin(context, settings);
    const secret = readCookie(context, settings, SESSION_COOKIE);
    const session = secret && (await withStoreTimeout(deleteSession(store, secret)));
    if (session) await logAccess(store, toUserActor(session), { action: "sign_out", operation: "signOut" });
    writeCookie(context, settings, SESSION_COOKIE);
    return context.body(null, 204);
  });
  return app;
}
