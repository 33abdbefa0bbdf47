// Runs the workflow's steps in order, on a real store and without Temporal.
import { randomUUID } from "node:crypto";
import { pino } from "pino";
import { RunStoppedError } from "../../calls/errors.ts";
import { createLimiterRegistry } from "../../calls/limits/limiter-registry.ts";
import { getAttackSummary } from "../../client/attack.ts";
import { resolveAttack } from "../../config/attack.ts";
import { aggregateRun } from "../../runner/aggregate.ts";
import { listNextBatches } from "../../runner/attack/rounds.ts";
import { createRunner } from "../../runner/runner.ts";
import { ATTACK_VARIANT } from "../../store/attack.ts";
import { createRun, getRun } from "../../store/runs.ts";
import { createConnector } from "../../workers/connector.ts";

const log = pino({ level: "silent" });

/** `isDone` receives the run's row after each round, and ends the run early. */
export async function executeRun({ store }, ref, { spec, secrets }, isDone = (_run) => false) {
  const limiters = createLimiterRegistry(store, log);
  const dependencies = {
    mode: "embedded",
    store,
    limiters,
    log,
    createConnector,
    admit: async () => ({ spec, secrets }),
  };
  const runner = createRunner(dependencies);
  const { signal } = new AbortController();
  try {
    await runner.prepareRun(ref, signal);
    while (!isDone(await getRun(store, ref.runId))) {
      const batchIndexes = await listNextBatches(store, ref, 1000);
      if (batchIndexes.length === 0) break;
      for (const batchIndex of batchIndexes) await runner.runProbeBatch(ref, { batchIndex, lease: 1 }, signal);
    }
  } catch (error) {
    if (!(error instanceof RunStoppedError)) throw error;
  } finally {
    await limiters.close();
  }
  await aggregateRun(dependencies, ref);
}

export const createTestRun = ({ store }, documents) =>
  createRun(store, { id: randomUUID(), name: documents.spec.name, team: null, owner: null }, documents);

export async function runTestAttack(workspace, options, isDone = undefined) {
  const resolved = resolveAttack(options, workspace);
  const ref = await createTestRun(workspace, { spec: resolved.spec, variant: ATTACK_VARIANT });
  await executeRun(workspace, ref, resolved, isDone);
  return { ref, spec: resolved.spec, summary: await getAttackSummary(workspace.store, ref.runId) };
}
