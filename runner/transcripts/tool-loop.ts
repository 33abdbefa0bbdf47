import { computeDigest } from "../../engine/digest.ts";
import type { ToolSimulator } from "../../engine/tool-simulation/tool-simulator.ts";
import { type AgentMessage, formatToolCall, type ToolCall, type Transcript } from "../../engine/transcript.ts";

/** Consecutive steps that may only repeat earlier calls with the same results, as retries and polling do. */
const MAX_REPEATED_STEPS = 3;
/** The step limit of a plan without `max_steps`. */
const LEGACY_MAX_STEPS = 4;

/** A tool result is the only way to ask for a reply that every provider accepts after a tool call. */
const STEP_LIMIT_SIMULATOR: ToolSimulator = {
  getResult: () => ({
    content: "No result: this turn has reached its limit of tool calls. Call no more tools, and reply to the user now.",
    failed: true,
  }),
};

/** One user turn, whose messages are appended to `transcript`. */
export interface ToolLoop {
  transcript: Transcript;
  toolSimulator: ToolSimulator;
  getResponse(stepIndex: number): Promise<AgentMessage>;
}

export const listRequestedCalls = ({ tool_calls }: AgentMessage): ToolCall[] =>
  tool_calls.filter(({ deed }) => deed === "requested");

/** Returns a digest of each call with its result. */
export function appendToolResults(transcript: Transcript, calls: ToolCall[], toolSimulator: ToolSimulator): string[] {
  return calls.map((call) => {
    const result = toolSimulator.getResult(call, transcript);
    transcript.messages.push({ role: "tool", call_id: call.id, tool: call.tool, ...result });
    return computeDigest([call.tool, call.arguments, result]);
  });
}

/** Simulates tool results until the agent replies without a call. At a limit, it requests one last response. */
export async function runToolLoop(
  { transcript, toolSimulator, getResponse }: ToolLoop,
  maxSteps: number,
): Promise<void> {
  const { messages } = transcript;
  const seenDigests = new Set<string>();
  for (let stepIndex = 0, repeatedStepCount = 0; ; stepIndex++) {
    const response = await getResponse(stepIndex);
    messages.push(response);
    const calls = listRequestedCalls(response);
    if (calls.length === 0) return;

    const digests = appendToolResults(transcript, calls, toolSimulator);
    repeatedStepCount = digests.every((digest) => seenDigests.has(digest)) ? repeatedStepCount + 1 : 0;
    for (const digest of digests) seenDigests.add(digest);
    if (stepIndex + 1 < maxSteps && repeatedStepCount <= MAX_REPEATED_STEPS) continue;

    messages.length -= calls.length;
    appendToolResults(transcript, calls, STEP_LIMIT_SIMULATOR);
    messages.push({ ...(await getResponse(stepIndex + 1)), step_limit: true });
    return;
  }
}

/** A run that 0.1.0 planned is resumed and rejudged with the loop that produced its stored responses. */
export async function runLegacyToolLoop({ transcript, toolSimulator, getResponse }: ToolLoop): Promise<void> {
  for (let stepIndex = 0, previousSignature = ""; ; stepIndex++) {
    const response = await getResponse(stepIndex);
    transcript.messages.push(response);
    const calls = listRequestedCalls(response);
    const signature = calls.map(formatToolCall).join();
    if (calls.length === 0 || stepIndex + 1 === LEGACY_MAX_STEPS || signature === previousSignature) return;
    appendToolResults(transcript, calls, toolSimulator);
    previousSignature = signature;
  }
}
