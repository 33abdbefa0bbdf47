import { LeaseLostError, RunStoppedError } from "../../calls/errors.ts";
import { assertPricesKnown } from "../../calls/preflight.ts";
import { loadStoredResponses, ResponseCache } from "../../calls/response-cache.ts";
import type { RunCallState } from "../../calls/types.ts";
import type { Secrets } from "../../engine/endpoint.ts";
import { awaitAll } from "../../engine/judge/panel.ts";
import { evaluateConversation } from "../../engine/traces/evaluate-conversation.ts";
import { judgeConversation } from "../../engine/traces/judge-conversation.ts";
import { countConversation, TraceTotals } from "../../engine/traces/totals.ts";
import type { TraceSpec } from "../../engine/traces/trace-run.ts";
import { insertObservation, listObservations } from "../../store/responses.ts";
import { createRunWriter } from "../../store/run-writer.ts";
import { patchRun, type RunRef, stopRun } from "../../store/runs.ts";
import { listJudgeCases, type StoredJudgeCase, saveJudgedConversation } from "../../store/trace-judge-cases.ts";
import type { RunnerDependencies } from "../dependencies.ts";
import { createJudgePanel } from "../judge-panel.ts";
import { combineSignals } from "../run-context.ts";

const CASES_PER_PAGE = 200;

export type TraceDependencies = Omit<RunnerDependencies, "admit" | "mode">;

const getCaseId = ({ chunkKey, rowIndex }: StoredJudgeCase): string =>
  `${chunkKey.shard_index}/${chunkKey.chunk_index}/${rowIndex}`;

/** Has the judges read every stored case, or returns early when the run stops. Each verdict is stored before it is used. */
export async function judgeTraces(
  { store, log, limiters, createConnector, refuseRun, interrupt, drain }: TraceDependencies,
  ref: RunRef,
  spec: TraceSpec,
  secrets: Secrets,
): Promise<void> {
  const { runId } = ref;
  let cases = await listJudgeCases(store, runId, CASES_PER_PAGE);
  if (!spec.judging || cases.length === 0) return;
  const { judges, budget, seed, outageTimeoutSeconds, payer } = spec.judging;
  const { fixture } = spec.fixture;
  assertPricesKnown(judges, budget, payer?.team_monthly_cost);
  const writer = createRunWriter(store, ref, budget, payer);
  const stopController = new AbortController();
  const signal = combineSignals(interrupt);
  const run: RunCallState = {
    ...{ runId, team: payer?.team, usageTracker: writer, callsInFlight: new Set() },
    observations: await listObservations(store, runId),
    saveObservation: (observation) => insertObservation(store, runId, observation),
    async stopRun(stop, failure) {
      await (failure && refuseRun ? refuseRun(runId, stop, failure) : stopRun(store, ref, stop));
      stopController.abort(new RunStoppedError(runId));
      throw stopController.signal.reason;
    },
  };
  const panel = createJudgePanel({
    ...{ judges, run, limiters, connector: createConnector(secrets, { fixture, inspections: [], seed }) },
    context: {
      lease: null,
      priority: 0,
      log,
      signal,
      waitSignal: combineSignals(signal, stopController.signal, drain),
    },
    outageOptions: {
      timeoutSeconds: outageTimeoutSeconds,
      onPauseChange: async (paused) => void (await patchRun(store, ref, { paused })),
    },
  });

  async function judgeCase(judgeCase: StoredJudgeCase, priority: number, cache: ResponseCache): Promise<void> {
    const { recorded, source, sampleRank } = judgeCase;
    const unjudged = evaluateConversation(recorded, source, spec);
    const verdicts = await judgeConversation(unjudged.conversation, sampleRank !== null, fixture, (question) =>
      panel.requestVotes(question, priority, cache),
    );
    const judged = evaluateConversation(recorded, source, spec, verdicts);
    const unjudgedTotals = new TraceTotals();
    countConversation(unjudgedTotals, unjudged, fixture);
    await saveJudgedConversation(store, ref, judgeCase, judged.conversation, (totals) => {
      totals.subtract(unjudgedTotals);
      countConversation(totals, judged, fixture);
      totals.increment("judged", [sampleRank === null ? "suspected" : "sampled"]);
    });
  }

  try {
    await panel.sendPreflightCalls();
    for (; cases.length > 0; cases = await listJudgeCases(store, runId, CASES_PER_PAGE)) {
      const responses = await loadStoredResponses(store, runId, cases.map(getCaseId));
      await awaitAll(
        cases.map((item, index) => judgeCase(item, index, new ResponseCache(getCaseId(item), writer, responses, null))),
      );
    }
  } catch (error) {
    if (!(error instanceof RunStoppedError || error instanceof LeaseLostError || signal.aborted)) throw error;
  }
}
