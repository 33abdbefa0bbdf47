import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { getOwnEntry, getTeamSettings, type TraceSourceConfig } from "../engine/config.ts";
import { formatSuggestion } from "../engine/document/suggestions.ts";
import type { Secrets } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import { formatList } from "../engine/text.ts";
import { TRACE_FORMATS, type TraceFormat } from "../engine/traces/readers/types.ts";
import type { TraceSpec } from "../engine/traces/trace-run.ts";
import { loadConfig } from "./config.ts";
import { loadFixture } from "./fixtures.ts";
import type { Context } from "./options.ts";
import { omitUndefined } from "./sources.ts";
import { resolveTraceJudging, type TraceJudgeOptions } from "./trace-judging.ts";

export interface TraceOptions extends TraceJudgeOptions {
  /** A name under `traces` in the config. Its directory's new files are read, and its settings are the defaults. */
  source?: string;
  /** A fixture file, or the name of a bundled fixture. */
  fixture?: string;
  /** The field of each record that holds its messages. */
  messagesPath?: string;
  /** The roles of a user whom neither the trace nor the fixture gives any. */
  roles?: string[];
  /** The id of the fixture's user who stands in when a trace names none. */
  user?: string;
  /** Default: detected for each record. */
  format?: TraceFormat;
  /** Omits arguments and deciding values from the reports. */
  redact?: boolean;
}

export interface ResolvedTraces {
  settings: Omit<TraceSpec, "fileShards" | "spanPartitionCount" | "startedAtMs">;
  secrets: Secrets;
  team: string | null;
}

function assertKnownValue(flag: string, value: string | undefined, choices: readonly string[]): void {
  if (value === undefined || choices.includes(value)) return;
  const suggestion = formatSuggestion(value, [...choices]) || ".";
  throw new UserError(
    `${flag} ${JSON.stringify(value)} is not known${suggestion} Choose from: ${formatList([...choices], 20) || "none"}.`,
  );
}

function resolveSettings(options: TraceOptions, context: Context): Omit<ResolvedTraces, "team"> {
  const { format, messagesPath, roles, user, redact = false } = options;
  if (options.fixture === undefined) throw new UserError("Pass --fixture FILE, or --source NAME.");
  if (roles && user !== undefined) throw new UserError("Pass --role or --user, not both.");
  const fixturePath = resolve(context.cwd, options.fixture);
  const fixture = loadFixture(context.cwd !== process.cwd() && existsSync(fixturePath) ? fixturePath : options.fixture);
  const listIds = (kind: "roles" | "users"): string[] => fixture.fixture[kind].map(({ id }) => id);
  for (const role of roles ?? []) assertKnownValue("--role", role, listIds("roles"));
  assertKnownValue("--user", user, listIds("users"));
  assertKnownValue("--format", format, TRACE_FORMATS);
  const { judging, secrets } = resolveTraceJudging(options, context);
  return {
    settings: { fixture, format, messagesPath, redact, judging, defaultRoles: roles, defaultUser: user },
    secrets,
  };
}

export function resolveTraces(options: TraceOptions, context: Context): ResolvedTraces {
  const { source: name } = options;
  if (name === undefined) return { ...resolveSettings(options, context), team: null };
  const loaded = context.config ?? loadConfig(context.cwd, options.config);
  const source = getOwnEntry(loaded.config.traces, name);
  if (!source) assertKnownValue("--source", name, Object.keys(loaded.config.traces));
  const {
    directory,
    messages_path,
    judges,
    max_cost,
    judge_budget,
    team = null,
    ...settings
  } = source as TraceSourceConfig;
  // A source inherits neither judges nor budgets from the top level, whose judges may not be meant for real traffic.
  const config = { ...loaded.config, agents: {}, judges, max_cost, judge_budget, max_calls: undefined };
  const sourceOptions = { ...settings, messagesPath: messages_path, withJudges: Boolean(judges?.length) };
  const resolved = resolveSettings(
    { ...sourceOptions, ...omitUndefined(options) },
    { ...context, config: { ...loaded, config } },
  );
  const payer = { team, team_monthly_cost: getTeamSettings(loaded.config, team).monthly_cost };
  const judging = resolved.settings.judging && { ...resolved.settings.judging, payer };
  return { ...resolved, settings: { ...resolved.settings, judging, source: { name, directory } }, team };
}
