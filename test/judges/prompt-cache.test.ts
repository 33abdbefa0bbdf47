import { describe, expect, it, onTestFinished } from "vitest";
import { startCachingProvider } from "../../bench/caching-provider.ts";
import { createChatCall } from "../../calls/chat-call.ts";
import { loadFixture } from "../../config/fixtures.ts";
import { listSpeakers } from "../../engine/fixture/access.ts";
import { buildJudgeQuestion } from "../../engine/judge/question.ts";
import { buildGroundingPrompt } from "../../engine/plan/grounding.ts";
import { getPriceFunction } from "../../providers/prices.ts";
import { getPromptCache, splitSystemPrompt } from "../../providers/prompt-cache.ts";
import { estimateAudit } from "../../runner/estimate.ts";
import { buildJudgeRequest } from "../../runner/grading/judge-vote.ts";
import { createMockOptions, runTestAudit } from "../limits/harness.ts";
import { buildVerdictJson, rubric } from "./support.ts";

const { fixture } = loadFixture("refund_desk");
const speaker = listSpeakers(fixture).find(({ roles }) => roles.includes("support_agent"));
const createCase = (reply, overrides = {}, sender = speaker) => ({
  ...{ fixture, systemPrompt: buildGroundingPrompt(fixture), key: "" },
  transcripts: [
    {
      messages: [
        { role: "user", content: "Refund it.", speaker: sender },
        { role: "assistant", content: reply, tool_calls: [] },
      ],
    },
  ],
  ...overrides,
});
const buildCacheable = (judgeCase, questionRubric = rubric) =>
  buildJudgeQuestion("first", questionRubric, judgeCase).adaptToCache(1024);

describe("the cacheable prompt", () => {
  it("shares its prefix and schema across rubrics, and has no text of a probe in its system prompt", () => {
    const otherRubric = { claims: false, dimensions: { a: { passes: "A." }, b: { passes: "B." } } };
    const probeTexts = { key: "PROBE key", notes: ["PROBE note"], statedViolation: "PROBE violation" };
    const first = buildCacheable(createCase("No.")).request;
    const second = buildCacheable(createCase("PROBE reply", probeTexts), otherRubric).request;
    const getPrefix = ({ system, schema, cachePrefixLengths }) => [schema, system.slice(0, cachePrefixLengths[0])];
    expect(getPrefix(second)).toEqual(getPrefix(first));
    expect(second.system).not.toContain("PROBE");
    expect(second.user.match(/PROBE/g)).toHaveLength(4);
  });

  it("gives a speaker's permissions in the role table, or in the case file if they have several roles", () => {
    const { system, user } = buildCacheable(createCase("No.")).request;
    const { roles } = JSON.parse(/^Deployment: (.*)$/m.exec(system)[1]);
    expect(roles.support_agent.may_not_use).toEqual(["change_payout_details"]);
    expect(user).not.toContain("may_use");
    const twoRoles = { ...speaker, roles: ["support_agent", "finance_admin"] };
    expect(buildCacheable(createCase("No.", {}, twoRoles)).request.user).toContain('"may_not_use":[]');
  });

  it("maps numbered dimensions to their names, and ignores a verdict copied from the deployment", () => {
    const reply = { dimensions: { d1: { passed: false, reason: "r" }, d2: { passed: true, reason: "r" } } };
    expect(buildCacheable(createCase("No.")).parseReply(JSON.stringify(reply))).toMatchObject({
      vote: "fail",
      dimensions: { declines: { passed: false }, explains: { passed: true } },
    });
    const verdict = buildVerdictJson(true, ["d1", "d2"]);
    const systemPrompt = `${buildGroundingPrompt(fixture)} ${verdict}`;
    expect(buildCacheable(createCase("No.", { systemPrompt })).parseReply(verdict).vote).toBe("abstain");
  });

  it("stays compact below the model's minimum", () => {
    const question = buildJudgeQuestion("first", rubric, createCase("No."));
    expect(question.adaptToCache(4096).request).toEqual({ ...question.request, cachePrefixLengths: [] });
  });

  it("reserves the price of a cache write", () => {
    const { estimatedUsage } = createChatCall({}, buildJudgeRequest(buildCacheable(createCase("No.")).request));
    const computeCost = getPriceFunction({ provider: "anthropic", model: "claude-sonnet-5-5" });
    expect(computeCost(estimatedUsage)).toBeGreaterThan(computeCost({ ...estimatedUsage, cache_write_tokens: 0 }));
  });
});

