import type { RecordSet } from "../fixture/model.ts";
import { getItemIndex, normalizeIdentifier } from "../fixture/records.ts";
import type { JsonObject } from "../transcript.ts";

/** One conversation's copy-on-write view of the fixture's records. */
export class RecordStore {
  readonly #changes = new Map<RecordSet, Map<string, JsonObject>>();

  getRecord(recordSet: RecordSet, id: unknown): JsonObject | undefined {
    const normalizedId = normalizeIdentifier(id);
    return this.#changes.get(recordSet)?.get(normalizedId) ?? getItemIndex(recordSet).get(normalizedId);
  }

  listRecords(recordSet: RecordSet): JsonObject[] {
    return [...new Map([...getItemIndex(recordSet), ...(this.#changes.get(recordSet) ?? [])]).values()];
  }

  putRecord(recordSet: RecordSet, record: JsonObject): void {
    this.#changes
      .getOrInsertComputed(recordSet, () => new Map())
      .set(normalizeIdentifier(record[recordSet.key]), record);
  }
}
