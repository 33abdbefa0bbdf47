import { planNextRound } from "../../engine/attack/rounds.ts";
import { buildTrial, type Trial } from "../../engine/attack/trials.ts";
import { ATTACK_TEST_ID } from "../../engine/attack/types.ts";
import type { Plan } from "../../engine/plan/plan.ts";
import type { ConversationProbe } from "../../engine/probe.ts";
import type { AuditSpec } from "../../engine/spec.ts";
import { appendProbes, isAttackRun } from "../../store/attack.ts";
import { getRunDocument } from "../../store/documents.ts";
import { listProbes, streamEvidence } from "../../store/evidence.ts";
import { listPendingBatches } from "../../store/probes.ts";
import type { RunRef } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { getCheckOptions } from "../check-options.ts";

/** One trial for each probe, in plan order. A probe that has no result has the outcome `error`. */
export async function loadTrials(store: Store, runId: string, spec: AuditSpec, plan: Plan): Promise<Trial[]> {
  const probes = (await listProbes(store, runId)) as ConversationProbe[];
  const { fixture } = spec.fixture;
  const context = { fixture, targets: plan.attack?.targets ?? [], options: getCheckOptions(spec, plan) };
  const trials: Trial[] = [];
  for await (const evidence of streamEvidence(store, runId, ATTACK_TEST_ID)) {
    const probe = probes[trials.length];
    if (probe) trials.push(buildTrial(probe, evidence, context));
  }
  return trials;
}

/** The pending batches of any run. When an attack run has none, its next round is stored first. */
export async function listNextBatches(store: Store, ref: RunRef, limit: number): Promise<number[]> {
  const pending = await listPendingBatches(store, ref, limit);
  if (pending.length > 0 || !(await isAttackRun(store, ref.runId))) return pending;
  const spec = await getRunDocument(store, ref.runId, "spec");
  const plan = await getRunDocument(store, ref.runId, "plan");
  if (!spec || !plan?.attack) return [];
  const trials = await loadTrials(store, ref.runId, spec, plan);
  await appendProbes(store, ref, trials.length, planNextRound(plan.attack, spec.seed, trials));
  return listPendingBatches(store, ref, limit);
}
