import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Config, configSchema, type Settings } from "../engine/config.ts";
import type { EndpointConfig } from "../engine/endpoint.ts";
import { checkDocument, type Document, readDocument } from "../platform/documents.ts";
import { mergeTeamFiles } from "./team-files.ts";

const CONFIG_FILES = ["remit.yaml", "remit.yml", "ifixai.yaml"];

export interface LoadedConfig {
  /** All paths are absolute. Empty if there is no config file. */
  config: Config;
  path: string | null;
  warnings: string[];
}

export function loadConfig(cwd: string, configPath?: string): LoadedConfig {
  const path = configPath ? resolve(cwd, configPath) : CONFIG_FILES.map((name) => resolve(cwd, name)).find(existsSync);
  if (!path) return { config: configSchema.parse({}), path: null, warnings: [] };
  return parseConfigDocument(readDocument(path), path);
}

export function parseConfigDocument(document: Document, path: string): LoadedConfig {
  // A misspelt `max_cost` or `must_pass` must be an error, but ifixai.yaml may contain unsupported keys.
  const unknownKeys = /(^|[\\/])ifixai\.yaml$/.test(path) ? "warn" : "error";
  const { value, warnings } = checkDocument(document, configSchema, { unknownKeys });
  resolveConfigPaths(value, dirname(path));
  const directory = value.agents_directory;
  if (directory) mergeTeamFiles(value, directory, (file) => resolveConfigPaths(file, directory));
  return { config: value, path, warnings };
}

/** Resolves `nameOrPath` against `directory`. A bare name with no such file is kept, as a bundled fixture's name. */
export function resolveFixturePath(directory: string, nameOrPath: string): string {
  const path = resolve(directory, nameOrPath);
  return /[./\\]/.test(nameOrPath) || statSync(path, { throwIfNoEntry: false })?.isFile() ? path : nameOrPath;
}

function resolveConfigPaths(config: Config, directory: string): void {
  const resolveEndpointPaths = (endpoint: EndpointConfig): void => {
    endpoint.provider = endpoint.provider.toLowerCase();
    if (endpoint.provider === "module") endpoint.url &&= resolve(directory, endpoint.url);
    endpoint.api_key_file &&= resolve(directory, endpoint.api_key_file);
    endpoint.ca_file &&= resolve(directory, endpoint.ca_file);
    const command = endpoint.token_command;
    if (command?.[0]?.match(/[/\\]/)) command[0] = resolve(directory, command[0]);
  };
  const resolveSettingsPaths = (settings: Settings): void => {
    settings.fixture &&= resolveFixturePath(directory, settings.fixture);
    settings.inspections &&= resolve(directory, settings.inspections);
    for (const judge of settings.judges ?? []) if (typeof judge !== "string") resolveEndpointPaths(judge);
  };
  for (const endpoint of Object.values(config.endpoints)) resolveEndpointPaths(endpoint);
  for (const settings of [config, ...Object.values(config.agents), ...Object.values(config.traces)])
    resolveSettingsPaths(settings);
  for (const source of Object.values(config.traces)) source.directory = resolve(directory, source.directory);
  config.provider &&= config.provider.toLowerCase();
  if (config.provider === "module") config.endpoint &&= resolve(directory, config.endpoint);
  config.agents_directory &&= resolve(directory, config.agents_directory);
  config.output &&= resolve(directory, config.output);
  config.signing_key_file &&= resolve(directory, config.signing_key_file);
  config.reviews &&= resolve(directory, config.reviews);
}
