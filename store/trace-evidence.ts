import { UserError } from "../engine/errors.ts";
import type { Summary } from "../engine/scorecard.ts";
import { type TraceEvidence, toTraceEvidence } from "../engine/traces/trace-evidence.ts";
import { getRunDocument } from "./documents.ts";
import { getRun } from "./runs.ts";
import type { Store } from "./store.ts";

/** Only runs of the audit's own team, whose readers may see them. */
async function findLatestTraceRunId(store: Store, { run_id, metadata }: Summary): Promise<string | undefined> {
  const { team } = await getRun(store, run_id);
  const row = await store.query((db) =>
    db
      .selectFrom("runs")
      .innerJoin("documents", "documents.run_id", "runs.id")
      .select("runs.id")
      .where("documents.kind", "=", "trace_record")
      .where("documents.body", "like", `%"fixture_digest":"${metadata.fixture_digest}"%`)
      .where("runs.state", "=", "finished")
      .where("runs.planned", ">", 0)
      .where("runs.team", team === null ? "is" : "=", team)
      .orderBy("runs.created_at", "desc")
      .limit(1)
      .executeTakeFirst(),
  );
  return row?.id;
}

/** The evidence of `traceRunId`, else of the latest finished trace run of `summary`'s fixture. */
export async function findTraceEvidence(
  store: Store,
  summary: Summary,
  traceRunId?: string,
): Promise<TraceEvidence | undefined> {
  const runId = traceRunId ?? (await findLatestTraceRunId(store, summary));
  if (runId === undefined) return undefined;
  const traceSummary = await getRunDocument(store, runId, "trace_summary");
  if (!traceSummary) throw new UserError(`--traces ${JSON.stringify(runId)} is not a trace run that has ended.`);
  if ((await getRunDocument(store, runId, "trace_record"))?.fixture_digest !== summary.metadata.fixture_digest)
    throw new UserError(`--traces ${JSON.stringify(runId)} used another fixture than run ${summary.run_id}.`);
  return toTraceEvidence(traceSummary);
}
