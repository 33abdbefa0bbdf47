// The service's queries across runs. A `team` of null matches every run.
import { type RawBuilder, sql } from "kysely";
import { splitIntoChunks } from "../engine/collections.ts";
import type { Store } from "./store.ts";
import type { RunRow } from "./tables.ts";

const MAX_NAMES_PER_QUERY = 250;
export const DAY_MS = 86_400_000;

const buildTeamCondition = (team: string | null): RawBuilder<boolean> =>
  team === null ? sql`1 = 1` : sql`runs.team = ${team}`;

export async function listAuditedAgentNames(store: Store, team: string | null): Promise<string[]> {
  const rows = await store.query((db) =>
    db.selectFrom("runs").select("name").distinct().where(buildTeamCondition(team)).execute(),
  );
  return rows.map(({ name }) => name);
}

/** Variants, such as a pull request's fixture or a single inspection, do not set an agent's standing. */
const IS_CONFIGURED_RUN = sql`runs.state || '' = 'finished' and not exists (
  select 1 from documents where run_id = runs.id and kind = 'variant')`;

export const RAN_EVERY_GATE = sql`coalesce(gates, '') not like '%"not_run"%'`;

const SELECTION_CONDITIONS = {
  all: sql`1 = 1`,
  /** A trace run that found no new conversation does not replace the previous result. */
  scored: sql`runs.verdict is not null and runs.planned > 0`,
  configured: IS_CONFIGURED_RUN,
  gated: sql`${IS_CONFIGURED_RUN} and ${RAN_EVERY_GATE}`,
};
export type RunSelection = keyof typeof SELECTION_CONDITIONS;

interface RecentRunsFilter<Column> {
  team: string | null;
  count: number;
  selection: RunSelection;
  /** Default: all. */
  columns?: Column[];
}

/** The newest `count` runs of each name, newest first. An index lookup finds the oldest, so no older row is read. */
export async function listRecentRuns<Column extends keyof RunRow>(
  store: Store,
  names: string[],
  { team, count, selection, columns }: RecentRunsFilter<Column>,
): Promise<Map<string, Pick<RunRow, Column>[]>> {
  const condition = sql`${buildTeamCondition(team)} and ${SELECTION_CONDITIONS[selection]}`;
  const selectedColumns = columns ? sql.join(columns.map((column) => sql.ref(`runs.${column}`))) : sql`runs.*`;
  const runsByName = new Map<string, Pick<RunRow, Column>[]>();
  for (const nameBatch of splitIntoChunks(names, MAX_NAMES_PER_QUERY)) {
    // `|| ''` and `cross join` make SQLite, which has no statistics here, use the index runs_by_name.
    const query = sql<Pick<RunRow, Column> & { agent: string }>`
      with agents (agent) as (values ${sql.join(nameBatch.map((name) => sql`(${name})`))}),
      starts as materialized (
        select agent, coalesce((
          select created_at from runs where name = agent and ${condition}
          order by created_at desc limit 1 offset ${count - 1}), 0) as since
        from agents)
      select agent, ${selectedColumns} from starts cross join runs
      where runs.name = agent and runs.created_at >= since and ${condition}
      order by runs.created_at desc, runs.id desc`;
    const { rows } = await store.query((db) => query.execute(db));
    for (const [name, runs] of Map.groupBy(rows, ({ agent }) => agent)) runsByName.set(name, runs.slice(0, count));
  }
  return runsByName;
}

export interface UsageTotals {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  cost: number;
  unsettled_cost: number;
  unpriced_calls: number;
}

const USAGE_COLUMNS = sql`name, team, created_at, endpoint, role, calls, input_tokens, output_tokens, cost, unsettled_cost`;

/** Total usage of the runs created in [`from`, `to`), deleted ones included, grouped by `groupBy`. Days are numbered from `from`. */
export async function sumUsageBy(
  store: Store,
  groupBy: "agent" | "endpoint" | "day",
  { team, from, to }: { team: string | null; from: number; to: number },
): Promise<(UsageTotals & { key: string })[]> {
  const day = sql`cast(floor((runs.created_at - ${from}) / ${DAY_MS}) as integer)`;
  const key = { agent: sql`runs.name`, endpoint: sql`runs.endpoint`, day }[groupBy];
  const buildSum = (expression: string): RawBuilder<number> =>
    sql.raw(`cast(coalesce(sum(${expression}), 0) as double precision)`);
  const query = sql<UsageTotals & { key: string }>`
    select cast(${key} as text) as key, ${buildSum("calls")} as calls, ${buildSum("input_tokens")} as input_tokens,
      ${buildSum("output_tokens")} as output_tokens, ${buildSum("cost - unsettled_cost")} as cost,
      ${buildSum("case when unsettled_cost > 1e-9 then unsettled_cost end")} as unsettled_cost,
      ${buildSum("case when cost is null and role <> 'hooks' then calls end")} as unpriced_calls
    from (
      select ${USAGE_COLUMNS} from runs cross join run_usage where run_usage.run_id = runs.id
      union all select ${USAGE_COLUMNS} from deleted_run_usage) as runs
    where runs.created_at >= ${from} and runs.created_at < ${to} and ${buildTeamCondition(team)}
    group by 1 order by cost desc, calls desc, key`;
  return (await store.query((db) => query.execute(db))).rows;
}
