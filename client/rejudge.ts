import type { ResolvedRun } from "../config/audit.ts";
import { withoutCredentials } from "../config/credentials.ts";
import type { AuditOptions } from "../config/options.ts";
import { resolveRejudge } from "../config/stored.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import type { Plan } from "../engine/plan/plan.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { getRunDocument } from "../store/documents.ts";
import { getRun, isRunAbandoned, isRunActive } from "../store/runs.ts";
import type { Workspace } from "../workers/workspace.ts";
import { findRunToRead } from "./backend/backend.ts";
import { toBackend } from "./backend/store-backend.ts";
import { getDeploymentMode } from "./deployment-mode.ts";

/** A fleet's store is untrusted, so `storedSpec` must not determine a judge's URL, key or token command here. */
function resolveRejudgeWithLocalJudges(
  storedSpec: AuditSpec,
  options: AuditOptions,
  workspace: Workspace,
): ResolvedRun {
  const { agent } = storedSpec;
  const resolved = resolveRejudge({ ...storedSpec, agent: withoutCredentials(agent) as Endpoint }, options, workspace);
  if (resolved.spec.judges.some(({ id }) => id === agent.id))
    throw new UserError("A fleet's agent cannot rejudge its own run. Pass --judge-provider.");
  return { ...resolved, spec: { ...resolved.spec, agent } };
}

/** Resolves a new run that grades a stored run's transcripts with another panel. `plan` is the stored run's. */
export async function prepareRejudge(
  workspace: Workspace,
  runIdOrAlias: string,
  options: AuditOptions,
): Promise<{ resolved: ResolvedRun; sourceRunId: string; plan: Plan }> {
  const { store } = workspace;
  const run = await getRun(store, (await findRunToRead(toBackend(workspace), runIdOrAlias, "remit rejudge")).id);
  const { id } = run;
  if (isRunActive(run) && !isRunAbandoned(run)) throw new UserError(`Run ${id} is still active. Wait until it ends.`);
  const [storedSpec, plan] = await Promise.all([getRunDocument(store, id, "spec"), getRunDocument(store, id, "plan")]);
  if (storedSpec?.attack) throw new UserError(`Run ${id} is an attack run, which no judge grades.`);
  if (storedSpec?.judges.length === 0) {
    throw new UserError(`Run ${id} had no judge, so it sent no probe that needs one. Start a new run with a judge.`);
  }
  if (!storedSpec || !plan || run.passed + run.failed + run.unscored < run.planned) {
    throw new UserError(
      `Run ${id} is unfinished, so some transcripts are missing. \`remit resume ${id}\` finishes it.`,
    );
  }
  const resolved = (getDeploymentMode(store) === "fleet" ? resolveRejudgeWithLocalJudges : resolveRejudge)(
    storedSpec,
    options,
    workspace,
  );
  const spec = {
    ...resolved.spec,
    rejudge: id,
    warnings: [...resolved.spec.warnings, `The transcripts are those of run ${id}; the agent was not called again.`],
  };
  return { resolved: { ...resolved, spec }, sourceRunId: id, plan };
}
