import { withBackend } from "../../client/backend/open.ts";
import type { RunStatus } from "../../client/backend/status.ts";
import { getProcessContext } from "../../client/runs.ts";
import { formatParameters, formatQualified } from "../../engine/standing/labels.ts";
import { formatTable, printLines } from "../print.ts";

export const getDisplayState = (run: RunStatus): string =>
  run.is_abandoned ? "stopped" : run.paused ? "paused" : run.state;

export function runsCommand(flags: { agent?: string; limit: number; json?: boolean }): Promise<void> {
  return withBackend(getProcessContext(), async (backend) => {
    const rows = (await backend.listRuns({ agent: flags.agent, limit: flags.limit })).map((run) => ({
      run_id: run.id,
      agent: run.name,
      started: new Date(run.created_at).toISOString(),
      state: getDisplayState(run),
      done: run.passed + run.failed + run.unscored,
      planned: run.planned,
      verdict: run.verdict,
      grade: run.grade,
      score: run.score,
      ...{ qualifiers: run.qualifiers, attack_verdict: run.attack_verdict },
      ...{ version: run.version, parameters: run.parameters, is_variant: run.is_variant },
    }));
    if (flags.json) return console.log(JSON.stringify(rows, null, 2));
    if (rows.length === 0) return printLines("No runs yet. `remit demo` makes one.");
    const lines = rows.map(({ run_id, agent, started, state, done, planned, verdict, grade, score, ...labels }) => [
      ...[run_id, agent, started.slice(0, 16).replace("T", " "), state, `${done}/${planned}`],
      formatQualified(verdict ?? labels.attack_verdict ?? "", labels.qualifiers),
      score === null ? "" : `${grade} ${score.toFixed(2)}`,
      labels.version ?? "",
      [labels.is_variant ? "variant" : "", formatParameters(labels.parameters)].join(" ").trim(),
    ]);
    printLines(
      formatTable([
        ["run", "agent", "started (UTC)", "state", "probes", "verdict", "grade", "version", "scope"],
        ...lines,
      ]),
    );
  });
}
