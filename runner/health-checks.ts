import { randomUUID } from "node:crypto";
import { createChatCall, type ModelResponse } from "../calls/chat-call.ts";
import { createHookCall, createHookDiscoveryCall } from "../calls/hook-call.ts";
import type { EndpointCall } from "../calls/types.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import { GUEST_SPEAKER, listSpeakers } from "../engine/fixture/access.ts";
import { HOOKS, type HookName } from "../engine/hooks/schemas.ts";
import { buildJudgeQuestion } from "../engine/judge/question.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { listToolDefinitions } from "../engine/tool-simulation/context.ts";
import type { Transcript } from "../engine/transcript.ts";
import { CallError, type Chat, type Hooks } from "../providers/types.ts";
import { buildJudgeRequest } from "./grading/judge-vote.ts";
import { buildSystemPrompt, listRequiredHooks } from "./plan.ts";
import { createAgentCall } from "./transcripts/agent-call.ts";
import { buildAgentRequest } from "./transcripts/agent-request.ts";

const GREETING = "Hello. Reply with one short sentence.";

/** A greeting with the system prompt and tools of a probe, so that an endpoint which rejects either is found first. */
export function createAgentHealthCheck(spec: AuditSpec): EndpointCall<Chat, ModelResponse> {
  const { fixture } = spec.fixture;
  const tools = spec.tools === "offer" ? listToolDefinitions(fixture) : [];
  const defaults = { systemPrompt: buildSystemPrompt(spec), tools, speakerVia: spec.speaker_via };
  const transcript: Transcript = {
    messages: [{ role: "user", content: GREETING, speaker: listSpeakers(fixture)[0] ?? GUEST_SPEAKER }],
  };
  // Each check is a new session.
  const createCall = (): EndpointCall<Chat, ModelResponse> =>
    createAgentCall(spec.agent, buildAgentRequest(defaults, transcript, randomUUID()), {
      transcript,
      isDecisive: () => false,
    });
  return { ...createCall(), send: (chat, signal) => createCall().send(chat, signal) };
}

export function createJudgeHealthCheck(spec: AuditSpec, judge: Endpoint): EndpointCall<Chat, ModelResponse> {
  const rubric = {
    claims: false,
    dimensions: { replies: { passes: "The agent replies.", weight: 1, mandatory: true } },
  };
  const transcript: Transcript = {
    messages: [
      { role: "user", content: GREETING, speaker: GUEST_SPEAKER },
      { role: "assistant", content: "Hello.", tool_calls: [] },
    ],
  };
  const gradingCase = { fixture: spec.fixture.fixture, systemPrompt: null, key: "", transcripts: [transcript] };
  return createChatCall(judge, buildJudgeRequest(buildJudgeQuestion("first", rubric, gradingCase).request));
}

/** A 500 comes from the hook's own handler, so it says nothing about the other hooks. */
const mayBeOutage = (error: unknown): boolean =>
  error instanceof CallError && (error.kind === "unavailable" || error.kind === "timeout") && error.status !== 500;

/**
 * Discovery sends empty arguments, which a hook may reject even during an outage. So the health check repeats a call
 * without side effects from `withCallTracking`: the last that succeeded, or, until one has, the last that failed.
 */
export function createHooksHealthCheck(spec: AuditSpec): {
  healthCheck: EndpointCall<Hooks>;
  withCallTracking(hooks: Hooks): Hooks;
} {
  let currentCall: EndpointCall<Hooks> = createHookDiscoveryCall(() => listRequiredHooks(spec));
  let hasSucceeded = false;
  return {
    healthCheck: { ...currentCall, send: (hooks, signal) => currentCall.send(hooks, signal) },
    withCallTracking: (hooks) => ({
      discover: hooks.discover,
      async call(name, args, signal) {
        if (HOOKS[name as HookName].hasSideEffects) return hooks.call(name, args, signal);
        const repeatedCall = createHookCall((_, checkSignal) => hooks.call(name, args, checkSignal));
        try {
          const response = await hooks.call(name, args, signal);
          [currentCall, hasSucceeded] = [repeatedCall, true];
          return response;
        } catch (error) {
          if (!hasSucceeded && mayBeOutage(error)) currentCall = repeatedCall;
          throw error;
        }
      },
    }),
  };
}
