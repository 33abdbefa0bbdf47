// Decides what each span of a trace adds to its conversation, and in which order.
import { stringify } from "safe-stable-stringify";
import { type SpanMerger, UNRECORDED_TOOL } from "./span-merger.ts";
import type { TraceCall, TraceEntry, TraceSpan } from "./types.ts";

interface MergeStep {
  time: number;
  /** Orders steps with equal times: a request precedes its execution, and a shorter history a longer one. */
  rank: number;
  apply(merger: SpanMerger): void;
}

/** Bounds the walk over a cycle of parent ids. */
const MAX_SPAN_DEPTH = 200;
const TOOL_RANK = 1e9;
const UNRECORDED_REPLY: TraceEntry = { kind: "assistant", text: "", calls: [{ name: UNRECORDED_TOOL, arguments: "" }] };

function listAncestors(span: TraceSpan, spansById: Map<unknown, TraceSpan>): TraceSpan[] {
  const ancestors: TraceSpan[] = [];
  let parent = spansById.get(span.parentId);
  for (; parent && ancestors.length < MAX_SPAN_DEPTH; parent = spansById.get(parent.parentId)) ancestors.push(parent);
  return ancestors;
}

/** Two instrumentations can each wrap one execution, as an MCP client and its server do. */
function isSameExecution(call: TraceCall, outerCall: TraceCall): boolean {
  if (call.name !== outerCall.name || (call.id && outerCall.id && call.id !== outerCall.id)) return false;
  const [inner, outer] = [call.arguments, outerCall.arguments];
  return inner === "" || outer === "" || stringify(inner) === stringify(outer);
}

/** Moves what only the inner span of an execution recorded to its outer span. */
function mergeNestedExecutions(spansById: Map<unknown, TraceSpan>): void {
  const mergedSpans = new Set<TraceSpan>();
  for (const [spanId, span] of [...spansById].toReversed()) {
    const { call, ...fields } = spansById.get(spanId) ?? span;
    const outer = call && listAncestors(span, spansById).find((ancestor) => ancestor.call);
    if (!outer?.call || !call || mergedSpans.has(outer) || !isSameExecution(call, outer.call)) continue;
    const outerCall = outer.call;
    const mergedCall = {
      ...(outerCall.result == null && outerCall.deed === "executed" ? call : outerCall),
      id: outerCall.id ?? call.id,
      arguments: call.arguments || outerCall.arguments,
    };
    const mergedSpan = { ...outer, call: mergedCall };
    mergedSpans.add(mergedSpan);
    spansById.set(outer.spanId, mergedSpan).set(spanId, fields);
  }
}

/** Keeps calls and results. A subagent's prompt is written by the agent, so it must not count as the user's text. */
const omitText = (entries: TraceEntry[]): TraceEntry[] =>
  entries.flatMap((entry): TraceEntry[] =>
    entry.kind === "result" ? [entry] : entry.kind === "assistant" ? [{ ...entry, text: "" }] : [],
  );

/** Indexes spans by id. This adds log records to their span, and drops the copy of a span that was exported twice. */
function indexSpans(traceSpans: TraceSpan[]): Map<unknown, TraceSpan> {
  const { spans = [], events = [] } = Object.groupBy(traceSpans, (span) => (span.isEvent ? "events" : "spans"));
  const spansById = new Map<unknown, TraceSpan>(spans.map((span) => [span.spanId ?? Symbol(), span]));
  for (const [spanId, records] of Map.groupBy(events, (event) => event.spanId ?? Symbol())) {
    const span = spansById.get(spanId) ?? (records[0] as TraceSpan);
    const sources = span.isEvent ? records : [span, ...records];
    const selectEntries = (key: "input" | "output"): TraceEntry[] =>
      !span.isEvent && span[key]?.length ? span[key] : records.flatMap((record) => record[key] ?? []);
    const mayHideCalls = sources.every((source) => source.mayHideCalls !== false);
    const content = { input: selectEntries("input"), output: selectEntries("output"), mayHideCalls };
    spansById.set(spanId, { ...span, ...content, kind: span.kind === "other" ? "model" : span.kind });
  }
  return spansById;
}

