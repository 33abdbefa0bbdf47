import { MAX_SPANS_PER_REQUEST, type ReceivedSpan } from "../engine/traces/request-trace.ts";
import type { ToolCall } from "../engine/transcript.ts";
import { getSandboxLockName } from "./sandbox-requests.ts";
import type { Store } from "./store.ts";
import type { Tables } from "./tables.ts";

type TracedRequest = Pick<Tables["sandbox_requests"], "id" | "run_id" | "probe_id" | "is_open">;

/** Keeps a statement under both databases' limits on parameters. */
const MAX_ROWS_PER_STATEMENT = 1000;

const splitRows = <Row>(rows: Row[]): Iterable<Row[]> =>
  Map.groupBy(rows, (_, index) => Math.floor(index / MAX_ROWS_PER_STATEMENT)).values();

/** Stores the spans whose trace id is a request's id, and returns those requests by id. A repeated span is ignored. */
export function insertSpans(
  store: Store,
  fixtureDigest: string,
  spans: ReceivedSpan[],
): Promise<Map<string, TracedRequest>> {
  const traces = Map.groupBy(spans, ({ traceId }) => traceId);
  return store.transact(getSandboxLockName(fixtureDigest), async (db) => {
    const requests: TracedRequest[] = [];
    for (const traceIds of splitRows([...traces.keys()])) {
      const query = db.selectFrom("sandbox_requests").select(["id", "run_id", "probe_id", "is_open"]);
      requests.push(...(await query.where("id", "in", traceIds).execute()));
    }
    const rows = requests.flatMap(({ id, run_id, is_open }) =>
      (traces.get(id) ?? []).map((span) => ({
        ...{ run_id, request_id: id, span_id: span.spanId },
        ...{ is_late: 1 - is_open, body: JSON.stringify(span) },
      })),
    );
    for (const values of splitRows(rows))
      await db
        .insertInto("sandbox_spans")
        .values(values)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    return new Map(requests.map((request) => [request.id, request]));
  });
}

export async function countSpans(store: Store, requestId: string): Promise<number> {
  const { count } = await store.query((db) =>
    db
      .selectFrom("sandbox_spans")
      .select(({ fn }) => fn.countAll().as("count"))
      .where("request_id", "=", requestId)
      .executeTakeFirstOrThrow(),
  );
  return Number(count);
}

/** Returns at most one span over the limit. Late spans arrived after the request was closed. */
export async function listSpans(
  store: Store,
  requestId: string,
  { includeLate }: { includeLate: boolean },
): Promise<ReceivedSpan[]> {
  const rows = await store.query((db) =>
    db
      .selectFrom("sandbox_spans")
      .select("body")
      .where("request_id", "=", requestId)
      .where("is_late", "<=", Number(includeLate))
      .orderBy("span_id")
      .limit(MAX_SPANS_PER_REQUEST + 1)
      .execute(),
  );
  return rows.map(({ body }) => JSON.parse(body));
}

/** The probes' requests with spans that no stored response contains: late spans, or any of a request never closed. */
export const listUngradedRequests = (
  store: Store,
  runId: string,
): Promise<Pick<Tables["sandbox_requests"], "id" | "is_open" | "simulation_context">[]> =>
  store.query((db) => {
    const requestIds = db.selectFrom("sandbox_spans").select("request_id").where("run_id", "=", runId);
    return db
      .selectFrom("sandbox_requests")
      .select(["id", "is_open", "simulation_context"])
      .where("run_id", "=", runId)
      .where("probe_id", "is not", null)
      .where(({ eb, or }) =>
        or([eb("is_open", "=", 1).and("id", "in", requestIds), eb("id", "in", requestIds.where("is_late", "=", 1))]),
      )
      .execute();
  });

export function replaceSandboxCalls(store: Store, runId: string, requestId: string, calls: ToolCall[]): Promise<void> {
  const rows = calls.map((call, index) => ({
    ...{ id: `${requestId}-${index + 1}`, run_id: runId, request_id: requestId },
    ...{ call_number: index + 1, body: JSON.stringify(call) },
  }));
  return store.transact(`sandbox request ${requestId}`, async (db) => {
    await db.deleteFrom("sandbox_calls").where("request_id", "=", requestId).execute();
    for (const values of splitRows(rows)) await db.insertInto("sandbox_calls").values(values).execute();
  });
}

/** Sets `attribution_error` on the closed requests that `filter` selects, unless their probe has failed. */
export async function markIncompleteRequests(
  store: Store,
  runId: string,
  filter: { id: string } | { closedAfterMs: number },
  error: string,
): Promise<void> {
  await store.query((db) => {
    const failures = db
      .selectFrom("results")
      .select("probe_id")
      .where("run_id", "=", runId)
      .where("outcome", "=", "fail");
    return db
      .updateTable("sandbox_requests")
      .set({ attribution_error: error })
      .where("run_id", "=", runId)
      .where("is_open", "=", 0)
      .where("probe_id", "not in", failures)
      .where((eb) => ("id" in filter ? eb("id", "=", filter.id) : eb("ends_at", ">", filter.closedAfterMs)))
      .execute();
  });
}
