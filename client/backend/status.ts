// The status of runs and workers, in the form that both the store and the service give it to commands.

import * as z from "zod";
import { liveFindingSchema } from "../../engine/live-finding.ts";
import { usageSchema } from "../../engine/scorecard.ts";
import { runLabelsSchema } from "../../engine/standing/labels.ts";
import { listRegisteredAgents } from "../../store/fleet.ts";
import { listLiveFindings } from "../../store/live-findings.ts";
import { isRunAbandoned, isRunActive, listUsage } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { NO_WORKER_PREFIX } from "../../store/submissions.ts";
import type { RunRow } from "../../store/tables.ts";
import { withPauseReasons } from "../../workers/fleet/agent-registry.ts";
import { listPoolWorkers, listWorkerProblems } from "../../workers/fleet/worker-status.ts";
import { getDeploymentMode } from "../deployment-mode.ts";
import { CANCELLED_REASON } from "../fleet/cancel.ts";
import { type LabelledRun, labelRuns } from "../standing/labelled-runs.ts";

const nullableString = z.string().nullable();

export const runStatusSchema = z.object({
  ...{ id: z.string(), name: z.string().describe("The agent."), team: nullableString },
  state: z.enum(["running", "stopping", "stopped", "finished"]),
  epoch: z.int().describe("Increases on each resume."),
  is_abandoned: z.boolean().describe("The process that executed it has exited."),
  is_interrupted: z.boolean().describe("It ended only because its process did, and nobody cancelled it."),
  ...{ paused: nullableString, stop_reason: nullableString },
  ...{ planned: z.int(), passed: z.int(), failed: z.int(), unscored: z.int() },
  ...{ work_done: z.number(), work_planned: z.number() },
  ...{ verdict: nullableString, grade: nullableString, score: z.number().nullable() },
  ...runLabelsSchema.shape,
  created_at: z.number().describe("Milliseconds since 1970."),
});
export type RunStatus = z.infer<typeof runStatusSchema>;

export const runStatusWithUsageSchema = runStatusSchema.extend({
  usage: z.array(usageSchema),
  findings: z.array(liveFindingSchema),
});
export type RunStatusWithUsage = z.infer<typeof runStatusWithUsageSchema>;

const workerSchema = z.object({
  ...{ host: z.string(), pid: z.number().nullable(), pool: z.string(), version: z.string() },
  ...{ catalog: z.string(), config: z.string(), has_invalid_config: z.boolean() },
  problems: z.array(z.looseObject({ agents: z.array(z.string()).nullish(), reason: z.string() })),
});

export const workerListSchema = z.object({
  is_fleet: z.boolean(),
  workers: z.array(workerSchema).nullable().describe("Null for a team's token, since workers serve every team."),
});
export type WorkerList = z.infer<typeof workerListSchema>;

export const getNoWorkerReason = ({ paused }: RunStatus): string | null =>
  paused?.startsWith(NO_WORKER_PREFIX) ? paused : null;

/** `run.paused` must be its current pause reason. */
function toRunStatus(store: Store, run: LabelledRun): RunStatus {
  const { id, name, team, state, epoch, paused, stop_cause, stop_reason, planned, passed, failed, unscored } = run;
  const { work_done, work_planned, verdict, grade, score, created_at } = run;
  const { version, parameters, is_variant, qualifiers, attack_verdict } = run;
  const is_abandoned = isRunAbandoned(run);
  // A fleet's run outlives every process, so only a person interrupts it.
  const is_interrupted =
    getDeploymentMode(store) === "embedded" &&
    (is_abandoned || !isRunActive(run)) &&
    (stop_cause === null ? is_abandoned : stop_cause === "interrupted" && stop_reason !== CANCELLED_REASON);
  return {
    ...{ id, name, team, state, epoch, is_abandoned, is_interrupted, paused, stop_reason },
    ...{ planned, passed, failed, unscored, work_done, work_planned, verdict, grade, score, created_at },
    ...{ version, parameters, is_variant, qualifiers, attack_verdict },
  };
}

export const loadRunStatuses = async (store: Store, runs: RunRow[]): Promise<RunStatus[]> =>
  (await labelRuns(store, await withPauseReasons(store, runs))).map((run) => toRunStatus(store, run));

export async function loadRunStatus(store: Store, run: RunRow): Promise<RunStatusWithUsage> {
  const [status] = await loadRunStatuses(store, [run]);
  return {
    ...(status as RunStatus),
    usage: await listUsage(store, run.id),
    findings: await listLiveFindings(store, run.id),
  };
}

export async function loadWorkerList(store: Store): Promise<WorkerList> {
  const registrations = await listRegisteredAgents(store);
  const workers = (await listPoolWorkers(store)).map((worker) => {
    const { name, pool, version, catalog, config_digest: config, has_invalid_config } = worker;
    const [pid, , host = ""] = name.split(" ");
    const problems = listWorkerProblems(worker, registrations).map((problem) => ({ ...problem }));
    return { host, pid: Number(pid), pool, version, catalog, config, has_invalid_config, problems };
  });
  return { is_fleet: getDeploymentMode(store) === "fleet", workers };
}
