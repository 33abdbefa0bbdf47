import * as z from "zod";
import { getArchiveName, streamArchive } from "../../client/export/archive.ts";
import { listExportedTeams, resolveExportScope } from "../../client/export/scope.ts";
import { envelopeSchema } from "../../engine/attestation/envelope.ts";
import { ENVELOPE_FILE } from "../../engine/attestation/run-statement.ts";
import { getRunDocument } from "../../store/documents.ts";
import { createHttpError } from "../http-error.ts";
import { defineRoute, describeErrors, describeJson, flagSchema, nameSchema } from "./route.ts";
import { getVisibleRun, isVisible, runParams } from "./visibility.ts";

export const envelopeRoute = defineRoute(
  {
    operationId: "getEnvelope",
    method: "get",
    path: "/runs/{run}/envelope",
    summary: `A live or trace run's signature, as ${ENVELOPE_FILE}`,
    request: { params: runParams },
    responses: {
      200: describeJson(envelopeSchema.meta({ id: "Envelope" }), "A DSSE envelope"),
      ...describeErrors(409),
    },
  },
  async (context) => {
    const { api } = context.var;
    const { id } = await getVisibleRun(api, context.req.valid("param").run);
    const envelope = await getRunDocument(api.store, id, "envelope");
    if (!envelope) throw createHttpError(409, `Run ${id} has no envelope: it has not ended, or was not signed.`);
    return context.json(envelope, 200);
  },
  { role: "results" },
);

export const exportRoute = defineRoute(
  {
    operationId: "exportEvidence",
    method: "get",
    path: "/export",
    summary: "A signed archive of a period, as `remit export` writes it",
    request: {
      query: z.strictObject({
        from: z.iso.date().describe("The first day, in UTC."),
        to: z.iso.date().describe("The last day, in UTC."),
        team: nameSchema.optional().describe("Default: the caller's team, else all agents."),
        transcripts: flagSchema.describe("Include prompts, replies and judges' reasons."),
      }),
    },
    responses: { 200: { description: "A .tar.gz archive", content: { "application/gzip": {} } } },
  },
  async (context) => {
    const { api } = context.var;
    const { from, to, transcripts, team = api.caller.team } = context.req.valid("query");
    if (!isVisible(api, { team })) throw createHttpError(403, `You have no access to team ${JSON.stringify(team)}.`);
    const settings = api.loadExportSettings();
    const request = { team, from, to, redacted: transcripts !== "true" };
    const scope = await resolveExportScope(api.store, request, settings.configuredAgents);
    context.set("accessTeams", listExportedTeams(scope));
    return api.streamResponse(streamArchive(api.store, scope, settings), {
      "content-type": "application/gzip",
      "content-disposition": `attachment; filename="${getArchiveName(request)}"`,
    });
  },
);
