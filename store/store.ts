import { resolve } from "node:path";
import { Kysely, sql } from "kysely";
import pRetry from "p-retry";
import type { Secrets } from "../engine/endpoint.ts";
import { getErrorMessage, isDiskFull, UnavailableError, UserError } from "../engine/errors.ts";
import { syncStoreClock } from "./clock.ts";
import { applyMigrations } from "./migrations.ts";
import type { Tables } from "./tables.ts";

export type Db = Kysely<Tables>;

export type StoreAddress = { kind: "sqlite"; home: string } | { kind: "postgres"; url: string };

export interface Store {
  kind: StoreAddress["kind"];
  /** Runs `operation`, which must be idempotent, and retries it on transient errors such as a database restart. */
  query<T>(operation: (db: Db) => Promise<T>): Promise<T>;
  /** Like `query`, in a transaction. Transactions with the same `lock` name are serialized across processes. */
  transact<T>(lock: string, operation: (db: Db) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** The store is temporarily unavailable. The error is not specific to a run. */
export class StoreError extends UnavailableError {}

export const resolveHomeDirectory = (cwd: string, env: Secrets): string => resolve(cwd, env.REMIT_HOME || ".remit");

export function resolveStoreAddress(cwd: string, env: Secrets): StoreAddress {
  const url = env.REMIT_STORE?.trim();
  if (!url) return { kind: "sqlite", home: resolveHomeDirectory(cwd, env) };
  if (/^postgres(ql)?:\/\//.test(url)) return { kind: "postgres", url };
  throw new UserError("REMIT_STORE must be a postgres:// URL. Unset it to use SQLite in the directory REMIT_HOME.");
}

const RESTART_TIMEOUT_MS = 120_000;
const OPEN_TIMEOUT_MS = 2000;
const TRANSIENT_ERROR_CODES = /^(ECONN|EPIPE|ETIMEDOUT|EAI_AGAIN|SQLITE_BUSY|08|57P0|25P03|40001|40P01|53300|53100)/;
const TRANSIENT_ERROR_MESSAGES = /^Connection terminated|is not queryable$|^timeout exceeded when trying to connect/;

const SQLITE_CODES: Record<number, string> = { 5: "SQLITE_BUSY", 10: "SQLITE_IOERR", 13: "SQLITE_FULL" };

function getErrorCode(error: unknown): string {
  const { code, errcode = 0 } = (error ?? {}) as { code?: unknown; errcode?: number };
  // The low byte of an extended result code is the primary result code.
  return SQLITE_CODES[errcode & 0xff] ?? String(code);
}

const isTransientError = (error: unknown): boolean =>
  TRANSIENT_ERROR_CODES.test(getErrorCode(error)) || TRANSIENT_ERROR_MESSAGES.test(getErrorMessage(error));

const retryTransientErrors = <T>(operation: () => Promise<T>, timeoutMs: number): Promise<T> =>
  pRetry(operation, {
    retries: Infinity,
    minTimeout: 20,
    maxTimeout: 1000,
    maxRetryTime: timeoutMs,
    shouldRetry: ({ error }) => isTransientError(error),
  });

const describeStoreLocation = (address: StoreAddress): string =>
  address.kind === "sqlite" ? `in ${address.home}` : "at REMIT_STORE";

function describeErrorCause(error: unknown): string {
  const code = getErrorCode(error);
  // SQLite reports SQLITE_IOERR when its shared-memory file cannot grow or a disk quota is exceeded.
  if (code === "SQLITE_IOERR") return "its disk is full or failing.";
  return code === "SQLITE_FULL" || isDiskFull(error) ? "its disk is full." : getErrorMessage(error) || code;
}

/** The idle timeout ends the transaction of a suspended process, which would otherwise keep `lock`. */
const acquireTransactionLock = (transaction: Db, lock: string): Promise<unknown> =>
  sql`select set_config('idle_in_transaction_session_timeout', '5s', true), pg_advisory_xact_lock(hashtext(${lock}))`.execute(
    transaction,
  );

async function connectStore(address: StoreAddress): Promise<Store> {
  const dialect =
    address.kind === "sqlite"
      ? (await import("./sqlite.ts")).createSqliteDialect(address.home)
      : await (await import("./postgres.ts")).createPostgresDialect(address.url);
  const db = new Kysely<Tables>({ dialect });
  const runLockedTransaction = <T>(lock: string, operation: (db: Db) => Promise<T>): Promise<T> =>
    db.transaction().execute(async (transaction) => {
      // SQLite already serializes write transactions.
      if (address.kind === "postgres") await acquireTransactionLock(transaction, lock);
      return operation(transaction);
    });
  const withSyncedClock = <T>(operation: () => Promise<T>): Promise<T> =>
    address.kind === "postgres" ? syncStoreClock(db).then(operation) : operation();
  try {
    await withSyncedClock(() => runLockedTransaction("migrations", applyMigrations));
  } catch (error) {
    await db.destroy();
    throw error;
  }
  const runWithRetry = <T>(operation: () => Promise<T>): Promise<T> =>
    retryTransientErrors(() => withSyncedClock(operation), RESTART_TIMEOUT_MS).catch((error) => {
      if (!isTransientError(error) && !/^SQLITE_(FULL|IOERR)/.test(getErrorCode(error))) throw error;
      throw new StoreError(`Cannot use the store ${describeStoreLocation(address)}: ${describeErrorCause(error)}`);
    });
  return {
    kind: address.kind,
    query: (operation) => runWithRetry(() => operation(db)),
    transact: (lock, operation) => runWithRetry(() => runLockedTransaction(lock, operation)),
    close: () => db.destroy(),
  };
}

/** Opens the store, creating or migrating it as needed. Transient errors are retried for `timeoutMs`. */
export async function openStore(address: StoreAddress, timeoutMs = OPEN_TIMEOUT_MS): Promise<Store> {
  try {
    return await retryTransientErrors(() => connectStore(address), timeoutMs);
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new StoreError(`Cannot open the store ${describeStoreLocation(address)}: ${describeErrorCause(error)}`);
  }
}

export async function pingStore(store: Store): Promise<void> {
  await store.query((db) => db.selectFrom("store_format").select("version").execute());
}
