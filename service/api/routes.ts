import * as z from "zod";
import { accessLogRoute } from "./access-log.ts";
import { listAgentsRoute } from "./agents.ts";
import { attackSummaryRoute } from "./attack.ts";
import { envelopeRoute, exportRoute } from "./attestation.ts";
import { COMMAND_ROUTES } from "./commands.ts";
import { cancelRoute, resumeRoute, submitRoute } from "./control.ts";
import { compareRoute, evidenceRoute, probeRoute, reportRoute, summaryRoute, traceEvidenceRoute } from "./results.ts";
import { createReviewRoute, listReviewsRoute, withdrawReviewRoute } from "./reviews.ts";
import { type ApiRoute, defineRoute, describeErrors, describeJson, STATUS_POLICY } from "./route.ts";
import { followRunRoute, getRunRoute, listRunsRoute } from "./runs.ts";
import { callerSchema } from "./schemas.ts";
import { spendRoute } from "./spend.ts";
import { listTraceSourcesRoute } from "./trace-sources.ts";
import { TRACE_ROUTES } from "./traces.ts";

const tokenRoute = defineRoute(
  {
    operationId: "getToken",
    method: "get",
    path: "/token",
    summary: "What the token or session may do",
    responses: { 200: describeJson(callerSchema, "The caller's team and role") },
  },
  (context) => context.json(context.var.api.caller, 200),
  STATUS_POLICY,
);

/** Adds the shared error responses, and rejects undeclared query parameters: ignoring a misspelt `redact` would leak transcripts. */
function withDefaults(route: ApiRoute): ApiRoute {
  const { method, request, responses } = route.config;
  const config = {
    ...route.config,
    "x-role": route.role,
    request: { query: z.strictObject({}), ...request },
    responses: {
      ...responses,
      ...describeErrors(400, 401, 403, 429, 500, 503),
      ...(request?.params && describeErrors(404)),
      ...(method === "post" && describeErrors(413)),
    },
  };
  return { ...route, config };
}

export const API_ROUTES: ApiRoute[] = [
  tokenRoute,
  listAgentsRoute,
  listTraceSourcesRoute,
  listRunsRoute,
  submitRoute,
  getRunRoute,
  followRunRoute,
  cancelRoute,
  resumeRoute,
  summaryRoute,
  traceEvidenceRoute,
  evidenceRoute,
  probeRoute,
  reportRoute,
  ...TRACE_ROUTES,
  ...COMMAND_ROUTES,
  attackSummaryRoute,
  compareRoute,
  spendRoute,
  listReviewsRoute,
  createReviewRoute,
  withdrawReviewRoute,
  accessLogRoute,
  envelopeRoute,
  exportRoute,
].map(withDefaults);
