import * as z from "zod";
import { computeDigest } from "../../engine/digest.ts";
import { budgetsSchema, ConflictError, submissionSchema } from "../../engine/submission.ts";
import { createHttpError } from "../http-error.ts";
import { type ApiContext, defineRoute, describeErrors, describeJson } from "./route.ts";
import { runSchema } from "./schemas.ts";
import { getVisibleRun, isVisible, loadApiRun, runParams } from "./visibility.ts";

async function assertAgentVisible(api: ApiContext, name: string): Promise<void> {
  if ((await api.control.listAgents()).some((agent) => agent.name === name && isVisible(api, agent))) return;
  throw createHttpError(404, `There is no agent ${JSON.stringify(name)} in the config.`);
}

/** Run ids are global, so a team's ids have its prefix. Otherwise a conflict would reveal the ids of other teams. */
function assertRunIdAllowed({ caller: { team } }: ApiContext, runId: string, idempotencyKey?: string): void {
  if (idempotencyKey !== undefined) throw createHttpError(400, "Send either run_id or an Idempotency-Key, not both.");
  if (team !== null && !runId.startsWith(`${team}.`))
    throw createHttpError(
      400,
      `With a token of team ${team}, run_id must start with "${team}.", got ${JSON.stringify(runId)}.`,
    );
}

export const submitRoute = defineRoute(
  {
    operationId: "submitRun",
    method: "post",
    path: "/runs",
    summary: "Start an audit",
    description: "The same Idempotency-Key with the same body gives the same run. With another body it is a 409.",
    request: {
      headers: z.object({
        "idempotency-key": z.string().min(1).max(255).optional().describe("Scoped to the token's team."),
      }),
      body: { required: true, content: { "application/json": { schema: submissionSchema } } },
    },
    responses: { 202: describeJson(runSchema, "The started run"), ...describeErrors(404, 409, 422) },
  },
  async (context) => {
    const { api } = context.var;
    const { "idempotency-key": key } = context.req.valid("header");
    const body = context.req.valid("json");
    await assertAgentVisible(api, body.agent);
    if (body.run_id !== undefined) assertRunIdAllowed(api, body.run_id, key);
    if (body.baseline && body.baseline !== "latest") await getVisibleRun(api, body.baseline);
    const idempotentId =
      key === undefined ? {} : { run_id: `api-${computeDigest([api.caller.team, key]).slice(0, 20)}` };
    const runId = await api.control.submit({ ...body, ...idempotentId }).catch((error) => {
      throw error instanceof ConflictError
        ? createHttpError(409, key === undefined ? error.message : "This Idempotency-Key was used with another body.")
        : error;
    });
    context.set("runId", runId);
    return context.json(await loadApiRun(api, await getVisibleRun(api, runId)), 202);
  },
  { action: "start", startsAudit: true },
);

export const cancelRoute = defineRoute(
  {
    operationId: "cancelRun",
    method: "post",
    path: "/runs/{run}/cancel",
    summary: "Stop a run, so that it can be resumed",
    description: "No call starts after this response. A run that has ended is unchanged.",
    request: {
      params: runParams,
    },
    responses: { 202: describeJson(runSchema, "The run after the request") },
  },
  async (context) => {
    const { api } = context.var;
    const params = context.req.valid("param");
    const { id } = await getVisibleRun(api, params.run);
    await api.control.cancel(id);
    context.set("runId", id);
    return context.json(await loadApiRun(api, await getVisibleRun(api, id)), 202);
  },
  { action: "cancel" },
);

export const resumeRoute = defineRoute(
  {
    operationId: "resumeRun",
    method: "post",
    path: "/runs/{run}/resume",
    summary: "Resume a run that has unscored probes",
    description: "An active or complete run is unchanged.",
    request: {
      params: runParams,
      body: {
        required: false,
        content: { "application/json": { schema: z.strictObject({ budgets: budgetsSchema.optional() }) } },
      },
    },
    responses: { 202: describeJson(runSchema, "The run after the request"), ...describeErrors(409, 422) },
  },
  async (context) => {
    const { api } = context.var;
    const params = context.req.valid("param");
    const body = context.req.valid("json");
    const run = await getVisibleRun(api, params.run);
    // After an agent moves to another team, its former team can read its runs but not resume them.
    if (api.caller.team !== null) await assertAgentVisible(api, run.name);
    if ((await loadApiRun(api, run)).state === "stopping")
      throw createHttpError(409, `Run ${run.id} is still stopping. Try again soon.`);
    await api.control.resume(run.id, body.budgets);
    context.set("runId", run.id);
    return context.json(await loadApiRun(api, await getVisibleRun(api, run.id)), 202);
  },
  { action: "resume", startsAudit: true },
);
