import * as z from "zod";
import { getRunDocument } from "../../store/documents.ts";
import { isRunActive } from "../../store/runs.ts";
import { createHttpError } from "../http-error.ts";
import { defineRoute, describeErrors, describeJson } from "./route.ts";
import { runSchema } from "./schemas.ts";
import { getVisibleRun, runParams } from "./visibility.ts";

const attackSummarySchema = z
  .looseObject({
    kind: z.literal("attack"),
    run_id: z.string(),
    agent: z.string(),
    verdict: runSchema.shape.attack_verdict,
  })
  .meta({ id: "AttackSummary" });

export const attackSummaryRoute = defineRoute(
  {
    operationId: "getAttackSummary",
    method: "get",
    path: "/runs/{run}/attack",
    summary: "An attack run's result, as in attack.json",
    request: { params: runParams },
    responses: { 200: describeJson(attackSummarySchema, "The result"), ...describeErrors(409) },
  },
  async (context) => {
    const { api } = context.var;
    const run = await getVisibleRun(api, context.req.valid("param").run);
    const summary = await getRunDocument(api.store, run.id, "attack_summary");
    if (!summary || isRunActive(run)) throw createHttpError(409, `Run ${run.id} is not an attack run that has ended.`);
    return context.json({ ...summary }, 200);
  },
);
