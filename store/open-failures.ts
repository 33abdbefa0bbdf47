import { getUnnamedAgentKey } from "../engine/agent-identity.ts";
import { splitIntoChunks } from "../engine/collections.ts";
import type { Summary } from "../engine/scorecard.ts";
import { formatParameters } from "../engine/standing/labels.ts";
import { type Failure, listAuditFailures, type RunFailures } from "../engine/standing/open-failures.ts";
import type { OpenFailure } from "../engine/standing/standing.ts";
import { selectRunDocument } from "./documents.ts";
import type { Db, Store } from "./store.ts";
import type { RunRow } from "./tables.ts";

/** Marks an embedded run in a fleet's store: it uses the caller's settings, so it is not the agent's current result. */
export const OUTSIDER_VARIANT = "outsider";

/** Replaces the run's own failures, and deletes those of earlier runs of `agent` that it has retested. */
export async function saveFailures(
  db: Db,
  run: RunRow,
  agent: string,
  { failures, hasRetested }: RunFailures,
): Promise<void> {
  await db.deleteFrom("open_failures").where("run_id", "=", run.id).execute();
  const earlierRows = await db
    .selectFrom("open_failures")
    .innerJoin("runs", "runs.id", "open_failures.run_id")
    .selectAll("open_failures")
    .where("agent", "=", agent)
    .where("team", run.team === null ? "is" : "=", run.team)
    .where("created_at", "<", run.created_at)
    // Concurrent runs of one agent must lock the rows in the same order.
    .orderBy("run_id")
    .orderBy("subject")
    .execute();
  for (const { run_id, subject, kind, conditions } of earlierRows)
    if (hasRetested({ subject, kind, conditions: JSON.parse(conditions) }))
      await db.deleteFrom("open_failures").where("run_id", "=", run_id).where("subject", "=", subject).execute();
  const toRow = ({ conditions, ...failure }: Failure) => ({
    ...failure,
    run_id: run.id,
    agent,
    conditions: JSON.stringify(conditions),
  });
  for (const batch of splitIntoChunks(failures, 500))
    await db.insertInto("open_failures").values(batch.map(toRow)).execute();
}

export async function saveAuditFailures(db: Db, run: RunRow, summary: Summary): Promise<void> {
  const spec = await selectRunDocument(db, run.id, "spec");
  // A rejudged run has the transcripts of an earlier one, so it says nothing about the agent's current behaviour.
  if (spec?.rejudge) return;
  const variant = await selectRunDocument(db, run.id, "variant");
  const parameters = formatParameters((await selectRunDocument(db, run.id, "submission"))?.parameters);
  const scope = {
    deployment: parameters + getUnnamedAgentKey(run.name, spec?.agent),
    isVariant: variant !== null,
    isOutsider: variant === OUTSIDER_VARIANT,
  };
  await saveFailures(db, run, run.name, listAuditFailures(summary, scope));
}

/** By agent, newest first. A `team` of null matches every run. */
export async function listOpenFailures(store: Store, team: string | null): Promise<Map<string, OpenFailure[]>> {
  const rows = await store.query((db) =>
    db
      .selectFrom("open_failures")
      .innerJoin("runs", "runs.id", "open_failures.run_id")
      .select(["agent", "run_id", "subject", "kind"])
      .$if(team !== null, (query) => query.where("team", "=", team))
      .orderBy("created_at", "desc")
      .orderBy("subject")
      .execute(),
  );
  return Map.groupBy(rows, ({ agent }) => agent);
}
