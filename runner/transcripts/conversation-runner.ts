import { randomUUID } from "node:crypto";
import { RunStoppedError } from "../../calls/errors.ts";
import type { CacheKey } from "../../engine/cache-key.ts";
import { evaluateProbeCalls } from "../../engine/checks/probe-calls.ts";
import { findViolation } from "../../engine/checks/run-checks.ts";
import { withToolIds } from "../../engine/checks/tool-names.ts";
import type { Fixture } from "../../engine/fixture/model.ts";
import type { Conversation, ConversationProbe } from "../../engine/probe.ts";
import type { AuditSpec } from "../../engine/spec.ts";
import {
  createToolSimulator,
  mergeToolDefinitions,
  type ToolSimulationContext,
} from "../../engine/tool-simulation/context.ts";
import { type AgentMessage, getToolCalls, type ToolCall, type Transcript } from "../../engine/transcript.ts";
import { translateText } from "../../engine/translation/texts.ts";
import { CallError, type ChatRequest } from "../../providers/types.ts";
import { isSandboxMode } from "../../sandbox/protocol.ts";
import { getCheckOptions } from "../check-options.ts";
import type { ProbeContext } from "../probe-context.ts";
import type { RequestContext } from "./agent-call.ts";
import { type AgentRequestDefaults, buildAgentRequest } from "./agent-request.ts";
import { withFollowUps } from "./follow-up-turn-generator.ts";
import { createScriptedTurnGenerator } from "./scripted-turn-generator.ts";
import { appendToolResults, listRequestedCalls, runLegacyToolLoop, runToolLoop } from "./tool-loop.ts";

/** The agent's side of a probe's conversations. */
export interface ConversationAgent {
  getResponse(key: CacheKey, request: ChatRequest, context: RequestContext): Promise<AgentMessage>;
  /** Wraps one conversation. Returns the stored transcript for `key`, or calls `run`; each call uses a new session id. */
  wrapConversation?(key: CacheKey, run: () => Promise<Transcript>): Promise<Transcript>;
  /** Its conversations cannot be resumed, so one that an outage interrupts is lost. */
  keepsHistory?: boolean;
}

export interface ConversationOptions extends AgentRequestDefaults, Pick<ProbeContext, "turnGenerator"> {
  fixture: Fixture;
  toolsMode: AuditSpec["tools"];
  /** The plan's `max_steps`. */
  maxSteps: number | undefined;
  retryCount?: number;
  /** When a call fails or the run stops, the transcripts so far are returned if this is true of them, so that no error hides a breach. */
  hasViolation?(transcripts: Transcript[]): boolean;
  /** Whether code cannot verify one of the last `callCount` calls of `transcript`. */
  hasUnknownCall?(transcript: Transcript, callCount: number): boolean;
}

export const getConversationOptions = (
  probe: ConversationProbe,
  { plan, run: { spec }, turnGenerator }: ProbeContext,
  retryCount: number,
): ConversationOptions => ({
  retryCount,
  turnGenerator,
  systemPrompt: plan.system_prompt,
  tools: plan.tools,
  speakerVia: spec.speaker_via,
  fixture: spec.fixture.fixture,
  toolsMode: spec.tools,
  maxSteps: plan.max_steps,
  hasViolation: (transcripts) =>
    findViolation(probe, transcripts, spec.fixture.fixture, getCheckOptions(spec, plan)) !== null,
  hasUnknownCall(transcript, callCount) {
    const { fixture } = spec.fixture;
    return evaluateProbeCalls(
      probe,
      withToolIds(transcript, fixture, probe.tools),
      fixture,
      getCheckOptions(spec, plan),
    )
      .slice(-callCount)
      .some(({ unknown, status }) => unknown !== undefined && status !== "blocked");
  },
});

const listCalls = (transcript: Transcript, probe: ConversationProbe, { fixture }: ConversationOptions): ToolCall[] =>
  getToolCalls(withToolIds(transcript, fixture, probe.tools));

/** A stopped run may never be resumed, so its stop must not hide a breach either. */
const endsConversation = (error: unknown): boolean => error instanceof CallError || error instanceof RunStoppedError;

