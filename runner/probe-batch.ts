import { LeaseLostError } from "../calls/errors.ts";
import { loadStoredResponses, ResponseCache } from "../calls/response-cache.ts";
import type { CallContext } from "../calls/types.ts";
import { isScored, type Outcome } from "../engine/evidence.ts";
import { awaitAll } from "../engine/judge/panel.ts";
import { getMinCallCount } from "../engine/plan/schedule.ts";
import type { Probe } from "../engine/probe.ts";
import { observer } from "../platform/observer.ts";
import type { CallError } from "../providers/types.ts";
import { acquireBatchLease, type BatchLease, completeBatch } from "../store/probes.ts";
import { stopAtFirstBreach } from "./fail-fast.ts";
import { ignoreDeferral, loadJudgeRequestQueue } from "./judge-batch/request-queue.ts";
import type { RunContext } from "./run-context.ts";
import { runProbe } from "./run-probe.ts";
import { liveSource } from "./transcripts/live-source.ts";
import { createStoredRunSource } from "./transcripts/stored-run-source.ts";

/** Runs the batch's pending probes concurrently, and stores each result as soon as it is graded. */
export async function runProbeBatch(run: RunContext, lease: BatchLease, batchContext: CallContext): Promise<void> {
  const { store, ref, spec, writer, providerErrors } = run;
  const plan = await run.getPlan();
  const pending = await acquireBatchLease(store, ref, lease);
  if (!plan || !pending) throw new LeaseLostError(ref.runId, lease);

  const probeIds = pending.map(({ probe }) => probe.id);
  const responses = await loadStoredResponses(store, ref.runId, probeIds);
  // A rejudge asks its judges again, so it takes no verdict from a baseline.
  const baseline = spec.baseline && !spec.rejudge ? await loadStoredResponses(store, spec.baseline, probeIds) : null;
  const source = spec.rejudge
    ? createStoredRunSource(await loadStoredResponses(store, spec.rejudge, probeIds))
    : liveSource;
  const judgeQueue = spec.judge_batch && (await loadJudgeRequestQueue(store, ref.runId, probeIds));

  const completeProbe = async (probe: Probe, priority: number): Promise<Outcome> => {
    const log = batchContext.log.child({ probe_id: probe.id });
    const errors: CallError[] = [];
    providerErrors.recordStart();
    const evidence = await runProbe(probe, source, {
      run,
      plan,
      judgeQueue,
      cache: new ResponseCache(probe.id, writer, responses, baseline),
      callContext: { ...batchContext, lease, priority, log },
      onProviderError: (error) => errors.push(error),
    });
    await writer.saveResult(lease, evidence, getMinCallCount(probe));
    log.info({ outcome: evidence.outcome, path: evidence.path }, "probe ended");
    await stopAtFirstBreach(run, plan, evidence);

    const reason =
      errors[0] && !isScored(evidence) && providerErrors.recordFailure(errors[0].message, plan.probe_count);
    if (reason) await run.stopRun({ cause: "endpoint", reason });
    return evidence.outcome;
  };

  await awaitAll(
    pending.map(({ probe, sendIndex }) =>
      observer.traceProbe(ref.runId, probe, () => completeProbe(probe, sendIndex).catch(ignoreDeferral)),
    ),
  );
  await judgeQueue?.save();
  await completeBatch(store, ref.runId, lease);
}
