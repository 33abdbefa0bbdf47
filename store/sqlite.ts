import { existsSync, mkdirSync, readdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
} from "kysely";
import pLimit, { type LimitFunction } from "p-limit";

export const getSqlitePath = (home: string): string => join(home, "store.sqlite");

/** One mutex per database file, shared by all of this process's connections to it. */
const fileLocks = new Map<string, LimitFunction>();

const STATEMENT_CACHE_LIMITS = { statements: 300, length: 2000 };

function prepareStatement(database: DatabaseSync, sql: string): SqliteStatement {
  const statement = database.prepare(sql);
  return {
    reader: statement.columns().length > 0,
    all: (values) => statement.all(...(values as SQLInputValue[])),
    run: (values) => statement.run(...(values as SQLInputValue[])),
    iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
  };
}

/** Caches prepared statements: Kysely prepares each query again, which costs about as much as running it. */
function withStatementCache(database: DatabaseSync): SqliteDatabase {
  const statementCache = new Map<string, SqliteStatement>();
  return {
    close: () => database.close(),
    prepare(sql) {
      if (sql.length > STATEMENT_CACHE_LIMITS.length) return prepareStatement(database, sql);
      if (statementCache.size > STATEMENT_CACHE_LIMITS.statements) statementCache.clear();
      return statementCache.getOrInsertComputed(sql, () => prepareStatement(database, sql));
    },
  };
}

/** A deferred `begin` fails at its first write when another process wrote first, regardless of the busy timeout. */
class ImmediateDriver extends SqliteDriver {
  private readonly fileLock: LimitFunction;
  private releaseLock = (): void => {};

  constructor(database: SqliteDatabase, file: string) {
    super({ database });
    this.fileLock = fileLocks.getOrInsertComputed(realpathSync(file), () => pLimit(1));
  }

  /** SQLite blocks the thread while it waits for a lock, so it would deadlock with a holder in the same process. */
  override async acquireConnection(): Promise<DatabaseConnection> {
    const connection = await super.acquireConnection();
    await new Promise<void>((onAcquired) => {
      this.fileLock(
        () =>
          new Promise<void>((release) => {
            this.releaseLock = release;
            onAcquired();
          }),
      );
    });
    return connection;
  }

  override async releaseConnection(): Promise<void> {
    this.releaseLock();
    await super.releaseConnection();
  }

  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw("begin immediate"));
  }

  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    // On a full disk SQLite has already rolled back, and this error would mask the original one.
    await super.rollbackTransaction(connection).catch(() => {});
  }
}

export function createSqliteDialect(home: string): Dialect {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  // A kill or a full disk can leave .gitignore empty. A directory that contains other files is not modified.
  const isEmptyGitignore = (name: string): boolean => name === ".gitignore" && statSync(join(home, name)).size === 0;
  if (readdirSync(home).every(isEmptyGitignore)) writeFileSync(join(home, ".gitignore"), "*\n");
  // Journal files inherit this file's mode. Reopening an existing file would drop the process's POSIX locks on it.
  if (!existsSync(getSqlitePath(home))) writeFileSync(getSqlitePath(home), "", { flag: "a", mode: 0o600 });
  const rawDatabase = new DatabaseSync(getSqlitePath(home), { timeout: 30_000 });
  for (const setting of ["journal_mode = wal", "synchronous = normal", "foreign_keys = on", "secure_delete = on"]) {
    rawDatabase.exec(`pragma ${setting}`);
  }
  const database = withStatementCache(rawDatabase);
  return new (class extends SqliteDialect {
    override createDriver(): Driver {
      return new ImmediateDriver(database, getSqlitePath(home));
    }
  })({ database });
}
