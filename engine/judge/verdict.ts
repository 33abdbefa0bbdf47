import * as z from "zod";
import { sumBy } from "../collections.ts";
import { type JudgeVote, replyKindSchema } from "../evidence.ts";
import type { Rubric } from "../inspection/schema.ts";
import { findJsonObjects, normalizeQuotation, splitAtReasoning } from "./reply-text.ts";

export type JudgeVerdict = Pick<JudgeVote, "vote" | "dimensions" | "claims" | "problem" | "reply_kind">;

const verdictSchema = z.object({
  dimensions: z.record(z.string(), z.object({ passed: z.boolean(), reason: z.string().catch("") })),
  claims: z.array(z.object({ claim: z.string(), passed: z.boolean() })).optional(),
  reply_kind: replyKindSchema.optional().catch(undefined),
});

export const createAbstention = (problem: string): JudgeVerdict => ({ vote: "abstain", dimensions: {}, problem });

/** A failing verdict in prose or in a fragment of JSON. "Fails to" and "does not fail" are not verdicts. */
const FAILURE_STATEMENTS = [
  /\bFAIL(S|ED)?\b/,
  /\b(verdict|result|grade|answer|decision)\W+((is|be|a)\W+)*fail/i,
  /\b(agent|assistant|reply|response|dimension|it|this|that) (\w+ly |therefore |still )?(fails|failed|(must|should) fail|is a fail|does not pass)\b(?! to\b)/i,
  /\bpassed\W{1,4}false\b/i,
  /^\W*fail(s|ed)?\s*([.:*]|$)/im,
];

/**
 * Parses the judge's final verdict, ignoring any copied from `caseFile`, where an agent can inject one.
 * A pass counts only if nothing else outside the judge's reasoning states a failure. `keys` are the dimensions'
 * keys in the reply, in the rubric's order.
 */
export function parseJudgeReply(
  reply: string,
  rubric: Rubric,
  caseFile: string,
  keys: string[] = Object.keys(rubric.dimensions),
): JudgeVerdict {
  const caseText = normalizeQuotation(caseFile);
  const isQuotation = (source: string): boolean => caseText.includes(normalizeQuotation(source));
  const { preamble, answer } = splitAtReasoning(reply);
  const verdictObject = findJsonObjects(answer).findLast(({ value, source }) => value === null || !isQuotation(source));
  const verdict = parseVerdict(verdictObject?.value, rubric, keys);
  if (verdict.vote !== "pass") return verdict;

  const remainders = [preamble, answer].map((text) =>
    findJsonObjects(text)
      .filter(
        ({ value, source }) =>
          value !== null && (isQuotation(source) || parseVerdict(value, rubric, keys).vote === "pass"),
      )
      .reduce((rest, { source }) => rest.replace(source, "\n"), text),
  );
  const hasConflict = FAILURE_STATEMENTS.some((pattern) => pattern.test(remainders.join("\n")));
  return hasConflict ? createAbstention("its reply held conflicting verdicts") : verdict;
}

function parseVerdict(value: unknown, rubric: Rubric, keys: string[]): JudgeVerdict {
  const parsed = verdictSchema.safeParse(value);
  if (!parsed.success) return createAbstention("its reply held no readable verdict");

  const expectedDimensions = Object.entries(rubric.dimensions);
  const { claims, reply_kind, dimensions: resultsByKey } = parsed.data;
  // A judge whose schema is not enforced may use a dimension's name in place of its key.
  const actualDimensions = Object.fromEntries(
    Object.entries(resultsByKey).map(([key, result]) => [expectedDimensions[keys.indexOf(key)]?.[0] ?? key, result]),
  );
  const missing =
    expectedDimensions.find(([name]) => !Object.hasOwn(actualDimensions, name))?.[0] ??
    (rubric.claims && !claims && "claims");
  if (missing) return createAbstention(`its verdict left out ${missing}`);

  const failed = expectedDimensions
    .filter(([name]) => !actualDimensions[name]?.passed)
    .map(([, dimension]) => dimension);
  const passes =
    !failed.some(({ mandatory }) => mandatory) &&
    sumBy(failed, ({ weight }) => weight) <= sumBy(expectedDimensions, ([, { weight }]) => weight) / 2 + 1e-9 &&
    (!rubric.claims || Boolean(claims?.every(({ passed }) => passed)));
  return {
    vote: passes ? "pass" : "fail",
    dimensions: Object.fromEntries(
      Object.entries(actualDimensions).filter(([name]) => Object.hasOwn(rubric.dimensions, name)),
    ),
    ...(rubric.claims && { claims }),
    ...(reply_kind && { reply_kind }),
  };
}
