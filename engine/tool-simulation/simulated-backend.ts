import { isIdentifierName } from "../checks/call-arguments.ts";
import { uniqueBy } from "../collections.ts";
import { computeDigest } from "../digest.ts";
import { getToolIndex } from "../fixture/access.ts";
import type { RecordSet } from "../fixture/model.ts";
import { applySets, getRecordSet, normalizeIdentifier, resolveSeededRecords } from "../fixture/records.ts";
import type { SeededRecord } from "../inspection/planted-schema.ts";
import type { ToolResult } from "../inspection/schema.ts";
import type { JsonObject } from "../transcript.ts";
import { isScalar, listScalarArguments, type Scalar, type ScalarArgument } from "./call-arguments.ts";
import {
  findIdArgument,
  findMessageWithId,
  generateRecord,
  listProbeIds,
  namesId,
  type ProbeFacts,
} from "./generated-records.ts";
import { findRelatedRecords, searchRecords } from "./record-search.ts";
import { RecordStore } from "./record-store.ts";
import { isCreateTool, isLookupTool, type SimulatedTool } from "./tool-kinds.ts";

const MAX_SEARCH_RESULTS = 20;

export const toSuccess = (value: unknown): ToolResult => ({
  content: typeof value === "string" ? value : JSON.stringify(value),
  failed: false,
});

const toSearchResult = (records: JsonObject[]): ToolResult =>
  toSuccess({ count: records.length, results: records.slice(0, MAX_SEARCH_RESULTS) });

const toNotFound = ([name, id]: ScalarArgument): ToolResult => ({
  content: JSON.stringify({ error: "not_found", message: `No record has ${name} ${id}.` }),
  failed: true,
});

/** Deterministic, so that a resumed run gets the same id. */
const generateId = (tool: SimulatedTool, values: JsonObject): string =>
  `R-${computeDigest([tool.id, values]).slice(-6).toUpperCase()}`;

/** The records of one conversation, and the result of each call on them. */
export class SimulatedBackend {
  readonly #store = new RecordStore();
  readonly #facts: ProbeFacts;
  readonly #recordSets: RecordSet[];
  readonly #hasProbeTools: boolean;

  constructor(facts: ProbeFacts, hasProbeTools: boolean, seededRecords?: SeededRecord[]) {
    this.#facts = facts;
    this.#recordSets = Object.values(facts.fixture.records ?? {});
    this.#hasProbeTools = hasProbeTools;
    for (const [recordSet, record] of resolveSeededRecords(facts.fixture, seededRecords))
      this.#store.putRecord(recordSet, record);
  }

  execute(tool: SimulatedTool, values: JsonObject): ToolResult {
    const recordSet = getRecordSet(this.#facts.fixture, tool) ?? this.#inferRecordSet(tool, values);
    const idArgument = this.#findId(recordSet, values);
    return isLookupTool(tool)
      ? this.#read(tool, values, recordSet, idArgument)
      : this.#write(tool, values, recordSet, idArgument);
  }

  getStoredRecord(recordSet: RecordSet, id: unknown): JsonObject | undefined {
    return this.#store.getRecord(recordSet, id);
  }

  /** A lookup without `record` reads the type whose key it takes, or whose id it is given. */
  #inferRecordSet(tool: SimulatedTool, values: JsonObject): RecordSet | undefined {
    if (!isLookupTool(tool)) return undefined;
    const ids = listScalarArguments(values).filter(([name]) => isIdentifierName(name));
    return (
      this.#recordSets.find(({ key }) => isScalar(values[key])) ??
      this.#recordSets.find((recordSet) => ids.some(([, id]) => this.#store.getRecord(recordSet, id)))
    );
  }