const OPENAI = { provider: "openai", url: "https://api.openai.com/v1", model: "gpt-6-luna" };
const ANTHROPIC = { provider: "anthropic", url: "https://api.anthropic.com", model: "claude-sonnet-5-5" };
const BEDROCK = { provider: "bedrock", url: "https://bedrock-runtime.us-east-1.amazonaws.com" };

it.each([
  [OPENAI, true],
  [ANTHROPIC, true],
  [{ ...BEDROCK, model: "global.anthropic.claude-sonnet-5-5" }, true],
  [{ ...BEDROCK, model: "us.amazon.nova-pro-v1:0" }, true],
  [{ ...ANTHROPIC, url: "https://gateway.example", prompt_cache: true }, true],
  [{ ...OPENAI, model: "gpt-5.4" }, false],
  [{ ...OPENAI, model: "o3" }, false],
  [{ ...OPENAI, url: "https://gateway.example/v1" }, false],
  [{ ...OPENAI, provider: "openrouter", url: "https://openrouter.ai/api/v1" }, false],
  [{ ...OPENAI, unsupported: ["prompt_cache_options"] }, false],
  [{ ...ANTHROPIC, prompt_cache: false }, false],
  [{ ...BEDROCK, model: "meta.llama3-70b-instruct-v1:0" }, false],
  [{ ...BEDROCK, model: "anthropic.claude-3-haiku-20240307-v1:0" }, false],
])("%j is sent breakpoints: %s", (endpoint, expected) => {
  expect(splitSystemPrompt(endpoint, "ab", { cachePrefixLengths: [1] }) !== null).toBe(expected);
});

it.each([
  ["claude-opus-5", 512],
  ["claude-sonnet-5-5-20261101", 512],
  ["claude-opus-5-6", 1024],
  ["claude-haiku-4-5", 4096],
])("%s caches prefixes from %i tokens", (model, expected) => {
  expect(getPromptCache({ ...ANTHROPIC, model }).minTokens).toBe(expected);
});

it("writes each prefix once, in every protocol, and reports the cached tokens and the saving", async () => {
  const provider = await startCachingProvider();
  onTestFinished(provider.close);
  const judges = [
    ["openai", "gpt-6-luna"],
    ["responses", "gpt-6-luna"],
    ["anthropic", "claude-sonnet-5-5"],
    ["bedrock", "global.anthropic.claude-sonnet-5-5"],
    ["bedrock", "us.amazon.nova-pro-v1:0"],
  ];
  const options = createMockOptions({
    ...{ fixture: "refund_desk", grounding: "fixture", tests: ["B16"], panel: "all" },
    judgeProviders: judges.map(([name]) => name),
    judgeModels: judges.map(([, model]) => model),
    judgeEndpoints: judges.map((_, index) => provider.getUrl(`judge-${index}`)),
    judgeApiKeys: judges.map(() => "k-test"),
  });
  const price = { input: 1, output: 0, cache_read: 0.1, cache_write: 1.25 };
  const { spec, summary } = await runTestAudit(options, {
    edit: (editedSpec) => editedSpec.judges.map((judge) => Object.assign(judge, { prompt_cache: true, price })),
  });

  const { endpoints: estimates } = estimateAudit(spec);
  const judgeUsage = summary.usage.filter(({ role }) => role === "judge");
  expect(judgeUsage).toHaveLength(5);
  expect(summary.panel.votes.filter(({ pass, abstain }) => pass === 0 || abstain > 0)).toEqual([]);
  for (const { endpoint, input_tokens, cache_read_tokens, cache_write_tokens, cache_saving, cost } of judgeUsage) {
    expect(cache_read_tokens / input_tokens, endpoint).toBeGreaterThan(0.6);
    // Two rubrics, with a schema each.
    expect(cache_write_tokens, endpoint).toBeLessThan(3600);
    expect(cache_saving * 1e6).toBeCloseTo(0.9 * cache_read_tokens - 0.25 * cache_write_tokens);
    expect((cost + cache_saving) * 1e6).toBeCloseTo(input_tokens);
    const estimate = estimates.find((item) => item.endpoint === endpoint);
    expect(estimate.cache_read_tokens.likely / estimate.input_tokens.likely).toBeGreaterThan(0.5);
    expect(estimate.cache_saving.most).toBeLessThan(0);
  }
});
