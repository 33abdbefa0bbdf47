// Sign-in sessions. They are in the store, so that every replica of the service accepts and ends the same ones.

import { randomBytes } from "node:crypto";
import { computeDigest } from "../engine/digest.ts";
import { getStoreTime } from "./clock.ts";
import type { SessionRow } from "./schema/service.ts";
import type { Store } from "./store.ts";

/** Returns the cookie's secret, which is not stored. Also deletes the expired sessions. */
export async function createSession(store: Store, session: Omit<SessionRow, "id" | "hash">): Promise<string> {
  const secret = randomBytes(32).toString("hex");
  const row = { ...session, id: randomBytes(6).toString("hex"), hash: computeDigest(secret) };
  await store.query(async (db) => {
    await db.deleteFrom("sessions").where("expires_at", "<=", getStoreTime()).execute();
    await db
      .insertInto("sessions")
      .values(row)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  });
  return secret;
}

export const findActiveSession = (store: Store, secret: string): Promise<SessionRow | undefined> =>
  store.query((db) =>
    db
      .selectFrom("sessions")
      .selectAll()
      .where("hash", "=", computeDigest(secret))
      .where("expires_at", ">", getStoreTime())
      .executeTakeFirst(),
  );

export const deleteSession = (store: Store, secret: string): Promise<SessionRow | undefined> =>
  store.query((db) =>
    db.deleteFrom("sessions").where("hash", "=", computeDigest(secret)).returningAll().executeTakeFirst(),
  );

/** `user` is a name or an OIDC subject. */
export const deleteUserSessions = (store: Store, user: string): Promise<SessionRow[]> =>
  store.query((db) =>
    db
      .deleteFrom("sessions")
      .where((row) => row("name", "=", user).or("subject", "=", user))
      .where("expires_at", ">", getStoreTime())
      .returningAll()
      .execute(),
  );
