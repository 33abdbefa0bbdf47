// A trace source is registered like an agent, so schedules, teams, alerts, cancel and resume apply to its runs.

import { join } from "node:path";
import type { Context } from "../../config/options.ts";
import { resolveBudget } from "../../config/overrides.ts";
import { type ResolvedTraces, resolveTraces } from "../../config/traces.ts";
import { type Config, getTeamSettings, type TraceSourceConfig } from "../../engine/config.ts";
import { computeDigest } from "../../engine/digest.ts";
import type { Secrets } from "../../engine/endpoint.ts";
import { UserError } from "../../engine/errors.ts";
import { type AgentRegistration, DEFAULT_POOL, mergeBudgets } from "../../engine/submission.ts";
import { TRACE_RUN_NAME_PREFIX, type TraceSpec } from "../../engine/traces/trace-run.ts";
import { assertSourceExists, listNewFiles } from "../../runner/traces/source-files.ts";
import { planShards } from "../../runner/traces/trace-files.ts";
import { getStoreTime } from "../../store/clock.ts";
import { getRunDocument } from "../../store/documents.ts";
import { getRun } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { freezeTraceSpec } from "../../store/trace-sources.ts";

export const listConfiguredTraceSources = (config: Config, poolFilter: string): AgentRegistration[] =>
  Object.entries(config.traces).flatMap(([key, source]) => {
    const { team = null, schedule = null, pool = DEFAULT_POOL } = source;
    if (pool !== poolFilter) return [];
    const name = TRACE_RUN_NAME_PREFIX + key;
    return { name, team, schedule, pool, parameters: {}, budgets: resolveBudget({}, source), own_inspections: [] };
  });

/** `name` is a registration's name. Throws if this worker cannot serve the source. */
export function resolveTraceSource(name: string, context: Context): ResolvedTraces {
  const resolved = resolveTraces({ source: name.slice(TRACE_RUN_NAME_PREFIX.length) }, context);
  if (resolved.settings.source) assertSourceExists(resolved.settings.source);
  return resolved;
}

/** Paths and credentials may differ between workers, so it omits them. */
export function computeTraceSourceDigest(config: Config, name: string): string {
  const { directory, fixture, judges, ...settings } = config.traces[
    name.slice(TRACE_RUN_NAME_PREFIX.length)
  ] as TraceSourceConfig;
  const { monthly_cost = null, retention = config.retention ?? null } = getTeamSettings(config, settings.team);
  return computeDigest([settings, monthly_cost, retention, judges?.filter((judge) => typeof judge === "string")]).slice(
    0,
    16,
  );
}

/** The first admission freezes the files and the fixture. The directory, judges and keys are always this worker's. */
export async function admitTraceRun(
  store: Store,
  runId: string,
  context: Context,
): Promise<{ spec: TraceSpec; secrets: Secrets }> {
  const { settings, secrets } = resolveTraceSource((await getRun(store, runId)).name, context);
  const source = settings.source as NonNullable<TraceSpec["source"]>;
  const frozen =
    (await getRunDocument(store, runId, "trace_spec")) ??
    (await freezeTraceSpec(store, runId, {
      ...settings,
      ...planShards(await listNewFiles(store, source)),
      startedAtMs: getStoreTime(),
    }));
  const fileShards = frozen.fileShards.map((files) =>
    files.map((file) => ({ ...file, path: join(source.directory, file.name) })),
  );
  if (frozen.judging && !settings.judging)
    throw new UserError(
      `The run began with judges, and the trace source ${source.name} has none now. Start a new run.`,
    );
  const budgets = {
    ...(await getRunDocument(store, runId, "submission"))?.budgets,
    ...(await getRunDocument(store, runId, "budgets")),
  };
  const judging = frozen.judging &&
    settings.judging && {
      ...{ ...frozen.judging, judges: settings.judging.judges, payer: settings.judging.payer },
      budget: mergeBudgets(settings.judging.budget, budgets),
    };
  return { spec: { ...frozen, fileShards, judging }, secrets };
}
