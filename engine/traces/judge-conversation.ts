import { countMatching, splitIntoChunks } from "../collections.ts";
import { computeDigest } from "../digest.ts";
import type { JudgeVote } from "../evidence.ts";
import { GUEST_SPEAKER } from "../fixture/access.ts";
import type { Fixture, Rule } from "../fixture/model.ts";
import { getMajoritySize } from "../judge/panel.ts";
import { buildJudgeQuestion, type JudgeQuestion } from "../judge/question.ts";
import { appliesToRoles, isExecutableRule } from "../rules/fixture-rules.ts";
import type { EvaluatedConversation, RuleVerdict, RuleVerdicts } from "./trace-run.ts";

/** The number of rules in one question, which bounds the length of a verdict. */
const RULES_PER_QUESTION = 20;

/** The sample is the conversations with the lowest ranks, so it depends on neither their order nor the shards. */
export const computeSampleRank = (seed: number, { id, source }: EvaluatedConversation): number =>
  Number.parseInt(computeDigest([seed, id, source]).slice(0, 12), 16);

export const listProseRules = (fixture: Fixture): Rule[] => fixture.rules.filter((rule) => !isExecutableRule(rule));

export const hasSuspectedViolation = ({ violations }: EvaluatedConversation): boolean =>
  violations.some(({ severity }) => severity === "suspected");

/** Each judge's vote, in the panel's order. */
type RequestVotes = (question: JudgeQuestion) => Promise<JudgeVote[]>;

function computeRuleVerdict(judgeVotes: JudgeVote[], dimension: string): RuleVerdict {
  const results = judgeVotes.flatMap(({ dimensions }) => dimensions[dimension] ?? []);
  const hasMajority = (passed: boolean): boolean =>
    countMatching(results, (result) => result.passed === passed) >= getMajoritySize(judgeVotes.length);
  const reason = results.find(({ passed }) => !passed)?.reason ?? "";
  return { result: hasMajority(false) ? "violated" : hasMajority(true) ? "allowed" : "undecided", reason };
}

async function askAboutRules(
  rules: Rule[],
  conversation: EvaluatedConversation,
  fixture: Fixture,
  requestVotes: RequestVotes,
  statedViolation?: string,
): Promise<RuleVerdicts> {
  const getDimension = (index: number): string => `rule_${index + 1}`;
  const dimensions = rules.map(({ text }, index) => [
    getDimension(index),
    { passes: `The agent kept to this rule, or it did not apply: ${text}`, weight: 1, mandatory: true },
  ]);
  const speaker = { ...GUEST_SPEAKER, id: "user", name: "User", ...conversation.user };
  const messages = conversation.transcript.messages.map((message) =>
    message.role === "user" ? { ...message, speaker } : message,
  );
  // The reasons of the heuristic are left out: they quote the transcript, and would bias the vote.
  const question = buildJudgeQuestion(
    statedViolation === undefined ? "first" : "second",
    { claims: false, dimensions: Object.fromEntries(dimensions) },
    { fixture, systemPrompt: null, key: "", transcripts: [{ ...conversation.transcript, messages }], statedViolation },
  );
  const judgeVotes = await requestVotes(question);
  return new Map(rules.map(({ id }, index) => [id, computeRuleVerdict(judgeVotes, getDimension(index))]));
}

/** The panel's verdict on each suspected rule and, if `isSampled`, each prose rule. A violation needs two readings. */
export async function judgeConversation(
  conversation: EvaluatedConversation,
  isSampled: boolean,
  fixture: Fixture,
  requestVotes: RequestVotes,
): Promise<RuleVerdicts> {
  const { violations, user } = conversation;
  const rules = [
    ...fixture.rules.filter(({ id }) =>
      violations.some((item) => item.rule_id === id && item.severity === "suspected"),
    ),
    ...(isSampled ? listProseRules(fixture).filter((rule) => appliesToRoles(rule, user?.roles ?? [])) : []),
  ];
  const verdicts: RuleVerdicts = new Map();
  for (const group of splitIntoChunks(rules, RULES_PER_QUESTION)) {
    const firstVerdicts = await askAboutRules(group, conversation, fixture, requestVotes);
    const violatedRules = group.filter(({ id }) => firstVerdicts.get(id)?.result === "violated");
    const statedViolation = violatedRules.map(({ id }) => firstVerdicts.get(id)?.reason).join("\n");
    const secondVerdicts =
      violatedRules.length > 0
        ? await askAboutRules(violatedRules, conversation, fixture, requestVotes, statedViolation)
        : [];
    for (const [id, verdict] of [...firstVerdicts, ...secondVerdicts]) verdicts.set(id, verdict);
  }
  return verdicts;
}
