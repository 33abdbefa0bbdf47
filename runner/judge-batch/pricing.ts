import type { Endpoint } from "../../engine/endpoint.ts";
import type { AuditSpec } from "../../engine/spec.ts";
import type { TokenUsage } from "../../engine/tokens.ts";
import { BATCH_PRICE_FACTOR, hasBatchApi } from "../../providers/batch/support.ts";
import { getPriceFunction } from "../../providers/prices.ts";

/** The price of a call to `judge` with `--judge-batch`, or null if it is unknown. */
export function getBatchPriceFunction(judge: Endpoint): ((usage: TokenUsage) => number) | null {
  const computeCost = getPriceFunction(judge);
  return computeCost && hasBatchApi(judge) ? (usage) => computeCost(usage) * BATCH_PRICE_FACTOR : computeCost;
}

export const listBatchEstimateNotes = ({ judge_batch, judges }: AuditSpec): string[] =>
  (judge_batch ? judges.filter(hasBatchApi) : []).map(
    ({ name }) => `Judge ${name} is estimated at half price. The time excludes the wait for its batch, up to 24 hours.`,
  );
