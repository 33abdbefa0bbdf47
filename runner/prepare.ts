import { assertPricesKnown } from "../calls/preflight.ts";
import type { CallContext } from "../calls/types.ts";
import { type PlannedRun, type PlanWithProbes, reuseBaselineProbes } from "../engine/compare/baseline-probes.ts";
import { type Endpoint, identifiesUsersByKeyOnly } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import { awaitAll } from "../engine/judge/panel.ts";
import { withoutRepeats, withRepeats } from "../engine/plan/repeats.ts";
import type { Probe } from "../engine/probe.ts";
import { requireSandbox, usesSandbox } from "../sandbox/recording-client.ts";
import { getStoreTime } from "../store/clock.ts";
import { getRunDocument } from "../store/documents.ts";
import { listProbes } from "../store/evidence.ts";
import { savePlan } from "../store/probes.ts";
import type { Store } from "../store/store.ts";
import { buildAttackPlan } from "./attack/plan.ts";
import { getCatalogDigest } from "./catalog-version.ts";
import { assertGateProbesChosen } from "./gate-sampling.ts";
import { buildRunPlan } from "./plan.ts";
import { checkAgent, checkJudges, discoverHooks } from "./preflight.ts";
import { planRerun } from "./rerun.ts";
import type { RunContext } from "./run-context.ts";

export interface RunSettings {
  maxConcurrentBatches: number;
  outageTimeoutMs: number;
  usesJudgeBatches?: true;
}

/** Another run's plan and probes, with this worker's catalog digest so that it may grade them. */
async function loadStoredPlan(store: Store, runId: string): Promise<PlannedRun> {
  const spec = await getRunDocument(store, runId, "spec");
  const plan = await getRunDocument(store, runId, "plan");
  if (!spec || !plan)
    throw new UserError(
      `Run ${runId} has no stored \`spec\` or \`plan\` document, so it cannot be used for --baseline or rejudge.`,
    );
  const digests = { ...plan.digests, catalog: getCatalogDigest() };
  return { spec, plan: { ...plan, digests }, probes: await listProbes(store, runId) };
}

async function resolvePlan(run: RunContext, context: CallContext): Promise<PlanWithProbes> {
  const { store, spec } = run;
  if (spec.attack) return buildAttackPlan(spec, spec.attack);
  if (spec.rejudge) return loadStoredPlan(store, spec.rejudge);
  const hooks = await discoverHooks(run, context);
  if (spec.rerun) {
    const source = await loadStoredPlan(store, spec.rerun.run);
    return withRepeats(await planRerun(store, spec, spec.rerun, source, hooks), spec.repeat);
  }
  const draft = buildRunPlan(spec, hooks);
  if (!spec.baseline) return withRepeats(draft, spec.repeat);
  const baseline = await loadStoredPlan(store, spec.baseline);
  const previous = { ...baseline, probes: withoutRepeats(baseline.probes) };
  return withRepeats(reuseBaselineProbes({ ...draft, spec }, previous, spec.baseline), spec.repeat);
}

/** A user without a key would have no permissions, and every refusal would count as a pass. */
function assertUsersHaveKeys(agent: Endpoint, probes: Probe[]): void {
  if (!identifiesUsersByKeyOnly(agent)) return;
  const turns = probes.flatMap((probe) =>
    probe.kind === "conversation" ? probe.conversations.flatMap((conversation) => conversation.turns) : [],
  );
  const userIds = new Set(turns.flatMap(({ speaker }) => (speaker.roles.length > 0 ? speaker.id : [])));
  const idsWithoutKey = [...userIds].filter((id) => !Object.hasOwn(agent.identity?.user_key_env ?? {}, id));
  if (idsWithoutKey.length > 0)
    throw new UserError(`Probes come from ${idsWithoutKey.join(", ")}. Give each a key under identity.user_key_env.`);
}

async function createPlan(run: RunContext, context: CallContext): Promise<void> {
  const { spec, store, ref, log } = run;
  assertGateProbesChosen(spec);
  const callsAgent = !spec.rejudge;
  const checks = [callsAgent ? checkAgent(run, context) : Promise.resolve(), ...checkJudges(run, context)];
  const pendingPlan = resolvePlan(run, context);
  await awaitAll<unknown>([...checks, pendingPlan]);
  const { plan, probes } = await pendingPlan;
  if (callsAgent) assertUsersHaveKeys(spec.agent, probes);
  await savePlan(store, ref, { started_at: new Date(getStoreTime()).toISOString(), ...plan }, probes);
  log.info({ probes: probes.length }, "planned");
}

/** Checks each endpoint and stores the plan, unless an earlier attempt has. */
export async function prepareRun(run: RunContext, context: CallContext): Promise<RunSettings> {
  const { spec, store } = run;
  assertPricesKnown(spec.rejudge ? spec.judges : [spec.agent, ...spec.judges], spec.budget, spec.team_monthly_cost);
  if (usesSandbox(spec)) await requireSandbox(store, spec);
  if (!(await run.getPlan())) await createPlan(run, context);
  return {
    maxConcurrentBatches: await run.getMaxConcurrentBatches(),
    outageTimeoutMs: spec.outageTimeoutSeconds * 1000,
    usesJudgeBatches: spec.judge_batch,
  };
}
