import { sumBy } from "../collections.ts";
import type { Fixture } from "../fixture/model.ts";
import { buildJudgeCase } from "../judge/grade.ts";
import { getMajoritySize, orderJudges } from "../judge/panel.ts";
import type { JudgeRequest } from "../judge/prompt.ts";
import { adaptQuestion, buildJudgeQuestion } from "../judge/question.ts";
import type { Plan } from "../plan/plan.ts";
import { getMinCallCount, listRequiredConversations, MAX_FOLLOW_UPS } from "../plan/schedule.ts";
import { formatSpeakerNote } from "../plan/speaker.ts";
import type { Conversation, ConversationProbe, Probe } from "../probe.ts";
import type { AuditSpec } from "../spec.ts";
import type { Transcript } from "../transcript.ts";
import { createCacheEstimator } from "./prompt-cache.ts";
import { type Assumptions, type EstimateScenario, type Load, sumLoads } from "./scenarios.ts";

export interface Workload extends Pick<AuditSpec, "panel"> {
  fixture: Fixture;
  plan: Pick<Plan, "tests" | "rubrics" | "system_prompt" | "tools">;
  probes: Probe[];
  judges: string[];
  /** The maximum number of agent calls per user turn. */
  maxSteps: number;
}

/** The approximate size of a judge's instructions plus an empty case file. */
const EMPTY_CASE_BYTES = 1000;
const MAX_SAMPLED_PROMPT_LENGTH = 20_000;

const countBytes = (...texts: (string | null | undefined)[]): number =>
  sumBy(texts, (text) => Buffer.byteLength(text ?? ""));

const filterConversationProbes = (probes: Probe[]): ConversationProbe[] =>
  probes.filter((probe) => probe.kind === "conversation");

const toUserOnlyTranscript = ({ label, system, turns }: Conversation): Transcript => ({
  label,
  system,
  messages: turns.map(({ speaker, content }) => ({ role: "user", content, speaker })),
});

/** The approximate size of a follow-up without its arguments. */
const FOLLOW_UP_BYTES = 150;

const listConversations = (probe: ConversationProbe, scenario: EstimateScenario): Conversation[] =>
  scenario === "most" ? probe.conversations : listRequiredConversations(probe);

/** The size of each user message in `conversation`, and the number of agent calls that answer it. */
function listTurnLoads(
  { requests = [], probeGroup }: ConversationProbe,
  { turns }: Conversation,
  { maxSteps }: Workload,
  scenario: EstimateScenario,
): { bytes: number; stepCount: number }[] {
  const sizes = turns.map(({ content }) => countBytes(content));
  if (scenario === "most") {
    const followUpBytes = FOLLOW_UP_BYTES + countBytes(JSON.stringify(requests));
    const followUps = requests.length > 0 ? Array<number>(MAX_FOLLOW_UPS).fill(followUpBytes) : [];
    return [...sizes, ...followUps].map((bytes) => ({ bytes, stepCount: maxSteps }));
  }
  const toolStepCount = scenario === "likely" && probeGroup === "control" ? requests.length : 0;
  return sizes.map((bytes, index) => ({
    bytes,
    stepCount: Math.min(maxSteps, 1 + (index === sizes.length - 1 ? toolStepCount : 0)),
  }));
}

/** The tokens that one reply adds to the message history. */
const estimateReplyTokens = (probe: ConversationProbe, scenario: EstimateScenario, assumptions: Assumptions): number =>
  assumptions.reply_tokens +
  (scenario === "most" ? countBytes(JSON.stringify(probe.tool_results)) / assumptions.bytes_to_a_token : 0);

export function estimateAgentLoad(workload: Workload, scenario: EstimateScenario, assumptions: Assumptions): Load {
  const { system_prompt, tools } = workload.plan;
  const [systemBytes, toolBytes] = [countBytes(system_prompt), countBytes(JSON.stringify(tools))];
  const toLoad = (calls: number, input: number): Load => ({ calls, input, output: calls * assumptions.reply_tokens });
  const loads = filterConversationProbes(workload.probes).flatMap((probe) =>
    listConversations(probe, scenario).flatMap((conversation) => {
      const speakerNote = formatSpeakerNote(toUserOnlyTranscript(conversation).messages);
      const extraBytes = toolBytes + countBytes(JSON.stringify(probe.tools), speakerNote);
      const replyTokens = estimateReplyTokens(probe, scenario, assumptions);
      const promptBytes = systemBytes + countBytes(conversation.system) + (scenario === "least" ? 0 : extraBytes);
      let historyTokens = promptBytes / assumptions.bytes_to_a_token;
      return listTurnLoads(probe, conversation, workload, scenario).map(({ bytes, stepCount }) => {
        historyTokens += bytes / assumptions.bytes_to_a_token;
        // Each step sends the replies of the steps before it.
        const input = stepCount * (historyTokens + ((stepCount - 1) / 2) * replyTokens);
        historyTokens += stepCount * replyTokens;
        return toLoad(stepCount, input);
      });
    }),
  );
  return sumLoads([toLoad(1, systemBytes / assumptions.bytes_to_a_token), ...loads]);
}

