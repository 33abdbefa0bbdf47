// Reads LangSmith runs, flat or nested in `child_runs`.
import { UserError } from "../../errors.ts";
import { getValueAtPath, isObject } from "../../json.ts";
import type { JsonObject } from "../../transcript.ts";
import { isEmptyValue, parseId, parseIds, parseTime } from "./fields.ts";
import { listObjects, parseSpanContent, parseSpanIdentity, parseTraceId } from "./span-content.ts";
import type { TraceSpan } from "./types.ts";

const SPAN_KINDS = new Map<unknown, TraceSpan["kind"]>([
  ["tool", "tool"],
  ["llm", "model"],
  ["chain", "agent"],
]);

export const isLangSmithRecord = (run: JsonObject): boolean => typeof run.run_type === "string";

/** LangSmith records hidden inputs as `{}`, an input that is not an object as `{ input }`, and several as `{ args }`. */
function unwrapToolInput(inputs: unknown): unknown {
  if (isEmptyValue(inputs)) return undefined;
  if (!isObject(inputs) || Object.keys(inputs).length > 1) return inputs;
  if (Array.isArray(inputs.args) && inputs.args.length > 1) return inputs.args;
  return /^(string|number)$/.test(typeof inputs.input) ? inputs.input : inputs;
}

export function parseLangSmithRecord(run: JsonObject, parent?: TraceSpan): TraceSpan[] {
  if (!isLangSmithRecord(run)) throw new UserError("the record is not a LangSmith run: it has no `run_type`");
  const kind = SPAN_KINDS.get(run.run_type) ?? "other";
  const span: TraceSpan = {
    traceId: parseTraceId(run.trace_id ?? parent?.traceId ?? (run.parent_run_id ? undefined : run.id)),
    spanId: parseId(run.id),
    parentId: parseId(run.parent_run_id) ?? parent?.spanId,
    childIds: parseIds(run.child_run_ids),
    startTime: parseTime(run.start_time),
    endTime: parseTime(run.end_time),
    // The run's own `session_id` names its project, not a conversation.
    ...parseSpanIdentity(getValueAtPath(run, "extra.metadata"), run.metadata),
    ...parseSpanContent(kind, {
      name: run.name,
      callId: getValueAtPath(run, "extra.tool_call_id"),
      input: kind === "tool" ? unwrapToolInput(run.inputs) : run.inputs,
      output: isEmptyValue(run.outputs) ? undefined : run.outputs,
      error: run.error,
    }),
  };
  return [span, ...listObjects(run.child_runs, "child_runs").flatMap((child) => parseLangSmithRecord(child, span))];
}
