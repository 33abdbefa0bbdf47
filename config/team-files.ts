import { readdirSync, statSync } from "node:fs";
import { join, parse } from "node:path";
import { type Config, createTeamFileSchema } from "../engine/config.ts";
import { UserError } from "../engine/errors.ts";
import { checkDocument, readDocument } from "../platform/documents.ts";

/** The paths of the YAML files in `directory`, sorted. Editors and Kubernetes keep hidden files there. */
export function listYamlFiles(directory: string): string[] {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`${directory}: no such directory`);
  return readdirSync(directory)
    .filter((name) => /^[^.].*\.ya?ml$/.test(name))
    .toSorted()
    .map((name) => join(directory, name));
}

/**
 * Adds the endpoints and agents of each `TEAM.yaml` in `directory` to `config`. A team file may refer to its own
 * endpoints and to those of the main file, but not to another team's.
 */
export function mergeTeamFiles(config: Config, directory: string, resolvePaths: (file: Config) => void): void {
  const sharedEndpoints = { ...config.endpoints };
  for (const path of listYamlFiles(directory)) {
    const schema = createTeamFileSchema(parse(path).name, sharedEndpoints, config);
    const { value } = checkDocument(readDocument(path), schema, { unknownKeys: "error" });
    resolvePaths({ ...value, traces: {} });
    Object.assign(config.endpoints, value.endpoints);
    for (const [name, agent] of Object.entries(value.agents))
      config.agents[name] = { ...agent, team: parse(path).name };
  }
}
