import { randomBytes } from "node:crypto";
import { computeDigest } from "../engine/digest.ts";
import { UserError } from "../engine/errors.ts";
import { getStoreTime } from "./clock.ts";
import type { TokenRow } from "./schema/service.ts";
import type { Db, Store } from "./store.ts";

export type TokenGrant = Pick<TokenRow, "name" | "team" | "access" | "expires_at">;

export interface NewToken {
  token: TokenRow;
  /** Not stored, so it cannot be retrieved later. */
  secret: string;
}

/** The prefix lets secret scanners recognize a token. */
const TOKEN_PATTERN = /^remit_[0-9a-f]{64}$/;
const USED_AT_UPDATE_INTERVAL_MS = 60_000;

export function getTokenState({ revoked_at, expires_at }: TokenRow): "active" | "revoked" | "expired" {
  if (revoked_at !== null) return "revoked";
  return expires_at !== null && expires_at <= getStoreTime() ? "expired" : "active";
}

/** The secret has 256 random bits, so a fast hash is sufficient. */
function generateToken(grant: TokenGrant): NewToken {
  const secret = `remit_${randomBytes(32).toString("hex")}`;
  const timestamps = { created_at: getStoreTime(), revoked_at: null, used_at: null };
  return {
    secret,
    token: { ...grant, ...timestamps, id: randomBytes(6).toString("hex"), hash: computeDigest(secret) },
  };
}

const insertToken = (db: Db, token: TokenRow): Promise<unknown> =>
  db
    .insertInto("tokens")
    .values(token)
    .onConflict((conflict) => conflict.column("hash").doNothing())
    .execute();

export async function createToken(store: Store, grant: TokenGrant): Promise<NewToken> {
  const newToken = generateToken(grant);
  await store.query((db) => insertToken(db, newToken.token));
  return newToken;
}

/** Null when the store has ever had a token, so that a restart does not undo revoking them all. */
export function createFirstToken(store: Store): Promise<NewToken | null> {
  const newToken = generateToken({ name: "first", team: null, access: "run", expires_at: null });
  return store.transact("tokens", async (db) => {
    if (await db.selectFrom("tokens").select("id").where("id", "!=", newToken.token.id).executeTakeFirst()) return null;
    await insertToken(db, newToken.token);
    return newToken;
  });
}

export const listTokens = (store: Store): Promise<TokenRow[]> =>
  store.query((db) => db.selectFrom("tokens").selectAll().orderBy("created_at").orderBy("id").execute());

/** `idOrSecret` may be the secret, since a leaked token is found without its id. */
export async function revokeToken(store: Store, idOrSecret: string): Promise<TokenRow> {
  const token = await store.query((db) =>
    db
      .updateTable("tokens")
      .set((row) => ({ revoked_at: row.fn.coalesce("revoked_at", row.val(getStoreTime())) }))
      .where((row) => row.or([row("id", "=", idOrSecret), row("hash", "=", computeDigest(idOrSecret))]))
      .returningAll()
      .executeTakeFirst(),
  );
  if (!token) throw new UserError("There is no such token. `remit token list` gives their ids.");
  return token;
}

/** Also finds a revoked or expired token. Not cached, so that a revocation takes effect immediately in every process. */
export async function findToken(store: Store, secret: string): Promise<TokenRow | null> {
  if (!TOKEN_PATTERN.test(secret)) return null;
  const token = await store.query((db) =>
    db.selectFrom("tokens").selectAll().where("hash", "=", computeDigest(secret)).executeTakeFirst(),
  );
  if (!token || getTokenState(token) !== "active") return token ?? null;
  const used_at = getStoreTime();
  if (used_at - (token.used_at ?? 0) > USED_AT_UPDATE_INTERVAL_MS) {
    // Authentication must still work when the disk is full.
    await store
      .query((db) => db.updateTable("tokens").set({ used_at }).where("id", "=", token.id).execute())
      .catch(() => {});
  }
  return token;
}
