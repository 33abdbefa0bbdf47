// Applies each route's declared role and access log action, so that no handler has to.
import type { Context } from "hono";
import { hasRole } from "../../engine/access-roles.ts";
import { truncateText } from "../../engine/text.ts";
import { type AccessEvent, logAccess } from "../../store/access-log.ts";
import { findRunRow } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { RunRow } from "../../store/tables.ts";
import { resolveCaller, withStoreTimeout } from "../access.ts";
import { createHttpError } from "../http-error.ts";
import { type ApiRoute, nameSchema, type ServiceEnv } from "./route.ts";

const MAX_DETAIL_LENGTH = 500;

async function findRuns(store: Store, runIds: (string | undefined)[]): Promise<RunRow[]> {
  const validIds = new Set(runIds.flatMap((id) => nameSchema.safeParse(id).data ?? []));
  return (await Promise.all([...validIds].map((id) => findRunRow(store, id)))).flatMap((run) => run ?? []);
}

function formatParameters(parameters: Record<string, string>): string | null {
  const { run, cursor, limit, ...loggedParameters } = parameters;
  return truncateText(String(new URLSearchParams(loggedParameters)), MAX_DETAIL_LENGTH) || null;
}

/** A response is sent only after its entry is stored, so no read goes unlogged. */
export async function enforceRoutePolicy(
  context: Context<ServiceEnv>,
  { config, role, action, runParameters }: ApiRoute,
  handleRequest: () => Promise<void>,
): Promise<void> {
  const { req } = context;
  const { api, credential } = context.var;
  const { store } = api;
  const pathParameters: Record<string, string> = req.param();
  const parameters = { ...(req.query() as Record<string, string>), ...pathParameters };
  const requestedRuns = await findRuns(
    store,
    runParameters.map((name) => parameters[name]),
  );
  const caller = resolveCaller(
    credential,
    req.header("remit-team"),
    requestedRuns.map(({ team }) => team),
  );
  context.set("api", { ...api, caller });

  async function logRequest(runs: RunRow[], fields: Pick<AccessEvent, "outcome" | "detail">): Promise<void> {
    if (action === null) return;
    const event = { action, operation: config.operationId ?? config.path, ...fields };
    const teams = context.var.accessTeams ?? [caller.team];
    for (const target of runs.length > 0 ? runs.map((run) => ({ run })) : teams.map((team) => ({ team })))
      await withStoreTimeout(logAccess(store, credential.actor, { ...event, ...target }));
  }

  if (!hasRole(caller.access, role)) {
    // The parameters are not validated yet, so they are not stored.
    await logRequest(requestedRuns, { outcome: "denied" });
    const hint = caller.kind === "token" ? ` \`remit token create NAME --role ${role}\` makes such a token.` : "";
    throw createHttpError(403, `This request needs the role ${role}, and yours is ${caller.access}.${hint}`);
  }
  await handleRequest();
  if (!context.res.ok) return;
  const { runId, accessDetail } = context.var;
  await logRequest(requestedRuns.length > 0 ? requestedRuns : await findRuns(store, [runId]), {
    detail: accessDetail ?? formatParameters(parameters),
  });
}
