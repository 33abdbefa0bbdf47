import * as z from "zod";
import { labelRuns } from "../../client/standing/labelled-runs.ts";
import { type AgentStanding, listAgentNames, loadStandings } from "../../client/standing/standings.ts";
import { listRunsById } from "../../store/fleet.ts";
import { listRecentRuns } from "../../store/overview.ts";
import { listReviewRevisions } from "../../store/reviews.ts";
import { listTrends } from "../../store/trends.ts";
import { createPaginationQuery, toPage } from "./pagination.ts";
import { type ApiContext, defineRoute, describeJson, nameSchema, STATUS_POLICY } from "./route.ts";
import { type Agent, agentPageSchema, type Run } from "./schemas.ts";
import { formatTimestamp, isVisible, loadApiRuns, toApiRun } from "./visibility.ts";

/** The points of agents with stored reviews get the reviewed score and verdict. */
async function loadTrends(
  { store, caller }: ApiContext,
  standings: Map<string, AgentStanding>,
  count: number,
): Promise<Map<string, Agent["trend"]>> {
  const reviewRevisions = await listReviewRevisions(store);
  const trends = new Map<string, Agent["trend"]>();
  const namesBySelection = Map.groupBy(standings.keys(), (name) =>
    standings.get(name)?.standing.run_id ? "gated" : "configured",
  );
  for (const [selection, names] of namesBySelection)
    for (const [name, points] of await listTrends(store, names, { team: caller.team, count, selection })) {
      const storedIds = points.flatMap(({ id, deleted }) => (deleted ? [] : id));
      const reviewedRuns = reviewRevisions.has(name)
        ? await labelRuns(store, await listRunsById(store, storedIds))
        : [];
      const trend = points.map((point) => {
        const { id, created_at, deleted } = point;
        const { score, verdict } = reviewedRuns.find((run) => run.id === id && !deleted) ?? point;
        return { id, created_at: formatTimestamp(created_at), score, verdict: verdict as Run["verdict"], deleted };
      });
      trends.set(name, trend);
    }
  return trends;
}

export const listAgentsRoute = defineRoute(
  {
    operationId: "listAgents",
    method: "get",
    path: "/agents",
    summary: "Agents by name, with their standing, gates, grade and trend",
    request: {
      query: z.strictObject({
        name: nameSchema.optional().describe("Only this one."),
        trend: z.coerce.number().int().min(1).max(100).default(12).describe("How many runs the trend goes back."),
        ...createPaginationQuery(nameSchema, 1000),
      }),
    },
    responses: { 200: describeJson(agentPageSchema, "A page of agents") },
  },
  async (context) => {
    const { api } = context.var;
    const { name: nameFilter, trend: trendLength, cursor = "", limit } = context.req.valid("query");
    const { store } = api;
    const { team } = api.caller;
    const configured = new Map(
      (await api.control.listAgents()).filter((item) => isVisible(api, item)).map((item) => [item.name, item]),
    );
    const agentNames = new Set([...configured.keys(), ...(await listAgentNames(store, team))]);
    const matchingNames = [...agentNames].filter((name) => name > cursor && (nameFilter ?? name) === name).sort();
    const { items: names, next_cursor } = toPage(matchingNames, limit, (name) => name);

    const latestRuns = await listRecentRuns(store, names, { team, count: 1, selection: "all" });
    const lastRuns = new Map((await loadApiRuns(api, [...latestRuns.values()].flat())).map((run) => [run.agent, run]));
    const standings = await loadStandings(store, names, team);
    const trends = await loadTrends(api, standings, trendLength);
    const items = [...standings].map(([name, { standing, lastFinished }]): Agent => {
      const agent = configured.get(name);
      const last_run = lastRuns.get(name) ?? null;
      return {
        ...{ name, team: (agent ?? last_run)?.team ?? null, configured: agent !== undefined },
        ...{ schedule: agent?.schedule ?? null, pool: agent?.pool ?? null, parameters: agent?.parameters },
        ...{ standing, last_run, last_finished: lastFinished ? toApiRun(api, lastFinished) : null },
        trend: trends.get(name) ?? [],
      };
    });
    return context.json({ items, next_cursor }, 200);
  },
  STATUS_POLICY,
);
