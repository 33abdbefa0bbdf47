import { randomBytes } from "node:crypto";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readEnvironment } from "../config/environment.ts";
import type { Context } from "../config/options.ts";
import { isServiceConfigured } from "../config/service-settings.ts";
import { UserError } from "../engine/errors.ts";
import { createRunId } from "../engine/run-id.ts";
import { getRun, listRuns } from "../store/runs.ts";
import { openStore, resolveHomeDirectory, resolveStoreAddress, type Store } from "../store/store.ts";
import type { RunRow } from "../store/tables.ts";
import type { Workspace } from "../workers/workspace.ts";

export const getProcessContext = (): Context => ({ cwd: process.cwd(), env: process.env });

export async function openWorkspace({ cwd, env: processEnv }: Context, openTimeoutMs?: number): Promise<Workspace> {
  const env = readEnvironment(cwd, processEnv);
  if (isServiceConfigured(env))
    throw new UserError(
      "This needs the store, so it cannot work through the service. Unset REMIT_URL and REMIT_TOKEN to use a store. Through the service, Remit has run, resume, status, cancel, runs, show, report and compare.",
    );
  const store = await openStore(resolveStoreAddress(cwd, env), openTimeoutMs);
  return { store, cwd, env, home: resolveHomeDirectory(cwd, env) };
}

export async function withWorkspace<T>(
  context: Context,
  callback: (workspace: Workspace) => Promise<T>,
  openTimeoutMs?: number,
): Promise<T> {
  const workspace = await openWorkspace(context, openTimeoutMs);
  try {
    return await callback(workspace);
  } finally {
    await workspace.store.close();
  }
}

/** Like `withWorkspace`, but uses a temporary empty store instead of creating a missing SQLite store. */
export async function withStoredRuns<T>(context: Context, callback: (workspace: Workspace) => Promise<T>): Promise<T> {
  const address = resolveStoreAddress(context.cwd, readEnvironment(context.cwd, context.env));
  if (address.kind !== "sqlite") return withWorkspace(context, callback);
  const { getSqlitePath } = await import("../store/sqlite.ts");
  if (existsSync(getSqlitePath(address.home))) return withWorkspace(context, callback);
  const tempDirectory = mkdtempSync(join(tmpdir(), "remit-"));
  try {
    return await withWorkspace({ ...context, env: { ...context.env, REMIT_HOME: tempDirectory } }, callback);
  } finally {
    rmSync(tempDirectory, { recursive: true });
  }
}

export const generateRunId = (): string => createRunId(Date.now(), randomBytes(3).toString("hex"));

/** `runIdOrAlias` is a run id or `latest`. `filter` applies only to `latest`. */
export async function findRun(
  store: Store,
  runIdOrAlias: string,
  filter: { name?: string; state?: "finished" } = {},
): Promise<RunRow> {
  if (runIdOrAlias !== "latest") return getRun(store, runIdOrAlias);
  const [latest] = await listRuns(store, { ...filter, limit: 1 });
  if (!latest)
    throw new UserError(`There is no ${filter.state ?? "earlier"} run${filter.name ? ` of ${filter.name}` : ""} yet.`);
  return latest;
}