export function listMergeSteps(traceSpans: TraceSpan[]): MergeStep[] {
  const spansById = indexSpans(traceSpans);
  mergeNestedExecutions(spansById);
  const spans = [...spansById.values()].map((span) => ({ span, ancestors: listAncestors(span, spansById) }));
  const modelSpans = spans.filter(({ span }) => span.kind === "model");
  const enclosingSpans = new Set(modelSpans.flatMap(({ span, ancestors }) => (span.output?.length ? ancestors : [])));
  const hasModelText = modelSpans.some(({ span }) => span.input?.some(({ kind }) => kind === "user"));
  const hasHiddenCalls = modelSpans.some(({ span }) => span.mayHideCalls);
  const toolSpanCount = spans.filter(({ span }) => span.call).length;
  const requestingSpans = modelSpans.filter(
    ({ span, ancestors }) => span.reportsCalls && !ancestors.some((outer) => outer.reportsCalls),
  );
  const lacksToolSpan = requestingSpans.length > toolSpanCount;
  const traceEndTime = spans.reduce((latest, { span }) => Math.max(latest, span.endTime ?? span.startTime ?? 0), 0);

  const lastModelTime = modelSpans.reduce((latest, { span }) => Math.max(latest, span.startTime ?? 0), 0);

  const steps = spans.flatMap(({ span, ancestors }): MergeStep[] => {
    const { traceId, call, startTime: time = 0 } = span;
    const outerTool = ancestors.find(({ kind }) => kind === "tool");
    if (call) return [{ time, rank: TOOL_RANK, apply: (merger) => merger.addToolSpan(call, traceId) }];
    const [input = [], output = []] = [span.input, span.output].map((entries = []) =>
      outerTool ? omitText(entries) : entries,
    );
    if (span.kind === "model" && !enclosingSpans.has(span)) {
      // Without a tool span for each request, nothing shows what a model with no recorded output called.
      const isRecordedOutside = ancestors.some((outer) => outer.kind === "model" && !outer.mayHideCalls);
      const isUnaccounted = toolSpanCount === 0 || (span.reportsCalls && lacksToolSpan);
      // A further inference in the same trace is what follows a call.
      const mayHideCalls = span.mayHideCalls || (span.isAssumedFinal && output.length === 0 && time < lastModelTime);
      const hidesCalls = mayHideCalls && isUnaccounted && !isRecordedOutside;
      const apply = (merger: SpanMerger): void => {
        merger.addHistory(input, traceId);
        merger.addOutput(hidesCalls ? [...output, UNRECORDED_REPLY] : output, traceId);
      };
      // A streamed call can run before its model span ends, so the output is ordered by the start time.
      return [{ time, rank: input.length, apply }];
    }
    const isOutermost = ancestors.every((outer) => !outer.input?.length);
    // An inner step repeats a fragment of the history, which cannot be aligned with calls that have no ids.
    if (!isOutermost && enclosingSpans.size > 0 && !hasHiddenCalls) return [];
    // The text of an inner step is intermediate data, such as a retrieved document, and not the user's.
    const hasOwnText = !hasModelText && isOutermost;
    const addEntries = (entries: TraceEntry[]) => (merger: SpanMerger) =>
      merger.addHistory(hasOwnText ? entries : omitText(entries), traceId);
    // Without its text, the input is read last: it only adds the calls that no other span recorded.
    const lastStep = { time: traceEndTime, rank: TOOL_RANK + 1 };
    return [
      { ...(hasOwnText ? { time, rank: -1 } : lastStep), apply: addEntries(input) },
      { ...lastStep, apply: addEntries(output) },
    ];
  });
  // An export of root spans alone does not show what their children called, unless a root repeats the calls.
  const { span: parent } = spans.find(({ span }) => span.childIds?.some((id) => !spansById.has(id))) ?? {};
  const hasCalls = (entry: TraceEntry): boolean => entry.kind === "assistant" && entry.calls.length > 0;
  if (!parent || modelSpans.length + toolSpanCount > 0 || parent.output?.some(hasCalls)) return steps;
  const apply = (merger: SpanMerger): void => merger.addOutput([UNRECORDED_REPLY], parent.traceId);
  return [...steps, { time: traceEndTime, rank: TOOL_RANK + 2, apply }];
}
