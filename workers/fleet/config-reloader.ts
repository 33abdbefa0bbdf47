import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Logger } from "pino";
import { loadConfig } from "../../config/config.ts";
import type { Context } from "../../config/options.ts";
import { getErrorMessage, UserError } from "../../engine/errors.ts";
import { type ConfigSnapshot, createConfigSnapshot } from "./config-snapshot.ts";

export interface ConfigReloaderOptions<Loaded> {
  processContext: Context;
  configPath: string | undefined;
  pool: string;
  log: Logger;
  /** Builds what the worker derives from a snapshot. If it throws, the config is invalid. */
  load(snapshot: ConfigSnapshot): Loaded;
}

export interface ConfigReloader<Loaded> {
  readonly current: Loaded;
  readonly hasInvalidConfig: boolean;
  reload(): void;
  reloadIfChanged(): void;
  /** Reloads once a change has been the same for two calls, so that a file is not read while it is written. */
  poll(): void;
}

/** Polling, unlike `fs.watch`, follows the symlinks that Kubernetes swaps, and works on network file systems. */
function readFileVersion(path: string, isListed = false): string {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory() || isListed) return `${path} ${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    return readdirSync(path)
      .map((name) => readFileVersion(join(path, name), true))
      .join("\n");
  } catch {
    return path;
  }
}

/** Throws if the first config is invalid. An invalid later one is logged, and the previous one stays in use. */
export function createConfigReloader<Loaded>(options: ConfigReloaderOptions<Loaded>): ConfigReloader<Loaded> {
  const { processContext, configPath, pool, log, load } = options;
  let snapshot = createConfigSnapshot(processContext, loadConfig(processContext.cwd, configPath), pool);
  let current = load(snapshot);
  let hasInvalidConfig = false;
  /** The files that a rejected config names, whose correction must cause another reload. */
  let rejectedPaths: string[] = [];
  const readVersions = (): string =>
    [...snapshot.watchedPaths, ...rejectedPaths].map((path) => readFileVersion(path)).join("\n");
  let loadedVersions = readVersions();
  let polledVersions = loadedVersions;

  const reloadKeys = (): ConfigSnapshot => createConfigSnapshot(processContext, snapshot.config, pool, snapshot.env);

  /** A config is also invalid if it breaks an agent that works with the previous one. */
  function reloadConfig(): ConfigSnapshot {
    const config = loadConfig(processContext.cwd, snapshot.config.path ?? configPath);
    const candidate = createConfigSnapshot(processContext, config, pool, snapshot.env);
    const newErrors = Object.entries(candidate.agentErrors).filter(
      ([name]) => Object.hasOwn(snapshot.agentDigests, name) && !Object.hasOwn(snapshot.agentErrors, name),
    );
    rejectedPaths = newErrors.length > 0 ? candidate.watchedPaths : [];
    if (newErrors.length === 0) return candidate;
    throw new UserError(newErrors.map(([name, message]) => `Agent ${name}: ${message}`).join("\n"));
  }

  function tryLoad(createSnapshot: () => ConfigSnapshot, errorMessage: string): boolean {
    try {
      const candidate = createSnapshot();
      [current, snapshot] = [load(candidate), candidate];
      return true;
    } catch (error) {
      log.error({ reason: getErrorMessage(error) }, errorMessage);
      return false;
    }
  }

  function reload(): void {
    // Read first, so that a write during the reload causes another. So does a new list of watched paths.
    loadedVersions = readVersions();
    hasInvalidConfig = !tryLoad(reloadConfig, "the new config is invalid; keeping the previous one");
    if (hasInvalidConfig) tryLoad(reloadKeys, "could not reload the keys");
    else log.info({ agents: snapshot.registrations.length }, "reloaded the config");
  }

  return {
    get current() {
      return current;
    },
    get hasInvalidConfig() {
      return hasInvalidConfig;
    },
    reload,
    reloadIfChanged() {
      if (readVersions() !== loadedVersions) reload();
    },
    poll() {
      const previousVersions = polledVersions;
      polledVersions = readVersions();
      if (polledVersions !== loadedVersions && polledVersions === previousVersions) reload();
    },
  };
}
