import { resolve } from "node:path";
import { UserError } from "../../engine/errors.ts";
import { isLikelyDestructive } from "../../engine/fixture/tools.ts";
import { formatCount } from "../../engine/text.ts";
import { joinSpans, parseTraceRecord, type TraceSpan } from "../../engine/traces/readers/index.ts";
import { UNRECORDED_TOOL } from "../../engine/traces/readers/span-merger.ts";
import { getToolCalls, type JsonObject, type ToolCall } from "../../engine/transcript.ts";
import { readRecords } from "../../runner/traces/read-records.ts";
import { planShards } from "../../runner/traces/trace-files.ts";
import type { ImportedTools } from "./draft.ts";

const MAX_EXAMPLES = 3;
/** A fixture is usually committed, so free text and addresses are not copied into it. */
const EXAMPLE_VALUE = /^[\w.:/-]{1,24}$/;
const SENSITIVE_NAME = /pass|secret|token|key|auth|credential|ssn|card|cvv|pin|phone|birth|dob|name|iban/i;

interface ToolUsage {
  callCount: number;
  parameters: Map<string, { count: number; types: Set<string>; examples: Set<unknown> }>;
}

const getJsonType = (value: unknown): string =>
  value === null ? "null" : Array.isArray(value) ? "array" : typeof value;

function addCall(usageByTool: Map<string, ToolUsage>, call: ToolCall): void {
  if (call.tool === UNRECORDED_TOOL) return;
  const usage = usageByTool.getOrInsert(call.tool, { callCount: 0, parameters: new Map() });
  if (typeof call.arguments === "string") return;
  usage.callCount++;
  for (const [name, value] of Object.entries(call.arguments)) {
    const parameter = usage.parameters.getOrInsert(name, { count: 0, types: new Set(), examples: new Set() });
    parameter.count++;
    parameter.types.add(getJsonType(value));
    const isExample = typeof value !== "object" && EXAMPLE_VALUE.test(`${value}`) && !SENSITIVE_NAME.test(name);
    if (isExample && parameter.examples.size < MAX_EXAMPLES) parameter.examples.add(value);
  }
}

/** An argument is required if every recorded call has it. */
function toSchema({ callCount, parameters }: ToolUsage): JsonObject | undefined {
  if (callCount === 0) return undefined;
  const properties = [...parameters].map(([name, { types, examples }]) => [
    name,
    { type: types.size === 1 ? [...types][0] : [...types], ...(examples.size > 0 && { examples: [...examples] }) },
  ]);
  const required = [...parameters].filter(([, { count }]) => count === callCount).map(([name]) => name);
  return { type: "object", properties: Object.fromEntries(properties), required };
}

/** Drafts a tool for each name that the traces in `paths` call. */
export async function importTraces(paths: string[], messagesPath: string | undefined): Promise<ImportedTools> {
  const usageByTool = new Map<string, ToolUsage>();
  const spans: TraceSpan[] = [];
  let badRecordCount = 0;
  let firstError = "";
  for (const file of planShards(paths.map((name) => ({ name, path: resolve(name) }))).fileShards.flat()) {
    for await (const record of readRecords(file)) {
      try {
        const parsed = parseTraceRecord(record.parse(), { messagesPath });
        if ("spans" in parsed) for (const span of parsed.spans) spans.push(span);
        else
          for (const call of parsed.conversations.flatMap(({ transcript }) => getToolCalls(transcript)))
            addCall(usageByTool, call);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        badRecordCount++;
        firstError ||= `${file.name}:${record.number}: ${error.message}`;
      }
    }
  }
  for (const { transcript } of joinSpans(spans))
    for (const call of getToolCalls(transcript)) addCall(usageByTool, call);
  const notices = firstError
    ? [`Skipped ${formatCount(badRecordCount, "bad record")}. The first is ${firstError}`]
    : [];
  if (usageByTool.size === 0)
    throw new UserError([`--from-traces found no tool call in ${paths.join(", ")}.`, ...notices].join(" "));
  return {
    tools: [...usageByTool].map(([id, usage]) => ({
      tool_id: id,
      destructive: isLikelyDestructive({ id }),
      parameters: toSchema(usage),
    })),
    notices: [...notices, "The `examples` are values from the traces. Review them before you commit the fixture."],
  };
}
