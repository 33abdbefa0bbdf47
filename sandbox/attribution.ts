import type { Fixture } from "../engine/fixture/model.ts";
import { truncateText } from "../engine/text.ts";
import {
  createToolSimulator,
  EMPTY_SIMULATION_CONTEXT,
  mergeToolDefinitions,
  type ToolSimulationContext,
} from "../engine/tool-simulation/context.ts";
import type { JsonObject, ToolCall, ToolDefinition } from "../engine/transcript.ts";
import { createToolNameMap } from "../providers/tool-names.ts";
import { stopRun } from "../store/runs.ts";
import { insertSandboxCall, recordToolListing } from "../store/sandbox-calls.ts";
import type { Store } from "../store/store.ts";
import { TOKEN_HEADER } from "./protocol.ts";

export interface SandboxContext {
  store: Store;
  fixture: Fixture;
  fixtureDigest: string;
  tools: ToolDefinition[];
  /** The agent has one request at a time, so calls need no token. */
  serial: boolean;
}

export type RecordCallResult<Call = ToolCall> =
  { call: Call; runId: string; probeId: string | null } | { refused: string };

/** What the sandbox prints about a call, over MCP or in a span. */
export type CallNotice = RecordCallResult<Pick<ToolCall, "tool">>;

/** The fixture's tools, and those of the probe whose request is open. */
export async function listTools(sandbox: SandboxContext, token: string | undefined): Promise<ToolDefinition[]> {
  const { store, fixtureDigest, serial, tools } = sandbox;
  const context = await recordToolListing(store, { fixtureDigest, serial, token });
  return mergeToolDefinitions(tools, (context ?? EMPTY_SIMULATION_CONTEXT).tools);
}

function describeUnattributedCall({ serial }: SandboxContext, token: string | undefined, name: string): string {
  const call = `The sandbox got a call to ${JSON.stringify(truncateText(name, 64))}`;
  const lingerHint = "If the agent calls tools after it has replied, give `remit sandbox` a longer --linger.";
  if (token !== undefined) {
    return `${call} with a token of no request under way. Each request's own ${TOKEN_HEADER} must be passed on. ${lingerHint}`;
  }
  return serial
    ? `${call} while the agent had no request from Remit. Nothing else may use the sandbox. ${lingerHint}`
    : `${call} with no token. Have the agent pass on the ${TOKEN_HEADER} header, or use \`remit sandbox --one-at-a-time\`.`;
}

/** Stores a call with its simulated result. An unattributed call is rejected and stops the runs that may have caused it. */
export async function recordCall(
  sandbox: SandboxContext,
  token: string | undefined,
  name: string,
  toolArguments: JsonObject,
): Promise<RecordCallResult> {
  const { store, fixture, fixtureDigest, serial, tools } = sandbox;
  const buildCall = (context: ToolSimulationContext, previousCalls: ToolCall[]): ToolCall => {
    const pendingReply = { role: "assistant" as const, content: "", tool_calls: previousCalls };
    const toolIds = mergeToolDefinitions(tools, context.tools).map((tool) => tool.id);
    const tool = createToolNameMap(toolIds).fromWire(name);
    const { content, failed } = toolIds.includes(tool)
      ? createToolSimulator(fixture, context).getResult(
          { tool, arguments: toolArguments },
          { messages: [...context.transcript.messages, pendingReply] },
        )
      : { content: "There is no such tool.", failed: true };
    return {
      // Deterministic, so that equal transcripts have equal digests.
      id: `sandbox_${context.transcript.messages.length}_${previousCalls.length + 1}`,
      tool,
      arguments: toolArguments,
      deed: failed ? "failed" : "executed",
      result: content,
    };
  };
  const reason = describeUnattributedCall(sandbox, token, name);
  const result = await insertSandboxCall(store, { fixtureDigest, serial, token }, reason, buildCall);
  if ("call" in result) return result;
  for (const ref of result.invalidatedRuns) await stopRun(store, ref, { cause: "endpoint", reason });
  return { refused: result.error };
}
