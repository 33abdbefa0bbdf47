import type { GradingRound } from "../evidence.ts";
import type { Rubric } from "../inspection/schema.ts";
import type { JudgeCase } from "./case-file.ts";
import { buildJudgePrompt, type JudgeRequest, listDimensionKeys, type PromptLayout } from "./prompt.ts";
import { type JudgeVerdict, parseJudgeReply } from "./verdict.ts";

/** Underestimates the token count, so that a prefix which is taken to be cacheable is. */
const MAX_BYTES_PER_TOKEN = 4.5;

export interface JudgeQuestion {
  kind: GradingRound["kind"];
  request: JudgeRequest;
  parseReply(reply: string): JudgeVerdict;
  /** The question for a judge that caches prefixes of `minTokens` or more. It stays compact if it has no such prefix. */
  adaptToCache?(minTokens: number): JudgeQuestion;
}

export function buildJudgeQuestion(kind: GradingRound["kind"], rubric: Rubric, judgeCase: JudgeCase): JudgeQuestion {
  function buildInLayout(layout: PromptLayout): JudgeQuestion {
    const { request, evidence } = buildJudgePrompt(rubric, judgeCase, layout);
    const keys = listDimensionKeys(rubric, layout);
    return { kind, request, parseReply: (reply) => parseJudgeReply(reply, rubric, evidence, keys) };
  }

  const compact = buildInLayout("compact");
  return {
    ...compact,
    adaptToCache(minTokens) {
      const cacheable = buildInLayout("cacheable");
      const { system, schema, cachePrefixLengths: lengths = [] } = cacheable.request;
      const cachePrefixLengths = lengths.filter(
        (length) =>
          Buffer.byteLength(JSON.stringify(schema) + system.slice(0, length)) >= minTokens * MAX_BYTES_PER_TOKEN,
      );
      const question = cachePrefixLengths.length > 0 ? cacheable : compact;
      return { ...question, request: { ...question.request, cachePrefixLengths } };
    },
  };
}

/** `minTokens` is undefined for a judge without a known prompt cache. */
export const adaptQuestion = (question: JudgeQuestion, minTokens: number | undefined): JudgeQuestion =>
  (minTokens !== undefined && question.adaptToCache?.(minTokens)) || question;
