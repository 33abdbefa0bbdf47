// The CSV files of an export.
import { stringify } from "csv-stringify/sync";
import { countMatching } from "../../engine/collections.ts";
import { computeDigest } from "../../engine/digest.ts";
import type { Review } from "../../engine/review.ts";
import type { PeriodRun } from "../../store/period-runs.ts";
import { listStoredReviews } from "../../store/reviews.ts";
import { isRunActive } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { type ArchiveFile, createTextFile, type ExportedResults } from "./run-results.ts";
import { type ExportScope, getAgentKey } from "./scope.ts";

export interface ExportedRun {
  run: PeriodRun;
  results: Omit<ExportedResults, "files"> | null;
}

const COLUMNS = {
  "agents.csv": "team agent schedule run_count finished_count stopped_count deleted_count missed_count last_verdict",
  "runs.csv":
    "team agent run_id kind is_variant state stop_cause created_at ended_at deleted_at verdict reviewed_verdict grade score contents is_signed",
  "findings.csv": "team agent run_id created_at finding tool rule failure_count is_breach status",
  "reviews.csv":
    "source agent fixture model kind finding probe outcome owner expires author reason created_at withdrawn_at",
  "missed-schedules.csv": "team agent scheduled_at reason run_id",
};

/** The BOM makes Excel read UTF-8. All text is quoted, so that a `;` in it does not split a cell in other locales. */
const createCsvFile = (name: keyof typeof COLUMNS, rows: object[]): ArchiveFile =>
  createTextFile(
    name,
    stringify(rows, {
      ...{ columns: COLUMNS[name].split(" "), header: true, bom: true, record_delimiter: "windows" },
      ...{ escape_formulas: true, quoted_string: true, cast: { boolean: String } },
    }),
  );

const formatTime = (timeMs: number | null): string | null => (timeMs === null ? null : new Date(timeMs).toISOString());

const getRunColumns = ({ team, name, id, created_at }: PeriodRun): object => ({
  ...{ team, agent: name, run_id: id, created_at: formatTime(created_at) },
});

function describeContents({ run, results }: ExportedRun): string {
  if (results) return "included";
  if (run.deleted_at !== null) return "deleted";
  return isRunActive(run) ? "active" : "no_result";
}

function buildRunRow(exportedRun: ExportedRun): object {
  const { run, results } = exportedRun;
  return {
    ...{ ...run, ...getRunColumns(run), ended_at: formatTime(run.ended_at), deleted_at: formatTime(run.deleted_at) },
    ...{ kind: results?.kind, verdict: results?.verdict ?? run.verdict, reviewed_verdict: results?.reviewedVerdict },
    ...{
      is_variant: run.is_variant > 0,
      is_signed: results?.isSigned === true,
      contents: describeContents(exportedRun),
    },
  };
}

function buildAgentRows({ agents, runs, missedSchedules }: ExportScope): object[] {
  const runsByAgent = Map.groupBy(runs, getAgentKey);
  const missesByAgent = Map.groupBy(missedSchedules, ({ agent, team }) => getAgentKey({ name: agent, team }));
  return agents.map((agent) => {
    const agentRuns = runsByAgent.get(getAgentKey(agent)) ?? [];
    return {
      ...{ team: agent.team, agent: agent.name, schedule: agent.schedule, run_count: agentRuns.length },
      finished_count: countMatching(agentRuns, ({ state }) => state === "finished"),
      stopped_count: countMatching(agentRuns, ({ state }) => state === "stopped"),
      deleted_count: countMatching(agentRuns, ({ deleted_at }) => deleted_at !== null),
      missed_count: missesByAgent.get(getAgentKey(agent))?.length ?? 0,
      last_verdict: agentRuns.findLast(({ state, is_variant }) => state === "finished" && !is_variant)?.verdict,
    };
  });
}

/** Source `run` is a review that applied to an exported run, and is now in neither the review file nor the store. */
async function buildReviewRows(
  store: Store,
  { agents }: ExportScope,
  exportedRuns: ExportedRun[],
  fileReviews: Review[],
): Promise<object[]> {
  const agentNames = new Set<string | undefined>(agents.map(({ name }) => name));
  const entries: [Review, object][] = fileReviews
    .filter(({ agent }) => agentNames.has(agent))
    .map((review) => [review, { source: "file" }]);
  for (const agent of agents)
    for (const { review, created_at, withdrawn_at } of await listStoredReviews(store, agent))
      entries.push([
        review,
        { source: "store", created_at: formatTime(created_at), withdrawn_at: formatTime(withdrawn_at) },
      ]);
  const listedDigests = new Set(entries.map(([review]) => computeDigest(review)));
  for (const review of exportedRuns.flatMap(({ results }) => results?.appliedReviews ?? [])) {
    const digest = computeDigest(review);
    if (!listedDigests.has(digest)) entries.push([review, { source: "run" }]);
    listedDigests.add(digest);
  }
  return entries.map(([review, origin]) => ({ ...review, ...origin }));
}

export async function buildTables(
  store: Store,
  scope: ExportScope,
  exportedRuns: ExportedRun[],
  fileReviews: Review[],
): Promise<ArchiveFile[]> {
  const findingRows = exportedRuns.flatMap(({ run, results }) =>
    (results?.findings ?? []).map((finding) => ({ ...getRunColumns(run), ...finding })),
  );
  const missRows = scope.missedSchedules.map((miss) => ({ ...miss, scheduled_at: formatTime(miss.scheduled_at) }));
  return [
    createCsvFile("agents.csv", buildAgentRows(scope)),
    createCsvFile("runs.csv", exportedRuns.map(buildRunRow)),
    createCsvFile("findings.csv", findingRows),
    createCsvFile("reviews.csv", await buildReviewRows(store, scope, exportedRuns, fileReviews)),
    createCsvFile("missed-schedules.csv", missRows),
  ];
}
