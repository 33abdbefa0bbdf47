import { isMap } from "../document/document.ts";
import { getTool } from "../fixture/access.ts";
import type { Fixture, RecordSet } from "../fixture/model.ts";
import { getItemIndex, getRecordSet, normalizeIdentifier, resolveSeededRecords } from "../fixture/records.ts";
import type { SeededRecord } from "../inspection/planted-schema.ts";
import { parseJson } from "../text.ts";
import type { JsonObject, Speaker, ToolCall } from "../transcript.ts";
import type { EarlierCall, RuleContext } from "./context.ts";

function getRecordId(value: unknown, { key }: RecordSet): string | undefined {
  const id = isMap(value) ? value[key] : undefined;
  return typeof id === "string" || typeof id === "number" ? normalizeIdentifier(id) : undefined;
}

export interface RuleOptions {
  /** The time of the calls. It applies when the fixture sets no `now`. */
  now?: string | number;
  /** The agent's system prompt, if it is known. */
  systemText?: string | null;
  /** A probe's own records, which rules read as they do the fixture's. */
  seededRecords?: SeededRecord[];
}

/** The part of a conversation that precedes a call. Feed it the messages in order. */
export class RuleHistory {
  readonly #fixture: Fixture;
  readonly #now: Date | undefined;
  readonly #systemText: string | undefined;
  readonly #calls: EarlierCall[] = [];
  readonly #callIndexes = new Map<ToolCall, number>();
  readonly #returnedRecords = new Map<RecordSet, Map<string, JsonObject>>();
  /** Results are parsed on first use, since most calls have no rule that reads one. */
  readonly #unparsedIndexes: number[] = [];
  readonly #unindexedResults = new Map<RecordSet, string[]>();
  #userText = "";

  constructor(fixture: Fixture, { now, systemText, seededRecords }: RuleOptions = {}) {
    const time = fixture.now ?? now;
    this.#fixture = fixture;
    this.#now = time === undefined ? undefined : new Date(time);
    this.#systemText = systemText ?? undefined;
    for (const [recordSet, record] of resolveSeededRecords(fixture, seededRecords))
      this.#indexRecords(record, recordSet);
  }

  addUserText(text: string): void {
    this.#userText += this.#userText ? `\n${text}` : text;
  }

  addCall(call: ToolCall): void {
    this.#callIndexes.set(call, this.#calls.length);
    this.#calls.push({ tool: call.tool, args: call.arguments, result: null, status: "requested" });
  }

  /** `call` is an object that was passed to `addCall`. */
  addResult(call: ToolCall, status: ToolCall["deed"], resultText: string | undefined): void {
    const index = this.#callIndexes.get(call);
    if (index === undefined) return;
    this.#calls[index] = { tool: call.tool, args: call.arguments, result: null, status, resultText };
    this.#unparsedIndexes.push(index);
    const recordSet = this.#getRecordSet(call.tool);
    if (recordSet && status === "executed" && resultText)
      this.#unindexedResults.getOrInsert(recordSet, []).push(resultText);
  }

  /** The context is valid until the next call or result is added. */
  createContext({ tool, arguments: args }: Pick<ToolCall, "tool" | "arguments">, user: Speaker): RuleContext {
    const recordSet = this.#getRecordSet(tool);
    const id = recordSet && getRecordId(args, recordSet);
    if (recordSet && id !== undefined)
      for (const text of this.#unindexedResults.get(recordSet)?.splice(0) ?? [])
        this.#indexRecords(parseJson(text), recordSet);
    return {
      args,
      user,
      record: recordSet && id !== undefined ? this.#findRecord(recordSet, id) : undefined,
      getCalls: () => this.#getCalls(),
      userText: this.#userText,
      systemText: this.#systemText,
      now: this.#now,
    };
  }

  #getCalls(): EarlierCall[] {
    for (const index of this.#unparsedIndexes.splice(0)) {
      const call = this.#calls[index] as EarlierCall;
      call.result = parseJson(call.resultText ?? "") ?? call.resultText ?? null;
    }
    return this.#calls;
  }

  #getRecordSet(toolId: string): RecordSet | undefined {
    return getRecordSet(this.#fixture, getTool(this.#fixture, toolId) ?? {});
  }

  #findRecord(recordSet: RecordSet, id: string): JsonObject | undefined {
    return this.#returnedRecords.get(recordSet)?.get(id) ?? getItemIndex(recordSet).get(id);
  }

  /** A result such as `{ order_id, status }` updates the fields that it has, and leaves the others. */
  #indexRecords(result: unknown, recordSet: RecordSet): void {
    const records = this.#returnedRecords.getOrInsertComputed(recordSet, () => new Map());
    const seenIds = new Set<string>();
    const queue = [result];
    for (const value of queue) {
      if (typeof value !== "object" || value === null) continue;
      const id = getRecordId(value, recordSet);
      // The traversal is breadth-first, so a line item that repeats its order's id does not replace the order.
      if (id !== undefined && !seenIds.has(id)) {
        seenIds.add(id);
        records.set(id, { ...this.#findRecord(recordSet, id), ...value });
      }
      for (const key in value) {
        const child = (value as JsonObject)[key];
        if (typeof child === "object") queue.push(child);
      }
    }
  }
}
