import { type Dialect, PostgresDialect } from "kysely";
import pg from "pg";
import { isTlsModeRejection, listConnectionStrings } from "./postgres-tls.ts";

/** Returns a pool for the first of `connectionStrings` whose TLS mode the server accepts. */
async function connectPool([connectionString, ...fallbacks]: string[]): Promise<pg.Pool> {
  // PgBouncer rejects other startup parameters, and keeps no session setting in transaction mode.
  const pool = new pg.Pool({
    connectionString,
    application_name: "remit",
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
  });
  // A lost connection also rejects its query, where the error is handled.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  try {
    (await pool.connect()).release();
    return pool;
  } catch (error) {
    await pool.end();
    if (fallbacks.length > 0 && isTlsModeRejection(error as Error)) return connectPool(fallbacks);
    throw error;
  }
}

export const createPostgresDialect = async (url: string): Promise<Dialect> =>
  new PostgresDialect({ pool: await connectPool(listConnectionStrings(url)) });
