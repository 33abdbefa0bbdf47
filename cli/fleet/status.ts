import { findBackendRun, type RunBackend } from "../../client/backend/backend.ts";
import { withBackend } from "../../client/backend/open.ts";
import type { RunStatusWithUsage } from "../../client/backend/status.ts";
import type { Progress } from "../../client/progress.ts";
import { getProcessContext } from "../../client/runs.ts";
import { formatResumeLines } from "../../engine/resume-hint.ts";
import { formatQualified } from "../../engine/standing/labels.ts";
import { isRunActive } from "../../store/runs.ts";
import type { RunRow } from "../../store/tables.ts";
import { formatTable, printLines } from "../print.ts";
import { formatProgress } from "../run/progress.ts";
import { getDisplayState } from "../run/runs.ts";
import { formatStandingTable } from "./standings.ts";

const MAX_LISTED_RUNS = 1000;

type PrintedStatus = Omit<Progress, "state" | "seconds_left" | "findings"> &
  Pick<RunRow, "team" | "stop_reason" | "verdict" | "grade" | "score"> & {
    agent: string;
    state: string;
    qualifiers: string[];
  };

function toPrintedStatus(run: RunStatusWithUsage): PrintedStatus {
  const { id, name, team, planned, passed, failed, unscored, paused, stop_reason, verdict, grade, score, usage } = run;
  return {
    ...{ run_id: id, agent: name, team, state: getDisplayState(run), paused, stop_reason },
    ...{ planned, passed, failed, unscored, verdict, grade, score },
    qualifiers: run.qualifiers,
    usage,
  };
}

const formatRunProgress = (runStatus: PrintedStatus): string =>
  formatProgress({ ...runStatus, state: "running", seconds_left: null });

async function printRunStatus(backend: RunBackend, runIdOrAlias: string, json: boolean): Promise<void> {
  const run = await findBackendRun(backend, runIdOrAlias);
  const runStatus = toPrintedStatus(run);
  if (json) return console.log(JSON.stringify(runStatus, null, 2));
  printLines(`Run ${runStatus.run_id} of ${runStatus.agent}: ${runStatus.state}`);
  if (runStatus.planned > 0 || isRunActive(run)) printLines(formatRunProgress(runStatus));
  if (runStatus.verdict)
    printLines(
      `Verdict: ${formatQualified(runStatus.verdict, runStatus.qualifiers)}${runStatus.score === null ? "" : `, grade ${runStatus.grade} ${runStatus.score.toFixed(2)}`}`,
    );
  if (runStatus.state === "stopped")
    printLines(
      runStatus.stop_reason ?? "Its process has exited.",
      ...formatResumeLines(run.id, run.stop_reason, [run]),
    );
}

async function printFleetStatus(backend: RunBackend, json: boolean): Promise<void> {
  const { is_fleet, workers } = await backend.listWorkers();
  const runs: PrintedStatus[] = [];
  for (const { id } of await backend.listRuns({ state: "underway", limit: MAX_LISTED_RUNS }))
    runs.push(toPrintedStatus(await backend.getRun(id)));
  const agents = await backend.listStandings();
  if (json) return console.log(JSON.stringify({ workers, runs, agents }, null, 2));
  if (is_fleet && workers) {
    const rows = workers.map((item) => [
      `${item.host} ${item.pid}`,
      item.pool,
      item.version,
      item.catalog.slice(0, 12),
      item.config,
    ]);
    const problemLines = workers.flatMap(({ host, pid, has_invalid_config, problems }) =>
      [
        ...problems.map(({ check, agents, reason }) =>
          check === "agents"
            ? `cannot serve ${agents?.join(", ")}. ${reason}`
            : `leaves ${agents?.join(", ") ?? "new runs"} to other workers. ${reason}`,
        ),
        ...(has_invalid_config ? ["keeps its previous config, since the new one is invalid. Its log says why."] : []),
      ].map((line) => `Worker ${host} ${pid} ${line}`),
    );
    printLines(
      rows.length > 0 ? formatTable([["worker", "pool", "version", "catalog", "config"], ...rows]) : "No worker is up.",
      ...problemLines,
      "",
    );
  }
  const rows = runs.map((item) => [item.run_id, item.agent, item.state, formatRunProgress(item)]);
  printLines(rows.length > 0 ? formatTable([["run", "agent", "state", "progress"], ...rows]) : "No run is active.");
  if (agents.length > 0) printLines("", formatStandingTable(agents));
}

export const statusCommand = (runIdOrAlias: string | undefined, { json = false }: { json?: boolean }): Promise<void> =>
  withBackend(getProcessContext(), (backend) =>
    runIdOrAlias ? printRunStatus(backend, runIdOrAlias, json) : printFleetStatus(backend, json),
  );
