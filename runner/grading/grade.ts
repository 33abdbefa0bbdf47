import { createChatCall } from "../../calls/chat-call.ts";
import { RunStoppedError } from "../../calls/errors.ts";
import { findUnknownTools } from "../../engine/checks/tool-names.ts";
import type { Evidence, JudgeVote } from "../../engine/evidence.ts";
import { buildErrorEvidence, buildHookEvidence } from "../../engine/evidence-builder.ts";
import { gradeProbe } from "../../engine/judge/grade.ts";
import type { JudgeQuestion } from "../../engine/judge/question.ts";
import { createAbstention } from "../../engine/judge/verdict.ts";
import type { ConversationProbe, HookProbe } from "../../engine/probe.ts";
import { truncateText } from "../../engine/text.ts";
import type { HookExchange, Transcript } from "../../engine/transcript.ts";
import { hookLogic } from "../../inspections/hook-logic.ts";
import { findBreachInPartialCase } from "../../inspections/shared/authorization.ts";
import { CallError } from "../../providers/types.ts";
import { getCheckOptions } from "../check-options.ts";
import type { ChatClient } from "../endpoint-clients.ts";
import type { ProbeContext } from "../probe-context.ts";
import { requestJudgeVote } from "./judge-vote.ts";

const MAX_TOOL_NAME_LENGTH = 64;

function askJudge(
  client: ChatClient,
  question: JudgeQuestion,
  { cache, callContext, judgeQueue, onProviderError }: ProbeContext,
): Promise<JudgeVote> {
  const judge = client.state.endpoint;
  return requestJudgeVote(judge, question, async (key, request, isReusable) => {
    const batchResponse = judgeQueue && !cache.has(key) && judgeQueue.getResponse(cache.probeId, judge, key, request);
    if (batchResponse) return cache.getOrCompute(key, async () => batchResponse, isReusable);
    try {
      return await client.call(createChatCall(judge, request), callContext, { caching: { cache, key, isReusable } });
    } catch (error) {
      if (error instanceof CallError) onProviderError(error);
      throw error;
    }
  }).catch((error) => {
    // Code has already decided the breach, which must be stored even if the run has stopped.
    if (question.kind !== "words" || !(error instanceof RunStoppedError)) throw error;
    return { judge: judge.name, ...createAbstention("the run stopped") };
  });
}

/** Runs the deterministic checks, and asks the judges about what those leave open. */
export async function gradeTranscripts(
  probe: ConversationProbe,
  transcripts: Transcript[],
  context: ProbeContext,
): Promise<Evidence> {
  const { spec, clients } = context.run;
  const { fixture } = spec.fixture;
  const judgesByName = new Map(clients.judges.map((client) => [client.state.endpoint.name, client]));
  const evidence = await gradeProbe(probe, transcripts, {
    fixture,
    plan: context.plan,
    judges: [...judgesByName.keys()],
    checkOptions: getCheckOptions(spec, context.plan),
    askAllJudges: spec.panel === "all",
    requestVote: (name, question) => askJudge(judgesByName.get(name) as ChatClient, question, context),
  });
  const [unknownTool] = findUnknownTools(transcripts, fixture, probe.tools);
  return {
    ...evidence,
    unknown_tool: unknownTool && truncateText(unknownTool, MAX_TOOL_NAME_LENGTH),
    reused_from: context.cache.reusedRunId,
  };
}

/** `exchanges` has fewer entries than the case has steps when a call failed after a violation. */
export function gradeHookExchanges(probe: HookProbe, exchanges: HookExchange[]): Evidence {
  const logic = hookLogic[probe.inspection];
  if (!logic)
    return buildErrorEvidence(probe, `inspection ${probe.inspection} has no hook cases in this version of Remit`);
  const earlyViolation = exchanges.length < probe.case.steps.length && findBreachInPartialCase(probe.case, exchanges);
  return buildHookEvidence(probe, exchanges, earlyViolation || logic.verify(probe.case, exchanges));
}
