// The routes that the command line needs beyond those of the page.
import * as z from "zod";
import { probeResultListSchema, runResultsSchema } from "../../client/backend/run-results.ts";
import {
  loadRunStatus,
  loadRunStatuses,
  loadWorkerList,
  type RunStatus,
  runStatusSchema,
  runStatusWithUsageSchema,
  workerListSchema,
} from "../../client/backend/status.ts";
import { compareWithBaseline, loadRunWithReviews } from "../../client/results/stored.ts";
import { reviewSchema } from "../../engine/review.ts";
import { getRunDocument } from "../../store/documents.ts";
import { listProbeResults } from "../../store/evidence.ts";
import { listRuns } from "../../store/runs.ts";
import type { RunRow } from "../../store/tables.ts";
import { canReadTranscripts, getVisiblePauseReason, getVisibleStopReason } from "./redaction.ts";
import { type ApiContext, defineRoute, describeErrors, describeJson, nameSchema, STATUS_POLICY } from "./route.ts";
import { getScoredRun, getVisibleRun, runParams } from "./visibility.ts";

const toVisibleStatus = <Status extends RunStatus>(api: ApiContext, run: RunRow, status: Status): Status => ({
  ...status,
  paused: getVisiblePauseReason(api, { ...run, paused: status.paused }),
  stop_reason: getVisibleStopReason(api, run),
});

const runStatusRoute = defineRoute(
  {
    operationId: "getRunStatus",
    method: "get",
    path: "/runs/{run}/status",
    summary: "A run's progress and usage, for `remit status RUN`",
    request: { params: runParams },
    responses: { 200: describeJson(runStatusWithUsageSchema.meta({ id: "RunStatus" }), "The status") },
  },
  async (context) => {
    const { api } = context.var;
    const run = await getVisibleRun(api, context.req.valid("param").run);
    return context.json(toVisibleStatus(api, run, await loadRunStatus(api.store, run)), 200);
  },
  STATUS_POLICY,
);

const runStatusesRoute = defineRoute(
  {
    operationId: "listRunStatuses",
    method: "get",
    path: "/status/runs",
    summary: "The progress of the newest runs, for `remit runs`",
    request: {
      query: z.strictObject({
        agent: nameSchema.optional(),
        state: z.enum(["underway"]).optional(),
        limit: z.coerce.number().int().min(1).max(10_000).default(20),
      }),
    },
    responses: {
      200: describeJson(z.object({ items: z.array(runStatusSchema) }).meta({ id: "RunStatusList" }), "Newest first"),
    },
  },
  async (context) => {
    const { api } = context.var;
    const { agent, ...filter } = context.req.valid("query");
    const runs = await listRuns(api.store, { ...filter, name: agent, team: api.caller.team ?? undefined });
    const statuses = await loadRunStatuses(api.store, runs);
    const items = statuses.map((status, index) => toVisibleStatus(api, runs[index] as RunRow, status));
    return context.json({ items }, 200);
  },
  STATUS_POLICY,
);

const workersRoute = defineRoute(
  {
    operationId: "listWorkers",
    method: "get",
    path: "/status/workers",
    summary: "The fleet's workers, for `remit status`",
    responses: { 200: describeJson(workerListSchema.meta({ id: "WorkerList" }), "The workers") },
  },
  async (context) => {
    const { api } = context.var;
    const { is_fleet, workers } = await loadWorkerList(api.store);
    const isVisible = !is_fleet || (api.caller.team === null && canReadTranscripts(api));
    return context.json({ is_fleet, workers: isVisible ? workers : null }, 200);
  },
  STATUS_POLICY,
);

const resultsRoute = defineRoute(
  {
    operationId: "computeResults",
    method: "post",
    path: "/runs/{run}/results",
    summary: "The input of a run's reports, with the caller's review file applied",
    description: "It stores nothing. Without `reviews`, the review file that the run had applies.",
    request: {
      params: runParams,
      body: {
        required: false,
        content: {
          "application/json": {
            schema: z.strictObject({
              reviews: z.array(reviewSchema).nullish(),
              trace_run: z.string().optional().describe("Default: the latest trace run of the same fixture."),
            }),
          },
        },
      },
    },
    responses: {
      200: describeJson(runResultsSchema.meta({ id: "RunResults" }), "The results"),
      ...describeErrors(409),
    },
  },
  async (context) => {
    const { api } = context.var;
    const { store } = api;
    const { id } = await getScoredRun(api, context.req.valid("param").run);
    const { reviews = null, trace_run } = context.req.valid("json");
    if (trace_run !== undefined) await getVisibleRun(api, trace_run);
    const {
      summary,
      manifest,
      envelope = null,
      fixtureLines,
      traces,
    } = await loadRunWithReviews(store, id, reviews, trace_run);
    const stored_manifest_digest = (await getRunDocument(store, id, "manifest"))?.manifest_digest ?? null;
    const results = { summary, manifest: { ...manifest }, stored_manifest_digest, fixture_lines: fixtureLines };
    return context.json({ ...results, envelope, traces, ...(await compareWithBaseline(store, summary)) }, 200);
  },
  { role: "read", action: "read" },
);

const probeResultsRoute = defineRoute(
  {
    operationId: "listProbeResults",
    method: "get",
    path: "/runs/{run}/probe-results",
    summary: "Every probe's outcome without its transcript, for `remit compare`",
    request: { params: runParams },
    responses: {
      200: describeJson(probeResultListSchema.meta({ id: "ProbeResultList" }), "The probe results"),
      ...describeErrors(409),
    },
  },
  async (context) => {
    const { api } = context.var;
    const { id } = await getScoredRun(api, context.req.valid("param").run);
    return context.json({ items: (await listProbeResults(api.store, id)).probeResults }, 200);
  },
);

export const COMMAND_ROUTES = [runStatusRoute, runStatusesRoute, workersRoute, resultsRoute, probeResultsRoute];
