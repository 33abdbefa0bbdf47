import { parseFixtureText } from "../../config/fixtures.ts";
import { readCustomInspections } from "../../config/inspections.ts";
import { resolveBudget } from "../../config/overrides.ts";
import { rejectUnknownParameters, validateParameter } from "../../config/parameters.ts";
import { validateRunId } from "../../config/sources.ts";
import { type Config, getOwnEntry, resolveAgentSettings } from "../../engine/config.ts";
import { UserError } from "../../engine/errors.ts";
import { selectInspections } from "../../engine/selection.ts";
import type { AgentSummary } from "../../engine/submission.ts";
import {
  type AgentRegistration,
  assertValidRerun,
  assertWithinBudget,
  DEFAULT_POOL,
  parseUserInput,
  type Submission,
  submissionSchema,
} from "../../engine/submission.ts";
import { isTraceRunName } from "../../engine/traces/trace-run.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { resolveBaseline } from "../../store/baselines.ts";
import { listLiveWorkers, listRegisteredAgents, type WorkerRow } from "../../store/fleet.ts";
import { findRerunSource } from "../../store/rerun-source.ts";
import { isRunActive } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { NO_WORKER_PREFIX } from "../../store/submissions.ts";
import type { RunRow } from "../../store/tables.ts";

/** The agents in `config`, limited to the pool `poolFilter` if it is set. */
export function listConfiguredAgents(config: Config, poolFilter?: string): AgentRegistration[] {
  return Object.entries(config.agents).flatMap(([name, agent]) => {
    const { team = null, schedule = null, pool = DEFAULT_POOL, parameters = {} } = agent;
    if (poolFilter !== undefined && pool !== poolFilter) return [];
    const settings = resolveAgentSettings(config, agent);
    const customInspections = settings.inspections ? readCustomInspections(settings.inspections, loadCatalog()) : [];
    const own_inspections = customInspections.map(({ id, category }) => ({ id, category }));
    return { name, team, schedule, pool, parameters, budgets: resolveBudget({}, settings), own_inspections };
  });
}

export const toAgentSummary = ({ name, team, schedule, pool, parameters }: AgentRegistration): AgentSummary => ({
  name,
  team,
  schedule,
  pool,
  ...(Object.keys(parameters).length > 0 && { parameters: Object.keys(parameters) }),
});

export function getRegistration(registrations: AgentRegistration[], name: string): AgentRegistration {
  const registration = registrations.find((candidate) => candidate.name === name);
  if (registration) return registration;
  if (registrations.length === 0)
    throw new UserError(
      "There is no agent yet. Name one under `agents` in the config; on a fleet, start `remit worker`.",
    );
  // Does not list the valid names, which may belong to another team.
  throw new UserError(`There is no agent ${JSON.stringify(name)}.`);
}

/** Runs the validation that needs no config. The process that executes the run validates it again. */
export async function validateSubmission(
  store: Store,
  input: unknown,
  registrations: AgentRegistration[],
): Promise<Submission> {
  const submission = parseUserInput(submissionSchema, input);
  const { agent, run_id, fixture_text, parameters = {}, budgets = {} } = submission;
  const registration = getRegistration(registrations, agent);
  if (run_id !== undefined) validateRunId(run_id);
  assertWithinBudget(budgets, registration.budgets);
  const unsupportedKeys = Object.keys(submission).filter((key) => !["agent", "run_id", "budgets"].includes(key));
  if (isTraceRunName(agent) && unsupportedKeys.length > 0)
    throw new UserError(`A run of a trace source cannot set ${unsupportedKeys.join(", ")}.`);
  rejectUnknownParameters(registration.parameters, parameters);
  for (const [name, pattern] of Object.entries(registration.parameters)) {
    const value = getOwnEntry(parameters, name);
    if (value === undefined) throw new UserError(`Agent ${agent} needs a value: pass --param ${name}=VALUE.`);
    validateParameter(name, pattern, value);
  }
  selectInspections(loadCatalog(), submission, registration.own_inspections);
  if (fixture_text !== undefined) parseFixtureText(fixture_text, "fixture.yaml");
  assertValidRerun(submission);
  if (submission.only !== undefined)
    await findRerunSource(store, { finding: submission.only, run: submission.from, agent: registration });
  await resolveBaseline(store, submission, { team: registration.team, baseline: null });
  return submission;
}

function describeMissingWorker(agent: string, registrations: AgentRegistration[], workers: WorkerRow[]): string | null {
  const registration = registrations.find(({ name }) => name === agent);
  if (!registration) return `${NO_WORKER_PREFIX} has the agent ${agent}`;
  return workers.some(({ pool }) => pool === registration.pool)
    ? null
    : `${NO_WORKER_PREFIX} serves the pool ${registration.pool}`;
}

/** Returns why no worker can execute the runs of `agent`, or null if one can. */
export const getUnservedReason = async (store: Store, agent: string): Promise<string | null> =>
  describeMissingWorker(agent, await listRegisteredAgents(store, agent), await listLiveWorkers(store));

const needsWorker = (run: RunRow): boolean => isRunActive(run) && run.owner === null;

export const getWorkerWaitReason = async (store: Store, run: RunRow): Promise<string | null> =>
  needsWorker(run) ? getUnservedReason(store, run.name) : null;

/** Ignores a stored no-worker reason, which may be stale. */
const getStoredPauseReason = ({ paused }: RunRow): string | null =>
  paused?.startsWith(NO_WORKER_PREFIX) ? null : paused;

/** Sets each run's `paused` to its current pause reason, in at most two queries. */
export async function withPauseReasons(store: Store, runs: RunRow[]): Promise<RunRow[]> {
  const [registrations, workers] = runs.some(needsWorker)
    ? [await listRegisteredAgents(store), await listLiveWorkers(store)]
    : [[], []];
  return runs.map((run) => ({
    ...run,
    paused:
      (needsWorker(run) ? describeMissingWorker(run.name, registrations, workers) : null) ?? getStoredPauseReason(run),
  }));
}
