import { createChatCall, type ModelResponse } from "../../calls/chat-call.ts";
import type { EndpointState } from "../../calls/endpoint-state.ts";
import { sumBy } from "../../engine/collections.ts";
import { computeCacheSaving } from "../../engine/tokens.ts";
import { type BatchApi, type BatchStatus, getCustomId } from "../../providers/batch/types.ts";
import { CallError, type ChatRequest } from "../../providers/types.ts";
import { type SettledRequest, settleJudgeBatch } from "../../store/judge-batches.ts";
import { listSubmittedRequests } from "../../store/judge-requests.ts";
import type { JudgeBatchRow, JudgeRequestRow } from "../../store/schema/judge-batches.ts";
import type { RunContext } from "../run-context.ts";
import { getBatchPriceFunction } from "./pricing.ts";

export interface BatchContext {
  run: RunContext;
  judge: EndpointState;
  api: BatchApi;
  signal: AbortSignal;
}

export type BatchOutcome = Exclude<BatchStatus, { status: "running" }>;

/** Replaces the reservations of a batch with what was billed, and stores its responses. */
export async function settleBatch(
  { run, judge, api, signal }: BatchContext,
  batch: JudgeBatchRow,
  outcome: BatchOutcome,
  warning: string | null = null,
): Promise<void> {
  const { endpoint, role } = judge;
  const computeCost = getBatchPriceFunction(judge.effectiveEndpoint);

  async function settleRequest(row: JudgeRequestRow): Promise<SettledRequest> {
    const { reserved_cost: reservedCost } = row;
    // The reservation remains as the cost of a request that may have been billed and has no readable response.
    const charge = { endpoint, role, cost: reservedCost && 0 };
    const unanswered: SettledRequest = { row, charge, state: "ended", response: null };
    if (outcome.status === "lost") return unanswered;
    const customId = getCustomId(batch.id, row.item_index ?? 0);
    if (!outcome.responses.has(customId)) {
      const refund = { ...charge, calls: -1, cost: reservedCost && -reservedCost };
      return { ...unanswered, charge: refund, state: batch.is_cancelled ? "queued" : "ended" };
    }
    const call = createChatCall(endpoint, JSON.parse(row.request));
    const parseReply = (request: ChatRequest) => api.parseReply(request, outcome.responses.get(customId));
    try {
      const { response, usage, model } = await call.send(parseReply, signal);
      if (model) await judge.recordObservation("model", model);
      const cost =
        computeCost && reservedCost !== null ? computeCost(usage ?? call.estimatedUsage) - reservedCost : null;
      const tokens = { ...usage, cache_saving: computeCost && usage ? computeCacheSaving(computeCost, usage) : 0 };
      const body = JSON.stringify(response satisfies ModelResponse);
      return { row, charge: { ...charge, ...tokens, cost }, state: "ended", response: body };
    } catch (error) {
      if (error instanceof CallError) return unanswered;
      throw error;
    }
  }

  const requests: SettledRequest[] = [];
  for (const row of await listSubmittedRequests(run.store, batch.run_id, batch.id))
    requests.push(await settleRequest(row));
  const answered = requests.filter(({ response }) => response !== null);
  const cost = computeCost && sumBy(answered, ({ row, charge }) => (row.reserved_cost ?? 0) + (charge.cost ?? 0));
  const totals = { answered_count: answered.length, cost, warning };
  await settleJudgeBatch(run.store, run.ref, run.spec, batch, { requests, ...totals });
  run.log.info(
    { endpoint: endpoint.name, requests: requests.length, answered: answered.length },
    "a judge batch ended",
  );
}
