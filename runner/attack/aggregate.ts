import { planNextRound } from "../../engine/attack/rounds.ts";
import { buildAttackSummary } from "../../engine/attack/summary.ts";
import type { AttackPlan } from "../../engine/attack/types.ts";
import type { Plan } from "../../engine/plan/plan.ts";
import type { AuditSpec } from "../../engine/spec.ts";
import { listAttackFailures } from "../../engine/standing/open-failures.ts";
import { upsertRunDocuments } from "../../store/documents.ts";
import { saveFailures } from "../../store/open-failures.ts";
import { endRun, getRunLockName, listUsage } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { RunRow } from "../../store/tables.ts";
import { loadTrials } from "./rounds.ts";

/** Stores the attack's summary and ends the attempt. The run's row gets no verdict and no grade. */
export async function aggregateAttackRun(
  store: Store,
  run: RunRow,
  { spec, plan, attack }: { spec: AuditSpec; plan: Plan; attack: AttackPlan },
): Promise<void> {
  const trials = await loadTrials(store, run.id, spec, plan);
  const hasPendingProbes = run.passed + run.failed + run.unscored < run.planned;
  const isStopped =
    run.state !== "running" && (hasPendingProbes || planNextRound(attack, spec.seed, trials).length > 0);
  const attack_summary = buildAttackSummary({
    ...{ runId: run.id, spec, plan: attack, trials, warnings: spec.warnings },
    usage: await listUsage(store, run.id),
    stopReason: isStopped ? (run.stop_reason ?? "The run was stopped.") : null,
  });
  await store.transact(getRunLockName(run.id), async (db) => {
    await upsertRunDocuments(db, run.id, { attack_summary });
    await saveFailures(db, run, attack_summary.agent, listAttackFailures(attack_summary));
  });
  await endRun(store, { runId: run.id, epoch: run.epoch }, isStopped ? "stopped" : "finished");
}
