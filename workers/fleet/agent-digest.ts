import { basename, isAbsolute } from "node:path";
import { listYamlFiles } from "../../config/team-files.ts";
import { listTranslationFiles } from "../../config/translation.ts";
import {
  type AgentConfig,
  type Config,
  getOwnEntry,
  getTeamSettings,
  resolveAgentSettings,
} from "../../engine/config.ts";
import { computeDigest } from "../../engine/digest.ts";
import type { EndpointConfig } from "../../engine/endpoint.ts";
import { readText } from "../../platform/documents.ts";
import { omitQueryValues } from "../../providers/query-values.ts";
import { CREDENTIAL_FIELDS } from "./admit.ts";

export const listReferencedEndpoints = (config: Config, references: (string | EndpointConfig)[]): EndpointConfig[] =>
  references.flatMap((reference) =>
    typeof reference === "string" ? (getOwnEntry(config.endpoints, reference) ?? []) : reference,
  );

/** The configured endpoints that the runs of `agent` call, its own first. */
export function listAgentEndpoints(config: Config, agent: AgentConfig): EndpointConfig[] {
  const { hooks, judges = [] } = resolveAgentSettings(config, agent);
  return listReferencedEndpoints(config, [agent.endpoint, ...judges, ...(hooks ? [hooks] : [])]);
}

/** The paths of the fixture, its translations and the custom inspections of `agent`. */
export function listAgentFiles(config: Config, agent: AgentConfig): string[] {
  const { fixture, inspections } = resolveAgentSettings(config, agent);
  return [
    ...(fixture && isAbsolute(fixture) ? [fixture, ...listTranslationFiles(fixture)] : []),
    ...(inspections ? listYamlFiles(inspections) : []),
  ];
}

/** Null if the file cannot be read, which resolving the agent reports. */
function computeFileDigest(path: string): string | null {
  try {
    return computeDigest(readText(path));
  } catch {
    return null;
  }
}

/** Covers every setting of the runs of `agent`. Credentials and file paths may differ between workers, so it omits them. */
export function computeAgentDigest(config: Config, agent: AgentConfig): string {
  const { fixture, inspections, hooks, judges, ...settings } = resolveAgentSettings(config, agent);
  const endpoints = listAgentEndpoints(config, agent).map(({ url = "", ...endpoint }) => ({
    ...Object.fromEntries(Object.entries(endpoint).filter(([field]) => !CREDENTIAL_FIELDS.includes(field))),
    url: endpoint.provider === "module" ? basename(url) : omitQueryValues(url),
  }));
  const { monthly_cost = null, retention = config.retention ?? null } = getTeamSettings(config, agent.team);
  return computeDigest({
    operations: { monthly_cost, retention, deadline: agent.deadline ?? config.deadline ?? null },
    ...{ settings, endpoints, hooks: omitQueryValues(hooks ?? "") },
    judgeNames: judges?.filter((judge) => typeof judge === "string"),
    bundledFixture: fixture && !isAbsolute(fixture) ? fixture : null,
    files: listAgentFiles(config, agent).map(computeFileDigest),
  });
}
