import { getAttackedAgentName } from "../../engine/attack/types.ts";
import { computeStanding, type Standing } from "../../engine/standing/standing.ts";
import { isTraceRunName } from "../../engine/traces/trace-run.ts";
import { listRunsById } from "../../store/fleet.ts";
import { listLastMissTimes } from "../../store/missed-schedules.ts";
import { listOpenFailures } from "../../store/open-failures.ts";
import { listAuditedAgentNames, listRecentRuns, type RunSelection } from "../../store/overview.ts";
import { listReviewRevisions } from "../../store/reviews.ts";
import type { Store } from "../../store/store.ts";
import { type LabelledRun, labelRuns } from "./labelled-runs.ts";

export interface AgentStanding {
  standing: Standing;
  /** The run of `standing.run_id`. Without one, the latest finished run that is no variant. */
  lastFinished: LabelledRun | undefined;
}

/** The agents that have a run. An attack run counts for the agent that it attacked. A `team` of null matches every run. */
export async function listAgentNames(store: Store, team: string | null): Promise<string[]> {
  const runNames = (await listAuditedAgentNames(store, team)).filter((name) => !isTraceRunName(name));
  return [...new Set(runNames.map((name) => getAttackedAgentName(name) ?? name))];
}

/** The newest run of each name within `selection`. */
export async function loadLatestRuns(
  store: Store,
  names: string[],
  team: string | null,
  selection: RunSelection,
): Promise<Map<string, LabelledRun>> {
  const runs = await listRecentRuns(store, names, { team, count: 1, selection });
  return new Map((await labelRuns(store, [...runs.values()].flat())).map((run) => [run.name, run]));
}

export async function loadStandings(
  store: Store,
  names: string[],
  team: string | null,
): Promise<Map<string, AgentStanding>> {
  const gatedRuns = await loadLatestRuns(store, names, team, "gated");
  const ungatedRuns = await loadLatestRuns(
    store,
    names.filter((name) => !gatedRuns.has(name)),
    team,
    "configured",
  );
  const failuresByAgent = await listOpenFailures(store, team);
  const lastMissTimes = await listLastMissTimes(store, team);
  const reviewRevisions = await listReviewRevisions(store);
  const standings = new Map<string, AgentStanding>();
  for (const name of names) {
    const [run, ungatedRun] = [gatedRuns.get(name), ungatedRuns.get(name)];
    const failures = failuresByAgent.get(name) ?? [];
    // A reviewer can overrule the judged verdicts that failed a gate.
    const reviewedRunIds = reviewRevisions.has(name) ? failures.map(({ run_id }) => run_id) : [];
    const reviewedRuns =
      reviewedRunIds.length > 0 ? await labelRuns(store, await listRunsById(store, reviewedRunIds)) : [];
    const openFailures = failures.filter(
      ({ run_id, subject }) => reviewedRuns.find(({ id }) => id === run_id)?.failedTestIds?.includes(subject) ?? true,
    );
    standings.set(name, {
      standing: computeStanding({
        run,
        ungatedRunId: ungatedRun?.id,
        openFailures,
        lastMissedAtMs: lastMissTimes.get(name),
      }),
      lastFinished: run ?? ungatedRun,
    });
  }
  return standings;
}