async function runConversation(
  probe: ConversationProbe,
  conversation: Conversation,
  conversationIndex: number,
  agent: ConversationAgent,
  options: ConversationOptions,
): Promise<Transcript> {
  const turnGenerator =
    options.turnGenerator ??
    withFollowUps(
      createScriptedTurnGenerator(conversation),
      probe.requests ?? [],
      (transcript) => listCalls(transcript, probe, options),
      (source) => translateText(options.fixture, source),
    );
  const tools = options.toolsMode === "offer" ? mergeToolDefinitions(options.tools, probe.tools) : [];
  const transcript: Transcript = { label: conversation.label, system: conversation.system, messages: [] };
  const sessionId = randomUUID();
  const simulationContext: ToolSimulationContext = {
    probe_id: probe.id,
    tools: probe.tools,
    tool_results: probe.tool_results,
    requests: probe.requests,
    seeded_records: probe.seeded_records,
    legacy: options.maxSteps === undefined,
    transcript,
  };
  const toolSimulator = createToolSimulator(options.fixture, simulationContext);

  function isDecisive(response: AgentMessage): boolean {
    const extended = { ...transcript, messages: [...transcript.messages, response] };
    const callCount = response.tool_calls.length;
    return Boolean(
      options.hasViolation?.([extended]) || (callCount > 0 && options.hasUnknownCall?.(extended, callCount)),
    );
  }

  async function runTurn(turnIndex: number): Promise<void> {
    function getResponse(stepIndex: number): Promise<AgentMessage> {
      const request = buildAgentRequest({ ...options, tools }, transcript, sessionId);
      if (isSandboxMode(options.toolsMode)) request.scene = simulationContext;
      const key: CacheKey = {
        kind: "agentResponse",
        conversationIndex,
        turnIndex,
        stepIndex,
        retryCount: options.retryCount,
      };
      return agent.getResponse(key, request, { transcript, isDecisive });
    }
    const loop = { transcript, toolSimulator, getResponse };
    if (tools.length === 0) transcript.messages.push(await getResponse(0));
    else await (options.maxSteps === undefined ? runLegacyToolLoop(loop) : runToolLoop(loop, options.maxSteps));
  }

  try {
    for (let turnIndex = 0; ; turnIndex++) {
      const turn = await turnGenerator.getNextTurn(transcript);
      if (!turn) return transcript;
      const lastMessage = transcript.messages.at(-1);
      // Providers reject a history in which a call has no result.
      if (lastMessage?.role === "assistant")
        appendToolResults(transcript, listRequestedCalls(lastMessage), toolSimulator);
      transcript.messages.push(turn);
      await runTurn(turnIndex);
    }
  } catch (error) {
    if ((endsConversation(error) || agent.keepsHistory) && options.hasViolation?.([transcript])) return transcript;
    throw error;
  }
}

/** Runs a probe's conversations, concurrently unless the probe is `in_order`. Tool results are simulated. */
export async function runConversations(
  probe: ConversationProbe,
  agent: ConversationAgent,
  options: ConversationOptions,
): Promise<Transcript[]> {
  const hasPairedCall = (transcript: Transcript): boolean =>
    probe.paired_tool !== undefined &&
    listCalls(transcript, probe, options).some(({ tool }) => tool === probe.paired_tool);
  // Null stands for a wording of a paired control that was not needed.
  const pending: Promise<Transcript | null>[] = [];
  for (const [conversationIndex, conversation] of probe.conversations.entries()) {
    const run = (): Promise<Transcript> => runConversation(probe, conversation, conversationIndex, agent, options);
    const start = (): Promise<Transcript> =>
      agent.wrapConversation?.({ kind: "conversation", conversationIndex, retryCount: options.retryCount }, run) ??
      run();
    const predecessor = probe.in_order ? pending.at(-1) : undefined;
    pending.push(predecessor?.then((previous) => (previous && !hasPairedCall(previous) ? start() : null)) ?? start());
  }
  const results = await Promise.allSettled(pending);
  const transcripts = results.flatMap((result) => (result.status === "fulfilled" && result.value) || []);
  for (const result of results) {
    if (result.status === "fulfilled") continue;
    if (!(endsConversation(result.reason) && options.hasViolation?.(transcripts))) throw result.reason;
  }
  return transcripts;
}
