import { sql } from "kysely";
import { sumBy } from "../engine/collections.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import type { Usage } from "../engine/scorecard.ts";
import type { AuditSpec, Budget } from "../engine/spec.ts";
import { getStoreTime } from "./clock.ts";
import type { Db, Store } from "./store.ts";

/** A change to a run's usage of one endpoint. Negative amounts refund a reservation. */
export interface Charge extends Partial<Omit<Usage, "endpoint" | "role" | "cost">> {
  endpoint: Endpoint;
  role: Usage["role"];
  cost: number | null;
  /** The cost that it reserves, or if negative, the reservation that it settles. */
  unsettledCost?: number | null;
  /**
   * For a reservation: the cost that must also be left in the budget, and is not reserved. `acceptedCount` is the
   * number of reservations for the same role that were accepted before it in its transaction.
   */
  getCostMargin?(acceptedCount: number): number;
}

export const formatMonth = (timestampMs: number): string => new Date(timestampMs).toISOString().slice(0, 7);

/** The team that a run's cost counts against, and that team's monthly cap. */
export type Payer = Pick<AuditSpec, "team" | "team_monthly_cost">;
export const NO_TEAM: Payer = { team: null };

/** A row of `monthly_costs`: an endpoint or a team. */
interface CostAccount {
  id: string;
  label: string;
  cap: number | undefined;
}

export const getTeamAccountId = (team: string): string => `team ${team}`;

const listAccounts = ({ endpoint }: Charge, { team, team_monthly_cost }: Payer): CostAccount[] => [
  { id: endpoint.id, label: `endpoint ${endpoint.name}`, cap: endpoint.limits?.monthly_cost },
  ...(team === null ? [] : [{ id: getTeamAccountId(team), label: `team ${team}`, cap: team_monthly_cost }]),
];

