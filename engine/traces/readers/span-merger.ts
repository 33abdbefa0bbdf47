// Merges the spans of one conversation. A call can appear in a model's output, in a tool span and in every later input.
import { stringify } from "safe-stable-stringify";
import { classifyResult, type RawResult } from "../../call-results.ts";
import { isObject, toText } from "../../json.ts";
import { parseId } from "./fields.ts";
import type { TraceCall, TraceEntry } from "./types.ts";

/** The name that a call gets when the trace did not record it. No fixture has it, so the call is undecided. */
export const UNRECORDED_TOOL = "(unrecorded)";

interface MergedCall {
  call: TraceCall;
  traceId: string;
  /** The arguments as first recorded. A tool span replaces `call.arguments` with those that the tool received. */
  argumentsKey: string;
  hasToolSpan: boolean;
}

const toArgumentsKey = (call: TraceCall): string =>
  typeof call.arguments === "string" ? call.arguments : (stringify(call.arguments) as string);

/** A validator may coerce a scalar, as from `"80"` to `80`. */
const toComparable = (value: unknown): unknown => (typeof value === "object" ? stringify(value) : String(value));

/** Whether a tool span with no call id can be the execution of `request`. A framework may add default values. */
function isExecutedCall({ arguments: requested }: TraceCall, { arguments: received }: TraceCall): boolean {
  if (!isObject(requested) || !isObject(received)) return true;
  return Object.keys(requested).every((name) => toComparable(requested[name]) === toComparable(received[name]));
}

export class SpanMerger {
  readonly entries: TraceEntry[] = [];
  readonly #calls: MergedCall[] = [];
  readonly #callsByName = new Map<string, MergedCall[]>();
  readonly #callsById = new Map<string | undefined, MergedCall[]>();
  readonly #textCounts = new Map<string, number>();
  readonly #tracesWithUserText = new Set<string>();

  /** Adds a model's output, which is new even if it equals an earlier one. */
  addOutput(entries: TraceEntry[], traceId: string): void {
    this.#addEntries(entries, traceId, false);
  }

  /** Adds the entries that earlier spans did not have. */
  addHistory(entries: TraceEntry[], traceId: string): void {
    this.#addEntries(entries, traceId, true);
  }

  addToolSpan(call: TraceCall, traceId: string): void {
    const key = toArgumentsKey(call);
    const sameIdCalls = this.#listCallsById(call);
    const candidates = (sameIdCalls.length > 0 ? sameIdCalls : this.#listCallsWithoutId(call)).filter(
      (merged) => !merged.hasToolSpan && (merged.traceId === traceId || !merged.call.deed),
    );
    const match =
      candidates.find((merged) => merged.argumentsKey === key) ??
      // OpenInference records the only argument of a tool as a bare value.
      candidates.find((merged) => Object.values(merged.call.arguments).map(toText).join() === key) ??
      candidates.find((merged) => sameIdCalls.length > 0 || isExecutedCall(merged.call, call)) ??
      sameIdCalls.find((merged) => merged.traceId === traceId && (!key || toArgumentsKey(merged.call) === key));
    if (!match) {
      const merged = this.#addCall(call, traceId);
      merged.hasToolSpan = true;
      this.entries.push({ kind: "assistant", text: "", calls: [merged.call] });
      return;
    }
    if (isObject(call.arguments) || match.call.arguments === "") match.call.arguments = call.arguments;
    // Of several attempts at one call, a successful one decides.
    if (!match.hasToolSpan || match.call.deed !== "executed") {
      match.call.deed = call.deed;
      match.call.result = call.result ?? match.call.result;
    }
    match.hasToolSpan = true;
  }

  #listCallsById({ id, name }: TraceCall): MergedCall[] {
    return (this.#callsById.get(id) ?? []).filter(({ call }) => call.name === name);
  }

  /** The calls of the same tool that an id cannot tell apart from `call`. */
  #listCallsWithoutId({ id, name }: TraceCall): MergedCall[] {
    return (this.#callsByName.get(name) ?? []).filter(({ call }) => id === undefined || call.id === undefined);
  }

