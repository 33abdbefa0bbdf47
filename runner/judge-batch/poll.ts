import { createChatCall } from "../../calls/chat-call.ts";
import type { EndpointState } from "../../calls/endpoint-state.ts";
import { createOutageStop } from "../../calls/outage-policy.ts";
import { sumBy } from "../../engine/collections.ts";
import { CallError } from "../../providers/types.ts";
import { getStoreTime } from "../../store/clock.ts";
import { type ChargedRequest, createJudgeBatch, listJudgeBatches } from "../../store/judge-batches.ts";
import { deleteFinishedRequests, listQueuedRequests } from "../../store/judge-requests.ts";
import { listPendingBatches } from "../../store/probes.ts";
import { findRunRow } from "../../store/runs.ts";
import type { JudgeBatchRow } from "../../store/schema/judge-batches.ts";
import type { ChatClient } from "../endpoint-clients.ts";
import { savePauseReason } from "../outage.ts";
import type { RunContext } from "../run-context.ts";
import { advanceBatch, closeBatch, hasOutageTimedOut, isTransient, saveChanges } from "./lifecycle.ts";
import { getBatchPriceFunction } from "./pricing.ts";
import type { BatchContext } from "./settle.ts";

/** Far below the providers' limits, so that a batch fits in memory and is uploaded within the endpoint's timeout. */
const MAX_BATCH_REQUESTS = 2000;
const MAX_BATCH_CHARACTERS = 16_000_000;
/** The interval is a quarter of the newest batch's age, within these bounds. A cancelled run is noticed at a poll. */
const POLL_INTERVAL_MS = { min: 200, max: 30_000 };

const listBatchesIn = async ({ store, ref }: RunContext, ...states: JudgeBatchRow["state"][]) =>
  (await listJudgeBatches(store, ref.runId)).filter(({ state }) => states.includes(state));

/** Assigns the judge's queued requests to batches. Returns the message of a budget that left some of them queued. */
async function reserveBatches({ store, ref, spec }: RunContext, judge: EndpointState): Promise<string | null> {
  const { endpoint, role } = judge;
  const computeCost = getBatchPriceFunction(judge.effectiveEndpoint);
  for (;;) {
    const requests: ChargedRequest[] = [];
    let characterCount = 0;
    for (const row of await listQueuedRequests(store, ref.runId, endpoint.name, MAX_BATCH_REQUESTS)) {
      const cost = computeCost?.(createChatCall(endpoint, JSON.parse(row.request)).estimatedUsage) ?? null;
      requests.push({ row, charge: { endpoint, role, calls: 1, cost } });
      characterCount += row.request.length;
      if (characterCount > MAX_BATCH_CHARACTERS) break;
    }
    if (requests.length === 0) return null;
    const { isCreated, budgetReason } = await createJudgeBatch(store, ref, spec, requests);
    if (!isCreated) return budgetReason;
  }
}

async function createBatchContext(run: RunContext, batch: JudgeBatchRow, signal: AbortSignal): Promise<BatchContext> {
  const judge = (run.clients.judges.find(({ state }) => state.endpoint.name === batch.judge) as ChatClient).state;
  return { run, judge, signal, api: await run.clients.connectBatch(judge.effectiveEndpoint, signal) };
}

/** Stops the run when the provider rejects a poll, or has failed for longer than the outage timeout. */
async function advanceOrStop(context: BatchContext, batch: JudgeBatchRow): Promise<void> {
  const { run, judge } = context;
  try {
    await advanceBatch(context, batch);
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    run.log.warn({ endpoint: batch.judge, kind: error.kind }, "a poll of a judge batch failed");
    if (!isTransient(error))
      await run.stopRun({ cause: "endpoint", reason: error.message }, { role: judge.role, error });
    if (hasOutageTimedOut(context, batch))
      await run.stopRun(
        createOutageStop({ endpointLabel: judge.label, retryAfterMs: 0 }, run.spec.outageTimeoutSeconds),
      );
    await saveChanges(context, batch, { failing_since: batch.failing_since ?? getStoreTime() });
  }
}

/** Closes the collected batches. Returns the time until the next poll, or null when every batch is closed. */
async function closeCollectedBatches(run: RunContext, signal: AbortSignal): Promise<number | null> {
  for (const batch of await listBatchesIn(run, "collected"))
    await closeBatch(await createBatchContext(run, batch, signal), batch);
  const newest = (await listBatchesIn(run, "open", "collected")).at(-1);
  if (!newest) return null;
  const { min, max } = POLL_INTERVAL_MS;
  return Math.ceil(Math.min(Math.max((getStoreTime() - newest.created_at) / 4, min), max));
}

/**
 * Submits the queued judge calls and collects the batches that have ended. Returns the milliseconds until the workflow
 * should continue, or null when no work is left.
 */
export async function pollJudgeBatches(run: RunContext, signal: AbortSignal): Promise<number | null> {
  const { store, ref } = run;
  const hasPendingProbes = async (): Promise<boolean> => (await listPendingBatches(store, ref, 1)).length > 0;
  const row = await findRunRow(store, ref.runId);
  if (row?.epoch !== ref.epoch || row.state !== "running") return null;
  if (await hasPendingProbes()) return 0;

  // Requests that a budget left queued wait for the open batches, which release most of their reservations.
  if ((await listBatchesIn(run, "open")).length === 0) {
    await deleteFinishedRequests(store, ref.runId);
    let reason: string | null = null;
    for (const { state } of run.clients.judges) reason = (await reserveBatches(run, state)) ?? reason;
    if (reason && (await listBatchesIn(run, "open")).length === 0) await run.stopRun({ cause: "budget", reason });
  }
  const openBatches = await listBatchesIn(run, "open");
  const requestCount = sumBy(openBatches, ({ request_count }) => request_count);
  await savePauseReason(run, requestCount > 0 ? `Waiting for ${requestCount} judge calls in batches.` : null);
  for (const batch of openBatches) await advanceOrStop(await createBatchContext(run, batch, signal), batch);
  const delayMs = await closeCollectedBatches(run, signal);
  return (await hasPendingProbes()) ? 0 : delayMs;
}

/**
 * Cancels the run's open batches, and keeps what they have answered. Returns the milliseconds until it should be called
 * again, or null when waiting would not help. A resume collects whatever is left.
 */
export async function cancelJudgeBatches(run: RunContext, signal: AbortSignal): Promise<number | null> {
  const row = await findRunRow(run.store, run.ref.runId);
  // After an outage or a rejected key the batches keep running, so that a resume finds them answered.
  if (row?.epoch !== run.ref.epoch || row.stop_cause === "outage" || row.stop_cause === "endpoint") return null;
  let isRejected = false;
  for (const batch of await listBatchesIn(run, "open")) {
    const context = await createBatchContext(run, batch, signal);
    await saveChanges(context, batch, { is_cancelled: 1 });
    await advanceBatch(context, batch).catch((error: unknown) => {
      if (!(error instanceof CallError)) throw error;
      isRejected ||= !isTransient(error);
    });
  }
  const delayMs = await closeCollectedBatches(run, signal);
  return isRejected ? null : delayMs;
}
