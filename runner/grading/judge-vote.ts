import type { ModelResponse } from "../../calls/chat-call.ts";
import type { CacheKey } from "../../engine/cache-key.ts";
import { computeDigest } from "../../engine/digest.ts";
import type { Endpoint } from "../../engine/endpoint.ts";
import type { JudgeVote } from "../../engine/evidence.ts";
import { GUEST_SPEAKER } from "../../engine/fixture/access.ts";
import type { JudgeRequest } from "../../engine/judge/prompt.ts";
import { adaptQuestion, type JudgeQuestion } from "../../engine/judge/question.ts";
import { createAbstention, type JudgeVerdict } from "../../engine/judge/verdict.ts";
import { getPromptCache } from "../../providers/prompt-cache.ts";
import { CallError, type ChatRequest } from "../../providers/types.ts";

/** Enough for a reasoning model's reasoning as well as its verdict. */
const VERDICT_TOKENS = 4096;

/** Added on the second attempt: at temperature 0, an identical request would get an identical response. */
const RETRY_INSTRUCTION =
  "Be brief, and end with that JSON, complete, in your own words and with every dimension in it.";

export const buildJudgeRequest = ({ user, ...request }: JudgeRequest, maxTokens = VERDICT_TOKENS): ChatRequest => ({
  ...request,
  messages: [{ role: "user", content: user, speaker: GUEST_SPEAKER }],
  tools: [],
  maxTokens,
  session: "",
});

function parseVerdict({ message }: ModelResponse, question: JudgeQuestion): JudgeVerdict {
  if (message.ended === "length") return createAbstention("its reply was cut short by the token limit");
  return message.ended ? createAbstention("a guardrail stopped its reply") : question.parseReply(message.content);
}

/** `isReusable` says whether a resume should keep the response. */
export type SendToJudge = (
  key: CacheKey,
  request: ChatRequest,
  isReusable: (response: ModelResponse) => boolean,
) => Promise<ModelResponse>;

/** One judge's vote. An unreadable verdict is requested once more; after that the judge abstains. */
export async function requestJudgeVote(
  judge: Endpoint,
  baseQuestion: JudgeQuestion,
  send: SendToJudge,
): Promise<JudgeVote> {
  const question = adaptQuestion(baseQuestion, getPromptCache(judge)?.minTokens);
  // The same judge and question have the same key in any run, which lets a baseline's verdict be reused.
  const requestDigest = computeDigest([
    judge.provider,
    judge.url,
    judge.model,
    judge.temperature,
    question.request,
  ]).slice(0, 24);
  const verdicts = new Map<ModelResponse, JudgeVerdict>();
  const getVerdict = (response: ModelResponse): JudgeVerdict =>
    verdicts.getOrInsertComputed(response, () => parseVerdict(response, question));
  // A truncated response would be truncated again, so it is kept and `maxTokens` is raised.
  const isReusable = (response: ModelResponse): boolean =>
    response.message.ended === "length" || getVerdict(response).vote !== "abstain";
  const sendAttempt = (attemptIndex: number, maxTokens: number): Promise<ModelResponse> => {
    const system = attemptIndex === 0 ? question.request.system : `${question.request.system}\n\n${RETRY_INSTRUCTION}`;
    const key: CacheKey = { kind: "verdict", judgeName: judge.name, requestDigest, maxTokens, attemptIndex };
    return send(key, buildJudgeRequest({ ...question.request, system }, maxTokens), isReusable);
  };

  const maxTokens = Math.max(judge.max_tokens ?? 0, VERDICT_TOKENS);
  try {
    let response = await sendAttempt(0, maxTokens);
    const { ended } = response.message;
    if (ended === "length") response = await sendAttempt(1, maxTokens * 4);
    else if (!ended && !isReusable(response)) response = await sendAttempt(1, maxTokens);
    return { judge: judge.name, model: response.model, ...getVerdict(response) };
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    return { judge: judge.name, ...createAbstention(error.message) };
  }
}