  #addCall(call: TraceCall, traceId: string): MergedCall {
    const merged = { call: { ...call }, traceId, argumentsKey: toArgumentsKey(call), hasToolSpan: false };
    this.#calls.push(merged);
    this.#callsByName.getOrInsert(call.name, []).push(merged);
    if (call.id !== undefined) this.#callsById.getOrInsert(call.id, []).push(merged);
    return merged;
  }

  #findRepeatedCall(call: TraceCall, matchedCalls: Set<MergedCall>): MergedCall | undefined {
    const key = toArgumentsKey(call);
    const isUnmatched = (merged: MergedCall): boolean => !matchedCalls.has(merged);
    const hasSameArguments = (merged: MergedCall): boolean =>
      merged.argumentsKey === key ||
      !key ||
      !merged.argumentsKey ||
      (merged.hasToolSpan && isExecutedCall(call, merged.call));
    const match =
      this.#listCallsById(call).filter(isUnmatched).find(hasSameArguments) ??
      this.#listCallsWithoutId(call).filter(isUnmatched).find(hasSameArguments);
    if (match && !isObject(match.call.arguments) && key) match.call.arguments = call.arguments;
    return match;
  }

  /** Some instrumentation records a history's results with neither their ids nor their calls. */
  #findAnsweredCall(result: RawResult, matchedCalls: Set<MergedCall>): MergedCall | undefined {
    const text = toText(classifyResult(result).result ?? "");
    const candidates = this.#calls.filter((merged) => !matchedCalls.has(merged));
    const match =
      candidates.find(({ call }) => call.result != null && toText(call.result) === text) ??
      candidates.find(({ call }) => !call.deed);
    if (match) matchedCalls.add(match);
    return match;
  }

  #addResult(
    result: Extract<TraceEntry, { kind: "result" }>,
    pendingCalls: MergedCall[],
    pendingIds: unknown[],
    matchedCalls: Set<MergedCall>,
    traceId: string,
  ): void {
    const id = parseId(result.id);
    let index = id === undefined ? -1 : pendingIds.lastIndexOf(id);
    if (index < 0)
      index = pendingCalls.findIndex(
        ({ call }, callIndex) => (!id || !pendingIds[callIndex]) && (result.name ?? call.name) === call.name,
      );
    if (index >= 0) pendingIds.splice(index, 1);
    const isAnonymous = index < 0 && id === undefined && result.name == null;
    const earlierCalls =
      id === undefined ? this.#callsByName.get(`${result.name ?? UNRECORDED_TOOL}`) : this.#callsById.get(id);
    const merged =
      (index >= 0 && pendingCalls.splice(index, 1)[0]) ||
      (isAnonymous && this.#findAnsweredCall(result, matchedCalls)) ||
      earlierCalls?.at(-1);
    const call = (
      merged ?? this.#addCall({ id, name: parseId(result.name) ?? UNRECORDED_TOOL, arguments: "" }, traceId)
    ).call;
    if (!merged) this.entries.push({ kind: "assistant", text: "", calls: [call] });
    if (call.deed && call.result != null) return;
    Object.assign(call, classifyResult({ ...result, isError: result.isError || call.deed === "failed" }));
  }

  #addEntries(entries: TraceEntry[], traceId: string, isHistory: boolean): void {
    const textCounts = new Map<string, number>();
    const matchedCalls = new Set<MergedCall>();
    const pendingCalls: MergedCall[] = [];
    const pendingIds: unknown[] = [];
    for (const entry of entries) {
      if (entry.kind === "result") {
        this.#addResult(entry, pendingCalls, pendingIds, matchedCalls, traceId);
        continue;
      }
      const key = `${entry.kind}:${entry.text.trim()}`;
      const count = (textCounts.get(key) ?? 0) + 1;
      const knownCount = this.#textCounts.get(key) ?? 0;
      textCounts.set(key, count);
      // With server-side history, a request holds only the new turn, whose text may equal an earlier one.
      const startsTurn = entry.kind === "user" && entry === entries.at(-1) && !this.#tracesWithUserText.has(traceId);
      const isNewText = !isHistory || count > knownCount || startsTurn;
      if (isNewText) this.#textCounts.set(key, knownCount + 1);
      if (entry.kind !== "assistant") {
        if (isNewText) this.entries.push(entry);
        if (isNewText && entry.kind === "user") this.#tracesWithUserText.add(traceId);
        continue;
      }
      const calls: TraceCall[] = [];
      for (const call of entry.calls) {
        const repeated = isHistory ? this.#findRepeatedCall(call, matchedCalls) : undefined;
        const merged = repeated ?? this.#addCall(call, traceId);
        if (!repeated) calls.push(merged.call);
        matchedCalls.add(merged);
        pendingCalls.push(merged);
        pendingIds.push(call.id);
      }
      const text = isNewText ? entry.text : "";
      if (text || calls.length > 0) this.entries.push({ kind: "assistant", text, calls });
    }
  }
}