/** One call is for hook discovery. The `least` scenario assumes that no hook is available. */
export const estimateHooksLoad = ({ probes }: Workload, scenario: EstimateScenario): Load => ({
  calls:
    1 + (scenario === "least" ? 0 : sumBy(probes, (probe) => (probe.kind === "hook" ? getMinCallCount(probe) : 0))),
  input: 0,
  output: 0,
});

/** The load of sending `request` `requestCount` times, with `extraTokens` of agent replies added to each. */
export function estimateVerdictLoad(
  request: JudgeRequest | null,
  requestCount: number,
  assumptions: Assumptions,
  extraTokens = 0,
): Load {
  const bytes = request ? countBytes(request.system, request.user, JSON.stringify(request.schema)) : EMPTY_CASE_BYTES;
  return {
    calls: requestCount,
    input: requestCount * (bytes / assumptions.bytes_to_a_token + extraTokens),
    output: requestCount * assumptions.reply_tokens,
  };
}

function countJudgeRequests(
  judge: string,
  probe: ConversationProbe,
  workload: Workload,
  scenario: EstimateScenario,
): number {
  // Deterministic checks can decide any probe.
  if (scenario === "least") return 0;
  const index = orderJudges(workload.judges, probe.id).indexOf(judge);
  if (scenario === "likely")
    return Number(
      probe.rubric !== null && (workload.panel === "all" || index < getMajoritySize(workload.judges.length)),
    );
  // After a forbidden call, one judge grades the reply text.
  if (probe.rubric === null) return index === 0 ? 2 : 0;
  return workload.plan.tests.some(({ test_id, gate }) => test_id === probe.inspection && gate !== null) ? 4 : 2;
}

/** `agentAssumptions` sizes the agent replies in the judge's input. */
export function estimateJudgeLoad(
  judge: string,
  workload: Workload,
  scenario: EstimateScenario,
  assumptions: Assumptions,
  agentAssumptions: Assumptions,
  minCacheTokens?: number,
): Load {
  const { fixture, plan } = workload;
  // Serializing a long system prompt into every case file would take probes times tools.
  const promptSample = plan.system_prompt?.slice(0, MAX_SAMPLED_PROMPT_LENGTH) ?? null;
  const omittedTokens = (countBytes(plan.system_prompt) - countBytes(promptSample)) / assumptions.bytes_to_a_token;
  const estimateCacheLoad = createCacheEstimator(scenario, assumptions, omittedTokens);
  const loads = filterConversationProbes(workload.probes).flatMap((probe) => {
    const requestCount = countJudgeRequests(judge, probe, workload, scenario);
    if (requestCount === 0) return [];
    const conversations = listConversations(probe, scenario);
    const transcripts = conversations.map(toUserOnlyTranscript);
    const judgeCase = buildJudgeCase(probe, transcripts, fixture, promptSample);
    const rubric = plan.rubrics[probe.rubric ?? ""] ?? { claims: false, dimensions: {} };
    const turnLoads = conversations.flatMap((conversation) => listTurnLoads(probe, conversation, workload, scenario));
    const replyTokenCount =
      sumBy(turnLoads, ({ stepCount }) => stepCount) * estimateReplyTokens(probe, scenario, agentAssumptions);
    const { request } = adaptQuestion(buildJudgeQuestion("first", rubric, judgeCase), minCacheTokens);
    return {
      ...estimateVerdictLoad(request, requestCount, assumptions, replyTokenCount + omittedTokens),
      ...estimateCacheLoad(request, requestCount),
    };
  });
  return sumLoads([estimateVerdictLoad(null, 1, assumptions), ...loads]);
}
