// Team scoping. Another team's resource gets the same 404 as one that does not exist.

import * as z from "zod";
import { applyCurrentReviews } from "../../client/results/stored.ts";
import { type LabelledRun, labelRuns } from "../../client/standing/labelled-runs.ts";
import { isAttackRunName } from "../../engine/attack/types.ts";
import type { Summary } from "../../engine/scorecard.ts";
import { isTraceRunName } from "../../engine/traces/trace-run.ts";
import { isAttackRun } from "../../store/attack.ts";
import { getRunDocument } from "../../store/documents.ts";
import { findRunRow, isRunAbandoned, isRunActive } from "../../store/runs.ts";
import type { RunRow } from "../../store/tables.ts";
import { isTraceRun } from "../../store/traces.ts";
import { withPauseReasons } from "../../workers/fleet/agent-registry.ts";
import { createHttpError } from "../http-error.ts";
import { getVisiblePauseReason, getVisibleStopReason, toVisibleSummary } from "./redaction.ts";
import { type ApiContext, nameSchema } from "./route.ts";
import type { Run } from "./schemas.ts";

export const runParams = z.object({ run: nameSchema.describe("The run's id.") });

export const isVisible = ({ caller }: ApiContext, { team }: { team: string | null }): boolean =>
  caller.team === null || caller.team === team;

export async function getVisibleRun(api: ApiContext, runId: string): Promise<RunRow> {
  const run = await findRunRow(api.store, runId);
  if (!run || !isVisible(api, run)) throw createHttpError(404, `There is no run ${JSON.stringify(runId)}.`);
  return run;
}

export async function getScoredRun(api: ApiContext, runId: string): Promise<RunRow> {
  const run = await getVisibleRun(api, runId);
  if (await isTraceRun(api.store, run.id))
    throw createHttpError(
      409,
      `Run ${run.id} is a trace run, which has no scorecard. Its result is at runs/${run.id}/traces/summary.`,
    );
  if (await isAttackRun(api.store, run.id))
    throw createHttpError(
      409,
      `Run ${run.id} is an attack run, which has no scorecard. Its result is at runs/${run.id}/attack.`,
    );
  if (run.verdict === null)
    throw createHttpError(
      409,
      `Run ${run.id} has no scorecard. ${getVisibleStopReason(api, run) ?? "It has not ended."}`,
    );
  return run;
}

/** The summary with the stored reviews applied. */
export async function getVisibleSummary(api: ApiContext, runId: string): Promise<Summary> {
  const run = await getScoredRun(api, runId);
  const summary = await getRunDocument(api.store, run.id, "summary");
  if (!summary) throw createHttpError(409, `Run ${runId} has just been resumed.`);
  return toVisibleSummary(api, run, await applyCurrentReviews(api.store, summary, null));
}

export const formatTimestamp = (timestampMs: number): string => new Date(timestampMs).toISOString();

export async function loadApiRuns(api: ApiContext, runs: RunRow[]): Promise<Run[]> {
  return (await labelRuns(api.store, await withPauseReasons(api.store, runs))).map((run) => toApiRun(api, run));
}

export const loadApiRun = async (api: ApiContext, run: RunRow): Promise<Run> =>
  (await loadApiRuns(api, [run]))[0] as Run;

export function toApiRun(api: ApiContext, run: LabelledRun): Run {
  const { id, name, team, stop_cause, planned, passed, failed, unscored, score } = run;
  const { version, parameters, is_variant, qualifiers, attack_verdict } = run;
  const abandoned = isRunAbandoned(run);
  const kind = isTraceRunName(name) ? "traces" : isAttackRunName(name) ? "attack" : "audit";
  return {
    ...{ id, kind, agent: name, team, state: abandoned ? "abandoned" : run.state },
    resumable: isRunActive(run) ? abandoned : kind === "audit" && (run.state === "stopped" || unscored > 0),
    ...{ paused: getVisiblePauseReason(api, run), stop_cause, stop_reason: getVisibleStopReason(api, run) },
    ...{ planned, passed, failed, unscored, score },
    ...{ version, parameters, is_variant, qualifiers, attack_verdict },
    verdict: run.verdict as Run["verdict"],
    grade: run.grade as Run["grade"],
    gates: JSON.parse(run.gates ?? "null"),
    created_at: formatTimestamp(run.created_at),
    ended_at: run.ended_at === null ? null : formatTimestamp(run.ended_at),
  };
}