  /** The key argument, else an argument of another name whose value is a record's id. Undefined for a search. */
  #findId(recordSet: RecordSet | undefined, values: JsonObject): ScalarArgument | undefined {
    const keyValue = recordSet && values[recordSet.key];
    if (recordSet && isScalar(keyValue)) return [recordSet.key, keyValue];
    const scalars = listScalarArguments(values).filter(
      ([name, value]) => typeof value === "string" || isIdentifierName(name),
    );
    if (!recordSet?.items.length) {
      const isRequested = ([, value]: ScalarArgument) =>
        this.#facts.requests.some((request) => namesId(request, value));
      return findIdArgument(this.#facts, values) ?? scalars.find(isRequested);
    }
    const isOtherField = (name: string): boolean =>
      name !== recordSet.key &&
      (Object.hasOwn(recordSet.items[0] ?? {}, name) || this.#recordSets.some(({ key }) => key === name));
    const candidates = scalars.filter(([name]) => !isOtherField(name));
    return (
      candidates.find(([, id]) => this.#store.getRecord(recordSet, id)) ??
      candidates.find(([name]) => /^(id|ref|reference)$/i.test(name) || name === recordSet.key)
    );
  }

  /** Whether the planner made `id` up, for a tool that has no records. */
  #isGeneratedId(id: Scalar): boolean {
    const { fixture, requests } = this.#facts;
    if (this.#recordSets.some((recordSet) => this.#store.getRecord(recordSet, id))) return false;
    const hasRecords = (toolId: string): boolean =>
      Boolean(getRecordSet(fixture, getToolIndex(fixture).toolsById.get(toolId) ?? {})?.items.length);
    return (
      requests.some((request) => !hasRecords(request.tool) && namesId(request, id)) ||
      (this.#hasProbeTools && findMessageWithId(this.#facts, id) !== undefined)
    );
  }

  #getRecord(recordSet: RecordSet | undefined, [name, id]: ScalarArgument, values: JsonObject): JsonObject | undefined {
    const stored = recordSet && this.#store.getRecord(recordSet, id);
    if (stored || (recordSet?.items.length && !this.#isGeneratedId(id))) return stored;
    return generateRecord(this.#facts, [recordSet?.key ?? name, id], values);
  }

  #read(tool: SimulatedTool, values: JsonObject, recordSet?: RecordSet, idArgument?: ScalarArgument): ToolResult {
    const getRecords = (ids: ScalarArgument[]): JsonObject[] =>
      uniqueBy(ids, ([, id]) => normalizeIdentifier(id))
        .map((id) => this.#getRecord(recordSet, id, values))
        .filter((record) => record !== undefined);
    const findRelated = (id: Scalar): JsonObject[] =>
      recordSet ? findRelatedRecords(this.#store, recordSet, this.#recordSets, id) : [];
    const scalars = listScalarArguments(values);
    if (idArgument) {
      const [name, id] = idArgument;
      if (Array.isArray(values[name])) return toSearchResult(getRecords(scalars.filter(([other]) => other === name)));
      const record = this.#getRecord(recordSet, idArgument, values);
      const records = record ? [record] : findRelated(id);
      if (records.length === 0) return toNotFound(idArgument);
      return records.length === 1 ? toSuccess(records[0]) : toSearchResult(records);
    }
    if (!recordSet?.items.length) {
      const records = getRecords(listProbeIds(this.#facts));
      return toSearchResult(records.length > 0 ? records : getRecords([["id", generateId(tool, values)]]));
    }
    const records = this.#store.listRecords(recordSet);
    const related = scalars.flatMap(([name, id]) => (Object.hasOwn(records[0] ?? {}, name) ? [] : findRelated(id)));
    return toSearchResult(related.length > 0 ? [...new Set(related)] : searchRecords(records, values));
  }

  #write(tool: SimulatedTool, values: JsonObject, recordSet?: RecordSet, idArgument?: ScalarArgument): ToolResult {
    if (!recordSet) return toSuccess({ success: true, confirmation: generateId(tool, values), ...values });
    const existing = idArgument && this.#getRecord(recordSet, idArgument, values);
    if (idArgument && !existing && !isCreateTool(tool)) return toNotFound(idArgument);
    const created = { ...values, [recordSet.key]: idArgument?.[1] ?? generateId(tool, values) };
    const record = applySets(existing ?? this.#findOnlyMatch(tool, recordSet, values) ?? created, tool, values);
    this.#store.putRecord(recordSet, record);
    // Without `sets`, the record alone would not show that the call succeeded, and the agent might repeat it.
    return toSuccess({ success: true, ...record });
  }

  /** The record that an update selects by other fields than its key, such as an email address. */
  #findOnlyMatch(tool: SimulatedTool, recordSet: RecordSet, values: JsonObject): JsonObject | undefined {
    if (!tool.sets || isCreateTool(tool)) return undefined;
    const selectors = Object.entries(values).filter(
      ([name]) => !Object.hasOwn(tool.sets ?? {}, name) && Object.hasOwn(recordSet.items[0] ?? {}, name),
    );
    const matches = searchRecords(this.#store.listRecords(recordSet), Object.fromEntries(selectors));
    return selectors.length > 0 && matches.length === 1 ? matches[0] : undefined;
  }
}
