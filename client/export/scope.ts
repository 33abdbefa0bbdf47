// Which agents, runs and missed schedules an export covers.
import type { KeyObject } from "node:crypto";
import * as z from "zod";
import { loadConfig } from "../../config/config.ts";
import type { Context } from "../../config/options.ts";
import { loadReviewsOrNull } from "../../config/reviews.ts";
import { readSigningKey, resolveSigningKeyFile } from "../../config/signing-key.ts";
import { UserError } from "../../engine/errors.ts";
import type { Review } from "../../engine/review.ts";
import { compareStrings } from "../../engine/score/numbers.ts";
import { TRACE_RUN_NAME_PREFIX } from "../../engine/traces/trace-run.ts";
import { listRegisteredAgents } from "../../store/fleet.ts";
import { listMissedSchedules, type MissedSchedule } from "../../store/missed-schedules.ts";
import { listAgentsWithRuns, listPeriodRuns, type PeriodRun } from "../../store/period-runs.ts";
import type { Store } from "../../store/store.ts";

const DAY_MS = 86_400_000;

export interface ExportRequest {
  /** Null for all agents. */
  team: string | null;
  /** The first and the last day, in UTC. */
  from: string;
  to: string;
  redacted: boolean;
}

export interface ExportAgent {
  name: string;
  team: string | null;
  schedule?: string | null;
}

/** What an export reads from the exporter's own files. */
export interface ExportSettings {
  signingKey: KeyObject;
  configuredAgents: ExportAgent[];
  /** Null if there is no review file. */
  fileReviews: Review[] | null;
}

export interface ExportScope extends ExportRequest {
  agents: ExportAgent[];
  runs: PeriodRun[];
  missedSchedules: MissedSchedule[];
}

/** One name can belong to different teams over time. */
export const getAgentKey = ({ name, team }: ExportAgent): string => JSON.stringify([team, name]);

/** The teams whose data is in the export. Each one's access log gets an entry. */
export const listExportedTeams = ({ agents }: ExportScope): (string | null)[] => [
  ...new Set(agents.map(({ team }) => team)),
];

export function loadExportSettings(context: Context, configPath: string | undefined): ExportSettings {
  const loaded = loadConfig(context.cwd, configPath);
  const { config } = loaded;
  const signingKey = readSigningKey(resolveSigningKeyFile(config, context));
  if (!signingKey)
    throw new UserError(
      "An export is signed, so it needs `signing_key_file` in the config, or REMIT_SIGNING_KEY_FILE.",
    );
  const sources = Object.entries(config.traces).map(([key, source]) => [TRACE_RUN_NAME_PREFIX + key, source] as const);
  const configuredAgents = [...Object.entries(config.agents), ...sources].map(([name, { team = null, schedule }]) => ({
    ...{ name, team, schedule },
  }));
  return { signingKey, configuredAgents, fileReviews: loadReviewsOrNull({}, { ...context, config: loaded }) };
}

function parseDayStartMs(parameter: string, date: string): number {
  if (!z.iso.date().safeParse(date).success)
    throw new UserError(`\`${parameter}\` must be a UTC date such as 2030-12-31, got ${JSON.stringify(date)}.`);
  return Date.parse(date);
}

export async function resolveExportScope(
  store: Store,
  request: ExportRequest,
  configuredAgents: ExportAgent[],
): Promise<ExportScope> {
  const { team, from, to } = request;
  const filter = { team, from: parseDayStartMs("from", from), to: parseDayStartMs("to", to) + DAY_MS };
  if (from > to) throw new UserError(`\`from\` (${from}) is after \`to\` (${to}).`);
  const runs = await listPeriodRuns(store, filter);
  const missedSchedules = await listMissedSchedules(store, filter);
  // Later entries win, so a schedule comes from the workers' registration if there is one.
  const knownAgents = [
    ...missedSchedules.map((miss) => ({ name: miss.agent, team: miss.team })),
    ...(await listAgentsWithRuns(store)),
    ...configuredAgents,
    ...(await listRegisteredAgents(store)),
  ].filter((agent) => team === null || agent.team === team);
  // A misspelt team would otherwise give a validly signed archive with no findings.
  if (knownAgents.length === 0)
    throw new UserError(
      `Neither the store nor the config has an agent${team === null ? "" : ` of team ${JSON.stringify(team)}`}.`,
    );
  const agents = [...new Map(knownAgents.map((agent) => [getAgentKey(agent), agent]))]
    .sort(([a], [b]) => compareStrings(a, b))
    .map(([, agent]) => agent);
  return { ...request, agents, runs, missedSchedules };
}
