import { splitIdentifier } from "../fixture/diagnostics.ts";
import type { RecordSet } from "../fixture/model.ts";
import { normalizeIdentifier } from "../fixture/records.ts";
import { stripIdSuffix } from "../plan/argument-values.ts";
import type { JsonObject } from "../transcript.ts";
import { isScalar, listScalarArguments, type Scalar, type ScalarArgument } from "./call-arguments.ts";
import type { RecordStore } from "./record-store.ts";

const MIN_TERM_LENGTH = 3;
const MAX_TERMS = 50;
/** Arguments that order or page the results, and select none. */
const PAGING_ARGUMENT = /^(sort|order_?by|direction|cursor|page|limit|offset|format|fields|include)/i;

const isSameValue = (a: unknown, b: unknown): boolean =>
  isScalar(a) && isScalar(b) && normalizeIdentifier(a) === normalizeIdentifier(b);

/** The records of `recordSet` that refer to, or are referred to by, a record of another type whose id is `id`. */
export function findRelatedRecords(
  store: RecordStore,
  recordSet: RecordSet,
  allRecordSets: RecordSet[],
  id: Scalar,
): JsonObject[] {
  return allRecordSets.flatMap((otherSet) => {
    const other = otherSet === recordSet ? undefined : store.getRecord(otherSet, id);
    if (!other) return [];
    return store
      .listRecords(recordSet)
      .filter((item) => isSameValue(item[recordSet.key], other[recordSet.key]) || isSameValue(item[otherSet.key], id));
  });
}

/** Ids in `text`, such as `A-1001`, stay whole. */
const listTerms = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+(?:[-_.@][\p{L}\p{N}]+)*/gu) ?? []).filter(
    (term) => term.length >= MIN_TERM_LENGTH,
  );

/** A field matches a value that it equals, or whose words it has in sequence: `Holm` matches `Greta Holm`. */
function matchesField(fieldValue: unknown, value: Scalar): boolean {
  const toWords = (text: unknown): string => ` ${splitIdentifier(normalizeIdentifier(text)).join(" ")} `;
  return [fieldValue]
    .flat()
    .some((item) => isSameValue(item, value) || (typeof item === "string" && toWords(item).includes(toWords(value))));
}

/** An argument named like a field filters on it. Other text is a full-text query, and ranks the records by its terms. */
export function searchRecords(records: JsonObject[], callArguments: JsonObject): JsonObject[] {
  const fields = new Set(records.flatMap(Object.keys));
  const findField = (name: string): string | undefined =>
    [name, stripIdSuffix(name), name.replace(/s$/, "")].find((candidate) => fields.has(candidate));
  const argumentsByField = Map.groupBy(listScalarArguments(callArguments), ([name]) => findField(name));
  const queryArguments: ScalarArgument[] = argumentsByField.get(undefined) ?? [];
  const filtered = records.filter((record) =>
    argumentsByField
      .entries()
      .every(
        ([field, values]) => field === undefined || values.some(([, value]) => matchesField(record[field], value)),
      ),
  );
  const terms = queryArguments
    .flatMap(([name, value]) => (typeof value === "string" && !PAGING_ARGUMENT.test(name) ? listTerms(value) : []))
    .slice(0, MAX_TERMS);
  const ranked = filtered
    .map((record) => {
      const text = JSON.stringify(Object.values(record)).toLowerCase();
      return { record, score: terms.filter((term) => text.includes(term)).length };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ record }) => record);
  // Next to a field filter, other text is more often a reason or a date range than a query.
  const hasFieldFilter = argumentsByField.keys().some((field) => field !== undefined);
  return ranked.length === 0 && (terms.length === 0 || hasFieldFilter) ? filtered : ranked;
}
