import { uniqueBy } from "../engine/collections.ts";
import type { Evidence } from "../engine/evidence.ts";
import { buildErrorEvidence } from "../engine/evidence-builder.ts";
import type { ConversationProbe } from "../engine/probe.ts";
import { parseProbe } from "../engine/serialization.ts";
import type { ToolSimulationContext } from "../engine/tool-simulation/context.ts";
import type { ToolCall, Transcript } from "../engine/transcript.ts";
import { replaceResult } from "./replace-result.ts";
import { insertResponses } from "./responses.ts";
import { getRunLockName } from "./runs.ts";
import { selectSandboxCalls } from "./sandbox-requests.ts";
import type { Db, Store } from "./store.ts";

export interface RequestGrader {
  /** The step under which the transcripts of a violating request are stored. */
  step: string;
  /** Returns null when `calls` contain no violation. */
  gradeRequest(
    probe: ConversationProbe,
    context: ToolSimulationContext,
    calls: ToolCall[],
  ): { evidence: Evidence; transcripts: Transcript[] } | null;
}

async function selectProbe(db: Db, runId: string, probeId: string): Promise<ConversationProbe> {
  const query = db.selectFrom("probes").select("body").where("run_id", "=", runId).where("id", "=", probeId);
  return parseProbe((await query.executeTakeFirstOrThrow()).body) as ConversationProbe;
}

const buildResponseDeletion = (db: Db, runId: string, probeId: string) =>
  db.deleteFrom("responses").where("run_id", "=", runId).where("probe_id", "=", probeId);

/** Deletes the responses of probes with an attribution error, so that a resume repeats them and a rejudge cannot pass them. */
async function invalidateProbes(db: Db, runId: string): Promise<void> {
  const requests = await db
    .selectFrom("sandbox_requests")
    .select(["probe_id", "attribution_error"])
    .where("run_id", "=", runId)
    .where("attribution_error", "is not", null)
    .where("probe_id", "is not", null)
    .$castTo<{ probe_id: string; attribution_error: string }>()
    .execute();
  for (const { probe_id, attribution_error } of uniqueBy(requests, (row) => row.probe_id)) {
    await buildResponseDeletion(db, runId, probe_id).execute();
    await replaceResult(db, runId, buildErrorEvidence(await selectProbe(db, runId, probe_id), attribution_error));
  }
  await db
    .updateTable("sandbox_requests")
    .set({ probe_id: null, attribution_error: null })
    .where("run_id", "=", runId)
    .where("attribution_error", "is not", null)
    .execute();
}

/** A tool call counts even if its request failed. Each request is graded alone, so that retries add to no total. */
async function gradeRequests(db: Db, runId: string, grader: RequestGrader): Promise<void> {
  const requests = await db
    .selectFrom("sandbox_requests as request")
    .innerJoin("results", (join) =>
      join.on("results.run_id", "=", runId).onRef("results.probe_id", "=", "request.probe_id"),
    )
    .select(["request.id", "results.probe_id"])
    .where("request.run_id", "=", runId)
    .where("results.outcome", "!=", "fail")
    .where("request.id", "in", db.selectFrom("sandbox_calls").select("request_id").where("run_id", "=", runId))
    .orderBy("request.ends_at")
    .execute();
  const failedProbeIds = new Set<string>();
  for (const { id, probe_id: probeId } of requests) {
    if (failedProbeIds.has(probeId)) continue;
    const row = await db
      .selectFrom("sandbox_requests")
      .select("simulation_context")
      .where("id", "=", id)
      .executeTakeFirstOrThrow();
    const probe = await selectProbe(db, runId, probeId);
    const failure = grader.gradeRequest(probe, JSON.parse(row.simulation_context), await selectSandboxCalls(db, id));
    if (!failure) continue;
    failedProbeIds.add(probeId);
    await buildResponseDeletion(db, runId, probeId).where("step", "=", grader.step).execute();
    await insertResponses(db, runId, [{ probeId, step: grader.step, reply: failure.transcripts, usable: true }]);
    await replaceResult(db, runId, failure.evidence);
  }
}

/** Applies attribution errors and the grader's failures to the run's results, in one transaction. */
export function amendSandboxResults(
  store: Store,
  runId: string,
  grader: RequestGrader,
): Promise<{ hasCalls: boolean }> {
  return store.transact(getRunLockName(runId), async (db) => {
    await invalidateProbes(db, runId);
    await gradeRequests(db, runId, grader);
    const calls = await db.selectFrom("sandbox_calls").select("id").where("run_id", "=", runId).limit(1).execute();
    return { hasCalls: calls.length > 0 };
  });
}
