import * as z from "zod";
import { streamProgress } from "../../client/progress.ts";
import { findRunToCompare } from "../../store/baselines.ts";
import { listRuns } from "../../store/runs.ts";
import { createPaginationQuery, toPage } from "./pagination.ts";
import { type ApiContext, defineRoute, describeJson, nameSchema, STATUS_POLICY } from "./route.ts";
import { type RunProgress, runDetailSchema, runPageSchema } from "./schemas.ts";
import { getVisibleRun, loadApiRun, loadApiRuns, runParams } from "./visibility.ts";

/** Proxies close idle streams. */
const KEEP_ALIVE_MS = 15_000;

export const listRunsRoute = defineRoute(
  {
    operationId: "listRuns",
    method: "get",
    path: "/runs",
    summary: "Runs, newest first",
    request: {
      query: z.strictObject({
        agent: nameSchema.optional().describe("Its audits and its attack runs."),
        state: z
          .enum(["underway", "stopped", "finished"])
          .optional()
          .describe("`underway` is running, stopping or abandoned."),
        ...createPaginationQuery(z.object({ created_at: z.number(), id: nameSchema }), 500),
      }),
    },
    responses: { 200: describeJson(runPageSchema, "A page of runs") },
  },
  async (context) => {
    const { api } = context.var;
    const { store, caller } = api;
    const { agent, state, cursor, limit } = context.req.valid("query");
    const filter = {
      name: agent,
      includesAttacks: true,
      team: caller.team ?? undefined,
      state,
      before: cursor,
      limit: limit + 1,
    };
    const page = toPage(await listRuns(store, filter), limit, ({ created_at, id }) => ({ created_at, id }));
    return context.json({ ...page, items: await loadApiRuns(api, page.items) }, 200);
  },
  STATUS_POLICY,
);

export const getRunRoute = defineRoute(
  {
    operationId: "getRun",
    method: "get",
    path: "/runs/{run}",
    summary: "One run",
    request: {
      params: runParams,
    },
    responses: { 200: describeJson(runDetailSchema, "The run") },
  },
  async (context) => {
    const { api } = context.var;
    const params = context.req.valid("param");
    const run = await getVisibleRun(api, params.run);
    const apiRun = await loadApiRun(api, run);
    const previousRun = apiRun.kind === "audit" && apiRun.verdict ? await findRunToCompare(api.store, run) : null;
    return context.json({ ...apiRun, previous_run_id: previousRun?.id ?? null }, 200);
  },
  STATUS_POLICY,
);

async function* streamProgressEvents(api: ApiContext, runId: string, team: string | null): AsyncGenerator<string> {
  const { store, shutdownSignal } = api;
  let lastEvent = { data: "", timestampMs: 0 };
  for await (const { run, progress } of streamProgress(store, runId, shutdownSignal)) {
    // The id of a run that was never planned can be reused by another team.
    if (run.team !== team) return;
    const snapshot: RunProgress = {
      ...(await loadApiRun(api, run)),
      seconds_left: progress.seconds_left,
      usage: progress.usage,
    };
    const data = JSON.stringify(snapshot);
    const ended = snapshot.state !== "running" && snapshot.state !== "stopping";
    if (data === lastEvent.data && Date.now() - lastEvent.timestampMs < KEEP_ALIVE_MS) {
      // An empty chunk lets the stream recheck its token.
      yield "";
      continue;
    }
    lastEvent = { data, timestampMs: Date.now() };
    yield `event: ${ended ? "end" : "progress"}\ndata: ${data}\n\n`;
    if (ended) return;
  }
}

export const followRunRoute = defineRoute(
  {
    operationId: "followRun",
    method: "get",
    path: "/runs/{run}/events",
    summary: "Live progress, as server-sent events",
    description:
      "Each event's data is a whole `Progress` object. `progress` comes at once and on each change, and `end` comes " +
      "last. If the stream closes without `end`, connect again.",
    request: {
      params: runParams,
    },
    responses: { 200: { description: "The event stream", content: { "text/event-stream": {} } } },
  },
  async (context) => {
    const { api } = context.var;
    const params = context.req.valid("param");
    const { id, team } = await getVisibleRun(api, params.run);
    return api.streamResponse(streamProgressEvents(api, id, team), {
      "content-type": "text/event-stream",
      "x-accel-buffering": "no",
    });
  },
  STATUS_POLICY,
);
