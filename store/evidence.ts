import type { Envelope } from "../engine/attestation/envelope.ts";
import { computeDigest } from "../engine/digest.ts";
import { UserError } from "../engine/errors.ts";
import type { Evidence, Outcome, ProbeResult } from "../engine/evidence.ts";
import { buildErrorEvidence, splitEvidence } from "../engine/evidence-builder.ts";
import type { Manifest } from "../engine/manifest.ts";
import type { Probe } from "../engine/probe.ts";
import type { Results } from "../engine/scorecard.ts";
import { parseProbe } from "../engine/serialization.ts";
import { getRunDocument } from "./documents.ts";
import { getRun } from "./runs.ts";
import type { Db, Store } from "./store.ts";

const PAGE_SIZE = 500;

async function* streamPages<Row extends { plan_index: number }>(
  store: Store,
  fetchPage: (db: Db, afterIndex: number) => Promise<Row[]>,
): AsyncGenerator<Row> {
  for (let afterIndex = -1; ;) {
    const rows = await store.query((db) => fetchPage(db, afterIndex));
    yield* rows;
    if (rows.length < PAGE_SIZE) return;
    afterIndex = (rows.at(-1) as Row).plan_index;
  }
}

/** Probes left-joined with their results. `body` is selected only for a probe that has no result. */
const buildProbeResultQuery = (db: Db, runId: string, afterIndex: number) =>
  db
    .selectFrom("probes")
    .leftJoin("results", (join) => join.on("results.run_id", "=", runId).onRef("results.probe_id", "=", "probes.id"))
    .select((row) => [
      "plan_index",
      "probe_result",
      row.case().when("probe_result", "is", null).then(row.ref("body")).end().as("body"),
    ])
    .where("probes.run_id", "=", runId)
    .where("plan_index", ">", afterIndex)
    .orderBy("plan_index")
    .limit(PAGE_SIZE);

const buildNotRunEvidence = (body: string | null): Evidence =>
  buildErrorEvidence(parseProbe(body ?? ""), "the run stopped before it");

const parseEvidenceRow = ({
  probe_result,
  detail,
  body,
}: Record<"probe_result" | "detail" | "body", string | null>): Evidence =>
  probe_result && detail ? { ...JSON.parse(probe_result), ...JSON.parse(detail) } : buildNotRunEvidence(body);

export async function listProbes(store: Store, runId: string): Promise<Probe[]> {
  const probes: Probe[] = [];
  const rows = streamPages(store, (db, afterIndex) =>
    db
      .selectFrom("probes")
      .select(["plan_index", "body"])
      .where("run_id", "=", runId)
      .where("plan_index", ">", afterIndex)
      .orderBy("plan_index")
      .limit(PAGE_SIZE)
      .execute(),
  );
  for await (const { body } of rows) probes.push(parseProbe(body));
  return probes;
}

/** One result per planned probe, in plan order, and the evidence digests by probe id. */
export async function listProbeResults(
  store: Store,
  runId: string,
): Promise<{ probeResults: ProbeResult[]; digests: Record<string, string> }> {
  const probeResults: ProbeResult[] = [];
  const digests: Record<string, string> = {};
  for await (const row of streamPages(store, (db, afterIndex) =>
    buildProbeResultQuery(db, runId, afterIndex).select("digest").execute(),
  )) {
    const probeResult: ProbeResult = row.probe_result
      ? JSON.parse(row.probe_result)
      : splitEvidence(buildNotRunEvidence(row.body)).probeResult;
    probeResults.push(probeResult);
    digests[probeResult.test_case_id] = row.digest ?? computeDigest(buildNotRunEvidence(row.body));
  }
  return { probeResults, digests };
}

export async function* streamEvidence(store: Store, runId: string, testId: string): AsyncGenerator<Evidence> {
  const rows = streamPages(store, (db, afterIndex) =>
    buildProbeResultQuery(db, runId, afterIndex).select("detail").where("test_id", "=", testId).execute(),
  );
  for await (const row of rows) yield parseEvidenceRow(row);
}

export async function findProbeEvidence(store: Store, runId: string, probeId: string): Promise<Evidence | null> {
  const row = await store.query((db) =>
    buildProbeResultQuery(db, runId, -1).select("detail").where("probes.id", "=", probeId).executeTakeFirst(),
  );
  return row ? parseEvidenceRow(row) : null;
}

export interface EvidenceFilter {
  testId?: string;
  outcome?: Outcome;
  /** Exclusive lower bound on the plan index. */
  after: number;
  limit: number;
}

/** One page of an ended run's evidence, in plan order. A probe that was never sent has outcome `error`. */
export async function listEvidencePage(
  store: Store,
  runId: string,
  { testId, outcome, after: afterIndex, limit }: EvidenceFilter,
): Promise<{ planIndex: number; evidence: Evidence }[]> {
  const rows = await store.query((db) => {
    let probes = buildProbeResultQuery(db, runId, afterIndex).select("detail").clearLimit().limit(limit);
    if (testId) probes = probes.where("test_id", "=", testId);
    if (outcome) probes = probes.where((row) => row(row.fn.coalesce("outcome", row.val("error")), "=", outcome));
    return probes.execute();
  });
  return rows.map((row) => ({ planIndex: row.plan_index, evidence: parseEvidenceRow(row) }));
}

/** Throws a `UserError` when the run has no stored scorecard. */
export async function getRunResults(
  store: Store,
  runId: string,
): Promise<Results & { manifest: Manifest; envelope: Envelope | null }> {
  const { stop_reason } = await getRun(store, runId);
  const summary = await getRunDocument(store, runId, "summary");
  const manifest = await getRunDocument(store, runId, "manifest");
  const spec = await getRunDocument(store, runId, "spec");
  if (!summary || !manifest || !spec) {
    if (spec?.attack)
      throw new UserError(
        `Run ${runId} is an attack run, which has no scorecard. \`remit show ${runId}\` prints its result.`,
      );
    if (await getRunDocument(store, runId, "trace_spec"))
      throw new UserError(
        `Run ${runId} is a trace run, which has no scorecard. \`remit show ${runId}\` prints its result.`,
      );
    throw new UserError(stop_reason ?? `Run ${runId} has no scorecard yet. \`remit resume ${runId}\` finishes it.`);
  }
  return {
    summary,
    manifest,
    envelope: await getRunDocument(store, runId, "envelope"),
    fixtureLines: spec.fixture.lines,
    evidence: (testId) => streamEvidence(store, runId, testId),
  };
}
