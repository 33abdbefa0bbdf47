import { UserError } from "../engine/errors.ts";
import type { Finding } from "../engine/scorecard.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { formatList } from "../engine/text.ts";
import { getRunDocument } from "./documents.ts";
import { findRunRow, listRuns } from "./runs.ts";
import type { Store } from "./store.ts";
import type { RunRow } from "./tables.ts";

const MAX_SEARCHED_RUNS = 200;
const MAX_LISTED_FINDINGS = 10;

export interface RerunRequest {
  finding: string;
  /** Default: the latest run that has `finding`. */
  run?: string;
  /** Restricts the runs to those of one agent, and of one team unless `team` is undefined. */
  agent?: { name: string; team?: string | null };
}

/** The run whose probes `--only` sends again. It is never itself a rerun. */
export async function findRerunSource(
  store: Store,
  { finding: findingId, run: runId, agent }: RerunRequest,
): Promise<{ runId: string; spec: AuditSpec; finding: Finding }> {
  const isOfAgent = ({ name, team }: RunRow): boolean =>
    !agent || (name === agent.name && (agent.team === undefined || team === agent.team));
  const runs = runId
    ? [await findRunRow(store, runId)]
    : await listRuns(store, { name: agent?.name, limit: MAX_SEARCHED_RUNS });
  let latestFindings: Finding[] | undefined;
  for (const run of runs) {
    const summary = run && isOfAgent(run) ? await getRunDocument(store, run.id, "summary") : null;
    if (!summary || summary.metadata.rerun) continue;
    latestFindings ??= summary.findings;
    const finding = summary.findings.find(({ id }) => id === findingId);
    const spec = finding && (await getRunDocument(store, summary.run_id, "spec"));
    if (finding && spec) return { runId: summary.run_id, spec, finding };
  }
  const ofAgent = agent ? ` of ${agent.name}` : "";
  if (runId && !latestFindings) throw new UserError(`--from ${JSON.stringify(runId)} is not a scored audit${ofAgent}.`);
  const ids = formatList(latestFindings?.map(({ id }) => id) ?? [], MAX_LISTED_FINDINGS) || "none";
  throw new UserError(
    `--only ${JSON.stringify(findingId)} is not a finding of ${runId ? `run ${runId}. Its` : `a recent run${ofAgent}. The latest run's`} findings: ${ids}.`,
  );
}
