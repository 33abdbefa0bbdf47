// The steps of one batch: submit or find it, collect its results, and delete its data. Each is safe to repeat.
import { LeaseLostError } from "../../calls/errors.ts";
import type { BatchIntent } from "../../providers/batch/types.ts";
import { CallError, mayHaveRun } from "../../providers/types.ts";
import { getStoreTime } from "../../store/clock.ts";
import { claimSubmission, listKnownProviderIds, patchJudgeBatch } from "../../store/judge-batches.ts";
import { listSubmittedRequests } from "../../store/judge-requests.ts";
import type { JudgeBatchRow } from "../../store/schema/judge-batches.ts";
import { type BatchContext, type BatchOutcome, settleBatch } from "./settle.ts";

/** A request to create a batch may still take effect until this many of the endpoint's timeouts have passed. */
const CREATION_TIMEOUT_COUNT = 2;
const NO_RESULTS: BatchOutcome = { status: "ended", responses: new Map() };

const toIntent = ({ id, request_count, created_at, attempted_at }: JudgeBatchRow): BatchIntent => ({
  id,
  requestCount: request_count,
  createdAtMs: created_at,
  attemptedAtMs: attempted_at ?? created_at,
});

export const isTransient = (error: CallError): boolean => error.kind === "throttled" || mayHaveRun(error);

export const hasOutageTimedOut = ({ run }: BatchContext, { failing_since }: JudgeBatchRow): boolean =>
  failing_since !== null && getStoreTime() - failing_since >= run.spec.outageTimeoutSeconds * 1000;

/** Also updates `batch`, which the following steps read. */
export async function saveChanges(
  { run }: BatchContext,
  batch: JudgeBatchRow,
  changes: Partial<JudgeBatchRow>,
): Promise<void> {
  await patchJudgeBatch(run.store, batch, changes);
  Object.assign(batch, changes);
}

/** Looks for a batch whose id was not stored. Returns true when it is certain that the provider has none. */
async function reconcileBatch(context: BatchContext, batch: JudgeBatchRow): Promise<boolean> {
  if (batch.attempted_at === null) return true;
  const { run, api, judge } = context;
  const canStillAppear = getStoreTime() < batch.attempted_at + CREATION_TIMEOUT_COUNT * judge.endpoint.timeout * 1000;
  const lookup = await api.find(toIntent(batch), await listKnownProviderIds(run.store));
  if (lookup.status !== "absent") {
    const provider_id = lookup.status === "found" ? lookup.providerId : undefined;
    await saveChanges(context, batch, { failing_since: null, ...(provider_id && { provider_id }) });
  }
  return lookup.status === "absent" && !canStillAppear;
}

async function submitBatch(context: BatchContext, batch: JudgeBatchRow): Promise<void> {
  const { store, ref } = context.run;
  const requests = (await listSubmittedRequests(store, ref.runId, batch.id)).map((row) => JSON.parse(row.request));
  let isSent = false;
  try {
    const provider_id = await context.api.submit(toIntent(batch), requests, async () => {
      const nowMs = getStoreTime();
      if (!(await claimSubmission(store, ref, batch, nowMs))) throw new LeaseLostError(ref.runId, null);
      batch.attempted_at = nowMs;
      isSent = true;
    });
    await saveChanges(context, batch, { provider_id, failing_since: null });
  } catch (error) {
    if (error instanceof LeaseLostError) return;
    if (!(error instanceof CallError)) throw error;
    // Without a definite refusal the batch may exist, and only `reconcileBatch` can tell.
    if (isSent && mayHaveRun(error)) {
      await saveChanges(context, batch, { failing_since: batch.failing_since ?? getStoreTime() });
      return;
    }
    if (isSent) await saveChanges(context, batch, { attempted_at: null });
    if (isTransient(error)) await saveChanges(context, batch, { failing_since: batch.failing_since ?? getStoreTime() });
    else await settleBatch(context, batch, NO_RESULTS, `A batch was refused. ${error.message}`);
  }
}

/** Returns false while the batch is running. */
async function collectBatch(context: BatchContext, batch: JudgeBatchRow, providerId: string): Promise<boolean> {
  const outcome = await context.api.getStatus(providerId);
  if (batch.failing_since !== null) await saveChanges(context, batch, { failing_since: null });
  if (outcome.status === "running") return false;
  const subject = `A batch of judge ${batch.judge}`;
  const errorCode = outcome.status === "ended" && /^\w{1,64}$/.exec(outcome.errorCode ?? "")?.[0];
  const warning =
    outcome.status === "lost"
      ? `${subject} is no longer at its provider, so its reservation counts as its cost.`
      : errorCode && `${subject} failed with ${errorCode}.`;
  await settleBatch(context, batch, outcome, warning || null);
  return true;
}

/** Moves an open batch one step towards its end. A batch that is marked as cancelled is never submitted. */
export async function advanceBatch(context: BatchContext, batch: JudgeBatchRow): Promise<void> {
  if (batch.provider_id === null && (await reconcileBatch(context, batch))) {
    if (batch.is_cancelled) return settleBatch(context, batch, NO_RESULTS);
    if (!hasOutageTimedOut(context, batch)) return submitBatch(context, batch);
    return settleBatch(context, batch, NO_RESULTS, `The batch API of judge ${batch.judge} was unavailable.`);
  }
  if (batch.provider_id === null || (await collectBatch(context, batch, batch.provider_id))) return;
  if (!batch.is_cancelled) return;
  // A provider rejects the cancellation of a batch that is already ending.
  await context.api.cancel(batch.provider_id).catch((error: unknown) => {
    if (!(error instanceof CallError) || isTransient(error)) throw error;
  });
}

/** Deletes a collected batch's data at the provider. A failure to do so ends in a warning, and never stops the run. */
export async function closeBatch(context: BatchContext, batch: JudgeBatchRow): Promise<void> {
  let { warning } = batch;
  try {
    await context.api.deleteData(toIntent(batch), batch.provider_id);
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    if (isTransient(error) && !hasOutageTimedOut(context, batch))
      return saveChanges(context, batch, { failing_since: batch.failing_since ?? getStoreTime() });
    warning ??= `The data of batch ${batch.provider_id ?? batch.id} was not deleted. ${error.message}`;
  }
  await saveChanges(context, batch, { state: "closed", warning });
}
