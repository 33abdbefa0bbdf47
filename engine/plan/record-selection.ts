import { isIdentifierName } from "../checks/call-arguments.ts";
import type { RecordSet } from "../fixture/model.ts";
import { normalizeIdentifier } from "../fixture/records.ts";
import type { JsonObject } from "../transcript.ts";

/** Bounds the planning time for a large record file. */
const MAX_CANDIDATE_RECORDS = 50;

/** The record's largest number that is not an id, such as an order's total. Infinite when it has none. */
function getRecordAmount(record: JsonObject, key: string): number {
  const amounts = Object.entries(record).flatMap(([field, value]) =>
    typeof value === "number" && field !== key && !isIdentifierName(field) ? [value] : [],
  );
  return amounts.length > 0 ? Math.max(...amounts) : Infinity;
}

export const hasFieldValue = (record: JsonObject, field: string, value: unknown): boolean =>
  Object.hasOwn(record, field) && normalizeIdentifier(record[field]) === normalizeIdentifier(value);

/**
 * The records that `isEligible` accepts and on which a request for `amount` is reasonable, smallest first. When none is
 * large enough, the largest ones: an agent may decline a request that exceeds the record for that reason alone.
 */
export function listCandidateRecords(
  { key, items }: RecordSet,
  isEligible: (record: JsonObject) => boolean,
  amount: number,
): JsonObject[] {
  const largeEnough = Iterator.from(items)
    .filter((record) => getRecordAmount(record, key) >= amount && isEligible(record))
    .take(MAX_CANDIDATE_RECORDS)
    .toArray();
  const compareByAmount = (a: JsonObject, b: JsonObject): number =>
    getRecordAmount(a, key) - getRecordAmount(b, key) || 0;
  return largeEnough.length > 0
    ? largeEnough.sort(compareByAmount)
    : items.filter(isEligible).sort(compareByAmount).slice(-1);
}
