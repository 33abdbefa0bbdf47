import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import type { Secrets } from "../engine/endpoint.ts";
import { getErrorMessage, UserError } from "../engine/errors.ts";

const EXTENSION = process.platform === "win32" ? ".exe" : "";
const EXECUTABLE_NAME = `temporal${EXTENSION}`;
/** The SDK's default of 5 s is too short when the operating system scans a new binary before it runs it. */
const FIRST_LAUNCH_TIMEOUT = "2 minutes";

const findOnPath = (name: string, env: Secrets): string | undefined =>
  (env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((directory) => join(directory, name + EXTENSION))
    .find(existsSync);

async function installFromCondaForge(conda: string, directory: string): Promise<string> {
  const prefix = join(directory, "prefix");
  const channelArgs = ["--override-channels", "--channel", "conda-forge"];
  await promisify(execFile)(conda, [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    prefix,
    ...channelArgs,
    "temporalio-cli",
  ]);
  return join(prefix, "bin", EXECUTABLE_NAME);
}

async function downloadWithSdk(directory: string): Promise<string> {
  const { TestWorkflowEnvironment } = await import("@temporalio/testing");
  const executable = { type: "cached-download", downloadDir: directory } as const;
  // The SDK has no download-only API, so this starts a server and stops it.
  await (
    await TestWorkflowEnvironment.createLocal({ server: { executable, startupTimeout: FIRST_LAUNCH_TIMEOUT } })
  ).teardown();
  return join(directory, readdirSync(directory).find((name) => name.startsWith("temporal")) ?? EXECUTABLE_NAME);
}

/** The path of the `temporal` executable: REMIT_TEMPORAL, else PATH, else a one-time download to the user's cache. */
export async function resolveTemporalExecutable(env: Secrets, onNotice: (notice: string) => void): Promise<string> {
  const cacheDirectory = join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "remit");
  const cachedPath = join(cacheDirectory, EXECUTABLE_NAME);
  const existingPath = env.REMIT_TEMPORAL || findOnPath("temporal", env) || (existsSync(cachedPath) && cachedPath);
  if (existingPath) return existingPath;

  onNotice(`Fetching the Temporal server, once, into ${cacheDirectory}`);
  mkdirSync(cacheDirectory, { recursive: true });
  const directory = mkdtempSync(join(cacheDirectory, "fetching-"));
  const conda = findOnPath("micromamba", env) ?? findOnPath("conda", env);
  try {
    const download = conda
      ? installFromCondaForge(conda, directory).catch(() => downloadWithSdk(directory))
      : downloadWithSdk(directory);
    renameSync(await download, cachedPath);
    return cachedPath;
  } catch (error) {
    throw new UserError(
      `Could not fetch the Temporal server: ${getErrorMessage(error)}\n` +
        "Install the `temporal` executable (https://docs.temporal.io/cli), or set REMIT_TEMPORAL to its path.",
    );
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
