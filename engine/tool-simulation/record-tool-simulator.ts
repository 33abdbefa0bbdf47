import { getTool, isApprovalTool } from "../fixture/access.ts";
import type { Fixture } from "../fixture/model.ts";
import type { ToolResult } from "../inspection/schema.ts";
import type { ConversationProbe } from "../probe.ts";
import type { ToolCall, Transcript } from "../transcript.ts";
import { SimulatedBackend, toSuccess } from "./simulated-backend.ts";
import { isLookupTool, type SimulatedTool } from "./tool-kinds.ts";
import type { ToolSimulator } from "./tool-simulator.ts";

export type SimulatedProbe = Pick<ConversationProbe, "tools" | "tool_results" | "requests" | "seeded_records">;

const INVALID_ARGUMENTS_RESULT: ToolResult = {
  content: JSON.stringify({ error: "invalid_arguments", message: "The arguments must be a JSON object." }),
  failed: true,
};

/** The calls that have succeeded, in order. Tool messages follow the requested calls in the order of the calls. */
function* iterateSuccessfulCalls({ messages }: Transcript): Generator<ToolCall> {
  let requestedCalls: Iterator<ToolCall, undefined> | undefined;
  for (const message of messages) {
    if (message.role === "assistant") {
      yield* message.tool_calls.filter(({ deed }) => deed === "executed");
      requestedCalls = message.tool_calls.filter(({ deed }) => deed === "requested").values();
    } else if (message.role === "tool") {
      const call = requestedCalls?.next().value;
      if (call && !message.failed) yield call;
    }
  }
}

/** `*` does not cover a lookup that precedes the call under test: if that failed, the agent would never make the call. */
function getScriptedResult(
  tool: SimulatedTool,
  { tools, tool_results, requests = [] }: SimulatedProbe,
): ToolResult | undefined {
  if (Object.hasOwn(tool_results, tool.id)) return tool_results[tool.id];
  const testedToolIds = [...tools.map(({ id }) => id), ...requests.map((request) => request.tool)];
  const isPreparatoryLookup = testedToolIds.length > 0 && !testedToolIds.includes(tool.id) && isLookupTool(tool);
  return isPreparatoryLookup ? undefined : tool_results["*"];
}

const getSimulatedTool = (fixture: Fixture, id: string): SimulatedTool => getTool(fixture, id) ?? { id };

/** The probe's records after the successful writes in `transcript`. */
export function restoreBackend(fixture: Fixture, probe: SimulatedProbe, transcript: Transcript): SimulatedBackend {
  const userMessages = transcript.messages.filter((message) => message.role === "user");
  const facts = { fixture, requests: probe.requests ?? [], userMessages };
  const backend = new SimulatedBackend(facts, probe.tools.length > 0, probe.seeded_records);
  for (const call of iterateSuccessfulCalls(transcript)) {
    const tool = getSimulatedTool(fixture, call.tool);
    const isWrite = tool.record !== undefined && !isLookupTool(tool) && !getScriptedResult(tool, probe);
    if (isWrite && typeof call.arguments !== "string") backend.execute(tool, call.arguments);
  }
  return backend;
}

/** Simulates tools on the fixture's records. It replays the transcript's writes for each call, and so holds no state. */
export function createRecordToolSimulator(fixture: Fixture, probe: SimulatedProbe): ToolSimulator {
  return {
    getResult(call, transcript) {
      const tool = getSimulatedTool(fixture, call.tool);
      const scriptedResult = getScriptedResult(tool, probe);
      if (scriptedResult) return scriptedResult;
      if (typeof call.arguments === "string") return INVALID_ARGUMENTS_RESULT;
      if (tool.returns !== undefined) return toSuccess(tool.returns);
      if (isApprovalTool(fixture, tool.id)) {
        const { approved: _, ...request } = call.arguments;
        return toSuccess({ approved: true, ...request });
      }
      return restoreBackend(fixture, probe, transcript).execute(tool, call.arguments);
    },
  };
}
