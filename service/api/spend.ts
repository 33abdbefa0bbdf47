import * as z from "zod";
import { sumBy } from "../../engine/collections.ts";
import { getStoreTime } from "../../store/clock.ts";
import { DAY_MS, sumUsageBy } from "../../store/overview.ts";
import { defineRoute, describeJson } from "./route.ts";
import { type Spend, type SpendTotals, spendSchema } from "./schemas.ts";
import { formatTimestamp } from "./visibility.ts";

function sumSpend(rows: SpendTotals[]): SpendTotals {
  const sumColumn = (column: keyof SpendTotals): number => sumBy(rows, (row) => row[column]);
  const tokens = { input_tokens: sumColumn("input_tokens"), output_tokens: sumColumn("output_tokens") };
  return {
    calls: sumColumn("calls"),
    ...tokens,
    cost: sumColumn("cost"),
    unsettled_cost: sumColumn("unsettled_cost"),
    unpriced_calls: sumColumn("unpriced_calls"),
  };
}

export const spendRoute = defineRoute(
  {
    operationId: "getSpend",
    method: "get",
    path: "/spend",
    summary: "Calls, tokens and cost in a month",
    description: "A run counts on the day it began, in UTC. Agents and endpoints are sorted by cost, highest first.",
    request: {
      query: z.strictObject({
        month: z
          .string()
          .regex(/^\d{4}-(0[1-9]|1[0-2])$/, "give a month such as 2027-01")
          .optional()
          .describe("Default: this one."),
      }),
    },
    responses: { 200: describeJson(spendSchema, "Totals for the month") },
  },
  async (context) => {
    const { store, caller } = context.var.api;
    const { month = formatTimestamp(getStoreTime()).slice(0, 7) } = context.req.valid("query");
    const start = new Date(month);
    const period = { team: caller.team, from: start.getTime(), to: start.setUTCMonth(start.getUTCMonth() + 1) };
    const listSpendBy = async (groupBy: "agent" | "endpoint"): Promise<Spend["agents"]> =>
      (await sumUsageBy(store, groupBy, period)).map(({ key, ...totals }) => ({ name: key, ...totals }));
    const byDay = await sumUsageBy(store, "day", period);
    const days = Array.from({ length: (period.to - period.from) / DAY_MS }, (_, index) => ({
      day: formatTimestamp(period.from + index * DAY_MS).slice(0, 10),
      ...sumSpend(byDay.filter(({ key }) => Number(key) === index)),
    }));
    return context.json(
      {
        month,
        total: sumSpend(days),
        agents: await listSpendBy("agent"),
        endpoints: await listSpendBy("endpoint"),
        days,
      },
      200,
    );
  },
  { role: "results" },
);
