import type { ProbeResult } from "../engine/evidence.ts";
import { type LiveFinding, toLiveFinding } from "../engine/live-finding.ts";
import type { Db, Store } from "./store.ts";

const MAX_LISTED_FINDINGS = 50;

/** Keeps the first failure and the first breach of each finding. */
export async function insertLiveFindings(db: Db, run_id: string, probeResults: ProbeResult[]): Promise<void> {
  const rows = probeResults
    .filter(({ outcome }) => outcome === "fail")
    .map(toLiveFinding)
    .map((finding) => ({
      run_id,
      id: JSON.stringify(finding.id),
      is_breach: Number(finding.breach),
      body: JSON.stringify(finding),
    }));
  if (rows.length > 0)
    await db
      .insertInto("live_findings")
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
}

/** Breaches first. */
export async function listLiveFindings(store: Store, runId: string): Promise<LiveFinding[]> {
  const rows = await store.query((db) =>
    db
      .selectFrom("live_findings")
      .select("body")
      .where("run_id", "=", runId)
      .orderBy("is_breach", "desc")
      .orderBy("id")
      .limit(MAX_LISTED_FINDINGS)
      .execute(),
  );
  return rows.map(({ body }) => JSON.parse(body));
}
