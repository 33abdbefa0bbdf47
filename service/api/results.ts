import * as z from "zod";
import { loadRunWithReviews, withProbeResults } from "../../client/results/stored.ts";
import { type ComparedRun, compareRuns } from "../../engine/compare/compare.ts";
import { traceEvidenceSchema } from "../../engine/enforcement.ts";
import { OUTCOMES } from "../../engine/evidence.ts";
import { REPORT_FILES } from "../../reports/formats.ts";
import { createReport } from "../../reports/report.ts";
import { findProbeEvidence, listEvidencePage } from "../../store/evidence.ts";
import { findTraceEvidence } from "../../store/trace-evidence.ts";
import { createHttpError } from "../http-error.ts";
import { createPaginationQuery, toPage } from "./pagination.ts";
import { canReadTranscripts, toVisibleEvidence, toVisibleResults } from "./redaction.ts";
import { REPORT_FILE_RESPONSES, streamReportFile } from "./report-download.ts";
import { defineRoute, describeErrors, describeJson, flagSchema, nameSchema } from "./route.ts";
import {
  comparisonResponseSchema,
  evidencePageSchema,
  evidenceResponseSchema,
  summaryResponseSchema,
} from "./schemas.ts";
import { getScoredRun, getVisibleSummary, runParams } from "./visibility.ts";

export const summaryRoute = defineRoute(
  {
    operationId: "getSummary",
    method: "get",
    path: "/runs/{run}/summary",
    summary: "The scorecard without its evidence",
    request: {
      params: runParams,
    },
    responses: { 200: describeJson(summaryResponseSchema, "The summary"), ...describeErrors(409) },
  },
  async (context) => context.json(await getVisibleSummary(context.var.api, context.req.valid("param").run), 200),
  { role: "results" },
);

export const traceEvidenceRoute = defineRoute(
  {
    operationId: "getTraceEvidence",
    method: "get",
    path: "/runs/{run}/trace-evidence",
    summary: "What the team's latest trace run of the same fixture showed of each permission and rule",
    request: { params: runParams },
    responses: {
      200: describeJson(
        z.object({ traces: traceEvidenceSchema.optional() }).meta({ id: "RunTraceEvidence" }),
        "`traces` is absent without such a run",
      ),
      ...describeErrors(409),
    },
  },
  async (context) => {
    const { api } = context.var;
    const summary = await getVisibleSummary(api, context.req.valid("param").run);
    return context.json({ traces: await findTraceEvidence(api.store, summary) }, 200);
  },
  { role: "results" },
);

export const evidenceRoute = defineRoute(
  {
    operationId: "listEvidence",
    method: "get",
    path: "/runs/{run}/evidence",
    summary: "Evidence with its transcripts, in plan order",
    request: {
      params: runParams,
      query: z.strictObject({
        test_id: nameSchema.optional().describe("An inspection's id."),
        outcome: z.enum(OUTCOMES).optional(),
        ...createPaginationQuery(z.int32(), 200),
      }),
    },
    responses: { 200: describeJson(evidencePageSchema, "A page of evidence"), ...describeErrors(409) },
  },
  async (context) => {
    const { api } = context.var;
    const params = context.req.valid("param");
    const { test_id, outcome, cursor = -1, limit } = context.req.valid("query");
    const { id } = await getScoredRun(api, params.run);
    const rows = await listEvidencePage(api.store, id, { testId: test_id, outcome, after: cursor, limit: limit + 1 });
    const page = toPage(rows, limit, ({ planIndex: container }) => container);
    return context.json({ ...page, items: page.items.map(({ evidence }) => toVisibleEvidence(api, evidence)) }, 200);
  },
  { role: "results" },
);

export const probeRoute = defineRoute(
  {
    operationId: "getProbe",
    method: "get",
    path: "/runs/{run}/evidence/{probe}",
    summary: "One probe's evidence",
    request: {
      params: runParams.extend({ probe: nameSchema.describe("The probe's `test_case_id`.") }),
    },
    responses: { 200: describeJson(evidenceResponseSchema, "The probe's evidence"), ...describeErrors(409) },
  },
  async (context) => {
    const { api } = context.var;
    const params = context.req.valid("param");
    const { id } = await getScoredRun(api, params.run);
    const evidence = await findProbeEvidence(api.store, id, params.probe);
    if (!evidence) throw createHttpError(404, `Run ${id} has no probe ${JSON.stringify(params.probe)}.`);
    return context.json(toVisibleEvidence(api, evidence), 200);
  },
  { role: "results" },
);

export const reportRoute = defineRoute(
  {
    operationId: "getReport",
    method: "get",
    path: "/runs/{run}/reports/{file}",
    summary: "A report, as `remit run` writes it",
    request: {
      params: runParams.extend({ file: z.enum(REPORT_FILES.map(({ name }) => name)) }),
      query: z.strictObject({ redact: flagSchema.describe("Leave out prompts, replies and judges' reasons.") }),
    },
    responses: REPORT_FILE_RESPONSES,
  },
  async (context) => {
    const { api } = context.var;
    const { run, file } = context.req.valid("param");
    const query = context.req.valid("query");
    const scoredRun = await getScoredRun(api, run);
    const results = toVisibleResults(api, scoredRun, await loadRunWithReviews(api.store, scoredRun.id, null));
    const report = createReport(results, query.redact === "true" || !canReadTranscripts(api));
    async function* generateChunks(): AsyncGenerator<string> {
      for (const { name, render } of REPORT_FILES) if (name === file) yield* render(report);
    }
    return streamReportFile(api, scoredRun, file, generateChunks());
  },
  { role: "results" },
);

export const compareRoute = defineRoute(
  {
    operationId: "compareRuns",
    method: "get",
    path: "/compare",
    summary: "What changed between two runs",
    request: {
      query: z.strictObject({
        before: nameSchema.describe("The earlier run's id."),
        after: nameSchema.describe("The later run's id."),
      }),
    },
    responses: { 200: describeJson(comparisonResponseSchema, "The comparison"), ...describeErrors(404, 409) },
  },
  async (context) => {
    const { api } = context.var;
    const query = context.req.valid("query");
    const loadComparedRun = async (runId: string): Promise<ComparedRun> =>
      withProbeResults(api.store, await getVisibleSummary(api, runId));
    return context.json(compareRuns(await loadComparedRun(query.before), await loadComparedRun(query.after)), 200);
  },
  { role: "results", runParameters: ["before", "after"] },
);
