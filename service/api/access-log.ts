import * as z from "zod";
import { ACCESS_ACTIONS } from "../../engine/access-roles.ts";
import { listAccessLog, toAccessEntry } from "../../store/access-log.ts";
import { createPaginationQuery, toPage } from "./pagination.ts";
import { defineRoute, describeJson, nameSchema } from "./route.ts";
import { accessLogPageSchema } from "./schemas.ts";

export const accessLogRoute = defineRoute(
  {
    operationId: "listAccessLog",
    method: "get",
    path: "/access-log",
    summary: "Who started, cancelled, resumed, reviewed, deleted or read what, newest first",
    request: {
      query: z.strictObject({
        agent: nameSchema.optional(),
        run_id: nameSchema.optional(),
        actor: nameSchema.optional().describe("An actor's name or id."),
        action: z.enum(ACCESS_ACTIONS).optional(),
        from: z.iso.date().optional().describe("The first day, in UTC."),
        to: z.iso.date().optional().describe("The last day, in UTC."),
        ...createPaginationQuery(z.object({ created_at: z.number(), id: nameSchema }), 1000),
      }),
    },
    responses: { 200: describeJson(accessLogPageSchema, "A page of entries") },
  },
  async (context) => {
    const { store, caller } = context.var.api;
    const { cursor, limit, ...query } = context.req.valid("query");
    const filter = { ...query, team: caller.team ?? undefined, before: cursor, limit: limit + 1 };
    const page = toPage(await listAccessLog(store, filter), limit, ({ created_at, id }) => ({ created_at, id }));
    return context.json({ ...page, items: page.items.map(toAccessEntry) }, 200);
  },
  { role: "admin" },
);