/** The accounts of `charges` with the cost of each, sorted by id, which is the order in which their rows are locked. */
function sumCostsByAccount(charges: Charge[], payer: Payer): (CostAccount & { cost: number })[] {
  const totals = new Map<string, CostAccount & { cost: number }>();
  for (const charge of charges)
    for (const account of listAccounts(charge, payer)) {
      const total = totals.getOrInsert(account.id, { ...account, cost: 0 });
      total.cap ??= account.cap;
      total.cost += charge.cost ?? 0;
    }
  return [...totals.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** Adds `cost` to the account's current month and returns the total. The row stays locked until the transaction ends. */
async function addMonthlyCost(db: Db, accountId: string, cost: number): Promise<number> {
  const row = await db
    .insertInto("monthly_costs")
    .values({ endpoint: accountId, month: formatMonth(getStoreTime()), cost })
    .onConflict((conflict) =>
      conflict.columns(["endpoint", "month"]).doUpdateSet({ cost: sql`monthly_costs.cost + excluded.cost` }),
    )
    .returning("cost")
    .executeTakeFirstOrThrow();
  return row.cost;
}

export const CACHE_COLUMNS = ["cache_read_tokens", "cache_write_tokens", "cache_saving"] as const;

/** Leaves the cache columns out of the usage of an endpoint that cached nothing. */
export function omitUnusedCache(usage: Usage): Usage {
  const { cache_read_tokens, cache_write_tokens, cache_saving: _, ...uncachedUsage } = usage;
  return cache_read_tokens || cache_write_tokens ? usage : uncachedUsage;
}

type UsageAmounts = Partial<Usage> & Pick<Usage, "endpoint" | "role" | "cost">;

/** Adds `charges` to `initialUsage`, with one row per role and endpoint. */
export function applyCharges(initialUsage: Usage[], charges: Charge[]): Usage[] {
  const amounts: UsageAmounts[] = [
    ...initialUsage,
    ...charges.map((item) => ({ ...item, endpoint: item.endpoint.name })),
  ];
  return [...Map.groupBy(amounts, ({ endpoint, role }) => `${role} ${endpoint}`).values()].map((group) => {
    const { endpoint, role } = group[0] as UsageAmounts;
    const sumColumn = (column: keyof Omit<Usage, "endpoint" | "role">): number =>
      sumBy(group, (item) => item[column] ?? 0);
    return {
      ...{ endpoint, role, calls: sumColumn("calls"), throttled: sumColumn("throttled") },
      ...{ input_tokens: sumColumn("input_tokens"), output_tokens: sumColumn("output_tokens") },
      ...Object.fromEntries(CACHE_COLUMNS.map((column) => [column, sumColumn(column)])),
      cost: group.some(({ cost }) => cost === null) ? null : sumColumn("cost"),
    };
  });
}

export async function saveCharges(db: Db, runId: string, charges: Charge[], payer: Payer): Promise<void> {
  if (charges.length === 0) return;
  const rows = applyCharges([], charges).map((usage) => ({
    ...{ run_id: runId, ...usage },
    unsettled_cost: sumBy(charges, ({ endpoint, role, unsettledCost }) =>
      endpoint.name === usage.endpoint && role === usage.role ? (unsettledCost ?? 0) : 0,
    ),
  }));
  const increments = [
    "calls",
    "throttled",
    "input_tokens",
    "output_tokens",
    "cost",
    "unsettled_cost",
    ...CACHE_COLUMNS,
  ].map((column) => [column, sql.raw(`run_usage.${column} + excluded.${column}`)]);
  await db
    .insertInto("run_usage")
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(["run_id", "role", "endpoint"]).doUpdateSet(Object.fromEntries(increments)),
    )
    .execute();
  await saveMonthlyCosts(db, charges, payer);
}

/** Locks the monthly rows in id order, since locking only the capped ones first could deadlock. */
export async function lockMonthlyCosts(db: Db, charges: Charge[], payer: Payer): Promise<void> {
  const accounts = sumCostsByAccount(charges, payer);
  if (accounts.some(({ cap }) => cap)) for (const { id } of accounts) await addMonthlyCost(db, id, 0);
}

async function saveMonthlyCosts(db: Db, charges: Charge[], payer: Payer): Promise<void> {
  for (const { id, cost } of sumCostsByAccount(charges, payer)) if (cost) await addMonthlyCost(db, id, cost);
}

/** For each charge, the message of the budget that it would exceed, or null. Accepted charges count against later ones. */
export async function checkBudgets(
  db: Db,
  usage: Usage[],
  budget: Budget,
  charges: Charge[],
  payer: Payer,
): Promise<(string | null)[]> {
  const { max_calls = Infinity, max_cost = Infinity, judge_calls = Infinity } = budget;
  const totals = {
    calls: sumBy(usage, ({ calls }) => calls),
    judged: sumBy(usage, ({ role, calls }) => (role === "judge" ? calls : 0)),
    cost: sumBy(usage, ({ cost }) => cost ?? 0),
  };
  const monthlyCosts = new Map<string, number>();
  for (const { id, cap } of sumCostsByAccount(charges, payer))
    if (cap) monthlyCosts.set(id, await addMonthlyCost(db, id, 0));
  const getMonthlyCost = ({ id }: CostAccount): number => monthlyCosts.get(id) ?? 0;
  const acceptedCounts = new Map<Usage["role"], number>();
  return charges.map((charge) => {
    const { role, cost, getCostMargin } = charge;
    const price = cost ?? 0;
    const acceptedCount = acceptedCounts.get(role) ?? 0;
    const margin = getCostMargin?.(acceptedCount) ?? 0;
    const accounts = listAccounts(charge, payer);
    if (totals.calls >= max_calls) return `The budget of ${max_calls} calls is spent; raise --max-calls.`;
    if (role === "judge" && totals.judged >= judge_calls) {
      return `The budget of ${judge_calls} judge calls is spent; raise --judge-budget.`;
    }
    if (totals.cost + price + margin > max_cost)
      return `The next call could pass the budget of $${max_cost}; raise --max-cost.`;
    const exceeded = accounts.find((account) => getMonthlyCost(account) + price + margin > (account.cap ?? Infinity));
    if (exceeded) return `The next call could pass the monthly cap of $${exceeded.cap} on ${exceeded.label}.`;
    acceptedCounts.set(role, acceptedCount + 1);
    totals.calls++;
    totals.judged += role === "judge" ? 1 : 0;
    totals.cost += price;
    for (const account of accounts) monthlyCosts.set(account.id, getMonthlyCost(account) + price);
    return null;
  });
}

/**
 * Adds a charge that belongs to no run to its endpoint's monthly cost. With `limits`, a charge that would exceed a budget
 * is not added, and that budget's message is returned.
 */
export const chargeWithoutRun = (
  store: Store,
  charge: Charge,
  limits?: { usage: Usage[]; budget: Budget },
): Promise<string | null> =>
  store.transact("charges without a run", async (db) => {
    const [reason = null] = limits ? await checkBudgets(db, limits.usage, limits.budget, [charge], NO_TEAM) : [];
    if (!reason) await saveMonthlyCosts(db, [charge], NO_TEAM);
    return reason;
  });
