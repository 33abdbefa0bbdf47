import * as z from "zod";
import { loadLatestRuns } from "../../client/standing/standings.ts";
import { describeMissedSchedule } from "../../engine/standing/standing.ts";
import { isTraceRunName, TRACE_RUN_NAME_PREFIX } from "../../engine/traces/trace-run.ts";
import { listLastMissTimes } from "../../store/missed-schedules.ts";
import { listAuditedAgentNames } from "../../store/overview.ts";
import { createPaginationQuery, toPage } from "./pagination.ts";
import { defineRoute, describeJson, nameSchema, STATUS_POLICY } from "./route.ts";
import { type TraceSource, traceSourcePageSchema } from "./schemas.ts";
import { toApiRun } from "./visibility.ts";

export const listTraceSourcesRoute = defineRoute(
  {
    operationId: "listTraceSources",
    method: "get",
    path: "/trace-sources",
    summary: "Trace sources by name, with their latest result",
    request: { query: z.strictObject(createPaginationQuery(nameSchema, 1000)) },
    responses: { 200: describeJson(traceSourcePageSchema, "A page of trace sources") },
  },
  async (context) => {
    const { api } = context.var;
    const { store, caller } = api;
    const { cursor = "", limit } = context.req.valid("query");
    const lastMissTimes = await listLastMissTimes(store, caller.team);
    const allNames = new Set([...(await listAuditedAgentNames(store, caller.team)), ...lastMissTimes.keys()]);
    const matchingNames = [...allNames].filter((name) => isTraceRunName(name) && name > cursor).sort();
    const { items: names, next_cursor } = toPage(matchingNames, limit, (name) => name);
    const lastRuns = await loadLatestRuns(store, names, caller.team, "all");
    const scoredRuns = await loadLatestRuns(store, names, caller.team, "scored");
    const items = names.map((name): TraceSource => {
      const [lastRun, scoredRun] = [lastRuns.get(name), scoredRuns.get(name)];
      return {
        name: name.slice(TRACE_RUN_NAME_PREFIX.length),
        last_run: lastRun ? toApiRun(api, lastRun) : null,
        last_result: scoredRun ? toApiRun(api, scoredRun) : null,
        missed_schedule: describeMissedSchedule(
          lastMissTimes.get(name),
          lastRun?.state === "finished" ? lastRun.created_at : scoredRun?.created_at,
        ),
      };
    });
    return context.json({ items, next_cursor }, 200);
  },
  STATUS_POLICY,
);
