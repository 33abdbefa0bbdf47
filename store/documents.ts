import type { AttackSummary } from "../engine/attack/summary-types.ts";
import type { Envelope } from "../engine/attestation/envelope.ts";
import { splitIntoChunks } from "../engine/collections.ts";
import type { Manifest } from "../engine/manifest.ts";
import type { Plan } from "../engine/plan/plan.ts";
import type { Summary } from "../engine/scorecard.ts";
import { parseSpec, serializeSpec } from "../engine/serialization.ts";
import type { AuditSpec, Budget } from "../engine/spec.ts";
import type { SummaryLabels } from "../engine/standing/labels.ts";
import type { Submission } from "../engine/submission.ts";
import type { TraceRunRecord } from "../engine/traces/manifest.ts";
import type { TraceSummary } from "../engine/traces/summary-types.ts";
import type { TraceSpec } from "../engine/traces/trace-run.ts";
import type { Db, Store } from "./store.ts";

export interface RunDocuments {
  submission: Submission;
  /** Digest of the submission's overrides of the configured probe selection. Absent when it overrides nothing. */
  variant: string;
  /** Budgets set by resumes, which override the submission's. */
  budgets: Budget;
  spec: AuditSpec;
  /** The run's `--output`; relative when it is inside the working directory, which may move. */
  output: string;
  plan: Plan;
  /** The probe at which `fail_fast` stopped the run. */
  first_breach: string;
  summary: Summary;
  /** The part of `summary` that lists show, so that they need not read it. */
  labels: SummaryLabels;
  manifest: Manifest;
  /** The signature of `manifest` or `trace_record`. Absent when the run ended in a process with no signing key. */
  envelope: Envelope;
  /** An attack run has this in place of `summary` and `manifest`. */
  attack_summary: AttackSummary;
  /** A trace run has these three in place of `spec`, `plan`, `summary` and `manifest`. */
  trace_spec: TraceSpec;
  trace_summary: TraceSummary;
  trace_record: TraceRunRecord;
}

export async function upsertRunDocuments(db: Db, runId: string, documents: Partial<RunDocuments>): Promise<void> {
  const rows = Object.entries(documents)
    .filter(([, value]) => value !== undefined)
    .map(([kind, value]) => ({
      run_id: runId,
      kind,
      body: kind === "spec" ? serializeSpec(value as AuditSpec) : JSON.stringify(value),
    }));
  if (rows.length === 0) return;
  await db
    .insertInto("documents")
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(["run_id", "kind"]).doUpdateSet((row) => ({ body: row.ref("excluded.body") })),
    )
    .execute();
}

const parseDocument = (kind: string, body: string) => (kind === "spec" ? parseSpec(body) : JSON.parse(body));

export async function selectRunDocument<Kind extends keyof RunDocuments>(
  db: Db,
  runId: string,
  kind: Kind,
): Promise<RunDocuments[Kind] | null> {
  const row = await db
    .selectFrom("documents")
    .select("body")
    .where("run_id", "=", runId)
    .where("kind", "=", kind)
    .executeTakeFirst();
  return row ? parseDocument(kind, row.body) : null;
}

export const getRunDocument = <Kind extends keyof RunDocuments>(
  store: Store,
  runId: string,
  kind: Kind,
): Promise<RunDocuments[Kind] | null> => store.query((db) => selectRunDocument(db, runId, kind));

/** By run id. */
export async function listRunDocuments<Kind extends keyof RunDocuments>(
  store: Store,
  runIds: string[],
  kinds: Kind[],
): Promise<Map<string, Partial<Pick<RunDocuments, Kind>>>> {
  const documents = new Map<string, Partial<Pick<RunDocuments, Kind>>>();
  for (const batch of splitIntoChunks(runIds, 500)) {
    const rows = await store.query((db) =>
      db.selectFrom("documents").selectAll().where("run_id", "in", batch).where("kind", "in", kinds).execute(),
    );
    for (const { run_id, kind, body } of rows)
      documents.getOrInsert(run_id, {})[kind as Kind] = parseDocument(kind, body);
  }
  return documents;
}
