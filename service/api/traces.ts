import * as z from "zod";
import { getTraceSummary, loadTraceReport } from "../../client/traces/reports.ts";
import { toConversationEntry } from "../../reports/traces/conversation-entry.ts";
import { MANIFEST_FILE, renderTraceManifest, TRACE_REPORT_FILES } from "../../reports/traces/files.ts";
import type { RunRow } from "../../store/tables.ts";
import { findStoredConversation, listConversationRows } from "../../store/trace-conversations.ts";
import { isTraceRun } from "../../store/traces.ts";
import { createHttpError } from "../http-error.ts";
import { createPaginationQuery, toPage } from "./pagination.ts";
import { REPORT_FILE_RESPONSES, streamReportFile } from "./report-download.ts";
import { type ApiContext, defineRoute, describeErrors, describeJson, flagSchema, nameSchema } from "./route.ts";
import { conversationPageSchema, conversationSchema, traceSummarySchema } from "./trace-schemas.ts";
import { getVisibleRun, runParams } from "./visibility.ts";

async function getEndedTraceRun(api: ApiContext, runId: string): Promise<RunRow> {
  const run = await getVisibleRun(api, runId);
  if (!(await isTraceRun(api.store, run.id))) throw createHttpError(409, `Run ${run.id} is not a trace run.`);
  if (run.verdict === null) throw createHttpError(409, `Run ${run.id} has no result. It has not ended.`);
  return run;
}

const summaryRoute = defineRoute(
  {
    operationId: "getTraceSummary",
    method: "get",
    path: "/runs/{run}/traces/summary",
    summary: "A trace run's verdict, rates and findings",
    request: { params: runParams },
    responses: { 200: describeJson(traceSummarySchema, "The summary"), ...describeErrors(409) },
  },
  async (context) => {
    const { api } = context.var;
    const { id } = await getEndedTraceRun(api, context.req.valid("param").run);
    return context.json(await getTraceSummary(api.store, id), 200);
  },
);

const listConversationsRoute = defineRoute(
  {
    operationId: "listTraceConversations",
    method: "get",
    path: "/runs/{run}/traces/conversations",
    summary: "The conversations of a trace run that did not pass, in input order",
    request: {
      params: runParams,
      query: z.strictObject(createPaginationQuery(z.tuple([z.int32(), z.int32(), z.int32()]), 200)),
    },
    responses: { 200: describeJson(conversationPageSchema, "A page of conversations"), ...describeErrors(409) },
  },
  async (context) => {
    const { api } = context.var;
    const { cursor, limit } = context.req.valid("query");
    const { id } = await getEndedTraceRun(api, context.req.valid("param").run);
    const page = toPage(await listConversationRows(api.store, id, cursor, limit + 1), limit, (row) => row.cursor);
    return context.json({ ...page, items: page.items.map(({ body }) => toConversationEntry(JSON.parse(body))) }, 200);
  },
);

const conversationRoute = defineRoute(
  {
    operationId: "getTraceConversation",
    method: "get",
    path: "/runs/{run}/traces/conversations/{conversation}",
    summary: "One conversation that did not pass, with its transcript",
    request: {
      params: runParams.extend({ conversation: nameSchema.describe("The conversation's id, percent-encoded.") }),
      query: z.strictObject({
        source: nameSchema.optional().describe("Selects among conversations with the same id."),
      }),
    },
    responses: { 200: describeJson(conversationSchema, "The conversation"), ...describeErrors(409) },
  },
  async (context) => {
    const { api } = context.var;
    const params = context.req.valid("param");
    const { id } = await getEndedTraceRun(api, params.run);
    const conversation = await findStoredConversation(
      api.store,
      id,
      params.conversation,
      context.req.valid("query").source,
    );
    if (conversation) return context.json(conversation, 200);
    throw createHttpError(
      404,
      `Run ${id} has no stored conversation ${JSON.stringify(params.conversation)}. Only those that did not pass are stored.`,
    );
  },
);

const reportRoute = defineRoute(
  {
    operationId: "getTraceReport",
    method: "get",
    path: "/runs/{run}/traces/reports/{file}",
    summary: "A report, as `remit traces audit` writes it",
    request: {
      params: runParams.extend({ file: z.enum([...TRACE_REPORT_FILES.map(({ name }) => name), MANIFEST_FILE]) }),
      query: z.strictObject({ redact: flagSchema.describe("Leave out transcripts, arguments and deciding values.") }),
    },
    responses: REPORT_FILE_RESPONSES,
  },
  async (context) => {
    const { api } = context.var;
    const params = context.req.valid("param");
    const run = await getEndedTraceRun(api, params.run);
    const report = await loadTraceReport(api.store, run.id, context.req.valid("query").redact === "true");
    const render = TRACE_REPORT_FILES.find(({ name }) => name === params.file)?.render ?? renderTraceManifest;
    return streamReportFile(api, run, params.file, render(report));
  },
);

export const TRACE_ROUTES = [summaryRoute, listConversationsRoute, conversationRoute, reportRoute];
