import type { Context } from "hono";
import type { AccessGrant, Actor } from "../engine/access.ts";
import { findActiveSession } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import { findToken, getTokenState } from "../store/tokens.ts";
import type { Caller } from "./api/schemas.ts";
import { createHttpError } from "./http-error.ts";
import { assertSameOrigin, readCookie, SESSION_COOKIE } from "./oidc/cookies.ts";
import { ALL_TEAMS, type OidcSettings, resolveGrants } from "./oidc/settings.ts";

export const SESSION_ENDED_MESSAGE = "Your session has ended. Sign in again.";
const STORE_TIMEOUT_MS = 5000;

/** Rejects with a 503 after STORE_TIMEOUT_MS. The store itself retries for minutes while a database restarts. */
export function withStoreTimeout<T>(query: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(createHttpError(503, "The store does not answer.")), STORE_TIMEOUT_MS);
    query.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** An authenticated token or session. `grants` has the highest role first. */
export interface Credential {
  id: string;
  actor: Actor;
  grants: [AccessGrant, ...AccessGrant[]];
}

export const toUserActor = ({ subject, name }: { subject: string; name: string }): Actor => ({
  actor_kind: "user",
  actor_id: subject,
  actor: name,
});

const createUnauthorizedError = (message: string): Error =>
  createHttpError(401, message, { "www-authenticate": 'Bearer realm="remit"' });

async function authenticateToken(store: Store, authorization = ""): Promise<Credential> {
  const secret = /^bearer +(\S+)$/i.exec(authorization)?.[1];
  if (!secret)
    throw createUnauthorizedError(
      "Send a token as `Authorization: Bearer TOKEN`. `remit token create NAME` makes one.",
    );
  const token = await withStoreTimeout(findToken(store, secret));
  if (!token) throw createUnauthorizedError("The token is unknown, expired or revoked.");
  const { id, name, team, access } = token;
  const state = getTokenState(token);
  if (state !== "active") throw createUnauthorizedError(`The token ${id} (${name}) is ${state}.`);
  return { id, actor: { actor_kind: "token", actor_id: id, actor: name }, grants: [{ team, access }] };
}

/** Accepts a token in the Authorization header, else a session cookie. A token in a URL would reach logs. */
export async function authenticateRequest(context: Context, store: Store, oidc?: OidcSettings): Promise<Credential> {
  const authorization = context.req.header("authorization");
  if (!oidc || authorization !== undefined) return authenticateToken(store, authorization);
  const secret = readCookie(context, oidc, SESSION_COOKIE);
  if (!secret && !context.req.header("x-requested-with")) return authenticateToken(store);
  assertSameOrigin(context, oidc);
  const session = secret && (await withStoreTimeout(findActiveSession(store, secret)));
  const [grant, ...otherGrants] = session ? resolveGrants(oidc, JSON.parse(session.group_names)) : [];
  if (!session || !grant) throw createUnauthorizedError(SESSION_ENDED_MESSAGE);
  return { id: session.id, actor: toUserActor(session), grants: [grant, ...otherGrants] };
}

/**
 * Selects the one grant that a request uses: the highest that covers all of `runTeams`, else that of `selectedTeam`.
 * One team's role therefore never applies to another team's data.
 */
export function resolveCaller(
  { id, actor, grants }: Credential,
  selectedTeam?: string,
  runTeams: (string | null)[] = [],
): Caller {
  const coversRuns = ({ team }: AccessGrant): boolean =>
    runTeams.length > 0 && runTeams.every((runTeam) => team === null || team === runTeam);
  const grant = grants.find(coversRuns) ?? grants.find(({ team }) => (team ?? ALL_TEAMS) === selectedTeam) ?? grants[0];
  return { id, name: actor.actor, ...grant, kind: actor.actor_kind === "user" ? "user" : "token", grants };
}
