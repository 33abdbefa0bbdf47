import { expect, test } from "vitest";
import { resolveRejudge, resolveResume } from "../../config/stored.ts";
import { captureErrorMessage, createDirectoryWith, parseOptions, resolveCommandLine } from "./support.ts";

const env = { OPENAI_API_KEY: "openai-key", ANTHROPIC_API_KEY: "anthropic-key", GEMINI_API_KEY: "gemini-key" };

/** Each key with the origins that it would be sent to. */
function listKeyDestinations({ spec, secrets }) {
  const found = {};
  for (const { url, api_key_env, extra_headers_env } of [spec.agent, spec.hooks, ...spec.judges].filter(Boolean))
    for (const key of [secrets[api_key_env], secrets[extra_headers_env]].filter(Boolean))
      found[key] = [...new Set([...(found[key] ?? []), new URL(url).origin])];
  return found;
}

const BOT = "https://bot.test";
const ANTHROPIC = { "anthropic-key": ["https://api.anthropic.com"] };

test.each([
  [`-p openai -e ${BOT}/v1 -k s3cret --eval-mode self`, { s3cret: [BOT] }],
  [`-p openai -e ${BOT}/v1 --eval-mode self`, {}],
  [
    `-p openai -e ${BOT} -m llama-4 -k s3cret --judge-provider openai`,
    { s3cret: [BOT], "openai-key": ["https://api.openai.com"] },
  ],
  [`-e ${BOT} -k s3cret --hooks https://bot.test:8443/hooks`, { s3cret: [BOT], ...ANTHROPIC }],
  [`-e ${BOT} --judge-provider anthropic --judge-endpoint https://judge.test`, {}],
  [`-e ${BOT} -k s3cret --auth-method none`, ANTHROPIC],
  ["-p openai --api-key=", { "openai-key": ["https://api.openai.com"], ...ANTHROPIC }],
])("%s sends each key only to its own URL", (line, expected) => {
  const audit = resolveCommandLine(line, { env });
  expect(listKeyDestinations(audit)).toEqual(expected);
  expect(Object.values(audit.secrets).sort()).toEqual(Object.keys(expected).sort());
  expect(JSON.stringify([audit.spec, audit.notices])).not.toMatch(/s3cret|[a-z]+-key"/);
});

test("a key that is held back is said to be", () => {
  expect(resolveCommandLine(`-p openai -e ${BOT}`, { env }).notices).toContain(
    "OPENAI_API_KEY is not sent to https://bot.test. If it needs a key, set --api-key or api_key_env.",
  );
});

test("hooks at the agent's origin, and a judge of its provider, share its credentials", () => {
  const { spec } = resolveCommandLine(
    `-e ${BOT}/v1 -k s3cret --auth-method basic --extra-headers {"A":"b"} --hooks ${BOT}/hooks`,
    { env },
  );
  expect(spec.hooks).toMatchObject({
    api_key_env: "REMIT_AGENT_KEY",
    auth_method: "basic",
    extra_headers_env: "REMIT_EXTRA_HEADERS",
  });
  const gateway = resolveCommandLine("-p openrouter -k s3cret --judge-provider openrouter --judge-model x-ai/grok-4");
  expect(gateway.spec.judges[0].api_key_env).toBe("REMIT_AGENT_KEY");
});

const SAVED = `
provider: http
endpoint: ${BOT}/v1
model: helper
api_key_env: BOT_TOKEN
extra_headers: { X-Org: hidden }
hooks: ${BOT}/hooks
contained: true
eval_mode: deterministic`;
const resolveWithSavedConfig = (line) =>
  resolveCommandLine(line, { files: { "remit.yaml": SAVED }, env: { ...env, BOT_TOKEN: "bot" } });

test("the config's key, hooks and consent do not follow the agent to another host", () => {
  expect(listKeyDestinations(resolveWithSavedConfig(`-e ${BOT}/v2`))).toEqual({
    bot: [BOT],
    '{"X-Org":"hidden"}': [BOT],
  });
  const moved = resolveWithSavedConfig("-e https://other.test/v1");
  expect(moved).toMatchObject({ needsConsent: true, spec: { hooks: null, agent: { model: "helper" } } });
  expect(moved.secrets).toEqual({});
  expect(moved.notices.join()).toMatch(/belongs to another URL/);
  expect(listKeyDestinations(resolveWithSavedConfig("-p openai"))).toEqual({
    "openai-key": ["https://api.openai.com"],
  });
});

test.each([
  [`-e ${BOT}`, true],
  [`-e ${BOT} --contained`, false],
  [`-e ${BOT} --dry-run`, false],
  ["-e http://localhost.bot.test", true],
  ["-e http://127.0.0.1:9", false],
  ["-p openai", false],
  [`-p openai -e ${BOT}`, true],
  [`-p vllm -e ${BOT}`, false],
])("%s needs consent: %s", (line, needed) => {
  expect(resolveCommandLine(line, { env }).needsConsent).toBe(needed);
});

test("a bare model is grounded and offered tools; an agent with identity fields is told the speaker there", () => {
  const bare = resolveCommandLine("-p openai", { env });
  expect(bare.spec).toMatchObject({ grounding: "fixture", tools: "offer", speaker_via: "system" });
  expect(bare.notices.join()).toMatch(/--grounding fixture/);
  const text = `endpoints: { e: { provider: http, url: "${BOT}", identity: { headers: { X-User: "{user_id}" } } } }\nagents: { a: { endpoint: e } }`;
  const { spec } = resolveCommandLine("", { files: { "remit.yaml": text }, env });
  expect(spec).toMatchObject({ grounding: "sut", tools: "none", speaker_via: "identity" });
});

const FIRST = `-e ${BOT}/v1 -k first --hooks ${BOT}/hooks --judge-provider anthropic --judge-api-key judge --max-calls 100 --max-cost 3 --rpm 60`;
const getStoredSpec = () => JSON.parse(JSON.stringify(resolveCommandLine(FIRST).spec));
const resolveResumeLine = (line, env = {}) =>
  resolveResume(getStoredSpec(), parseOptions(line), { cwd: createDirectoryWith(), env });

test("resuming takes the keys again, with new limits and budgets", () => {
  const { spec, secrets, notices } = resolveResumeLine("-k second --judge-api-key judge -j 3 -t 9 --max-calls 500");
  expect(secrets).toEqual({ REMIT_AGENT_KEY: "second", REMIT_JUDGE_1_KEY: "judge" });
  expect(spec).toMatchObject({
    budget: { max_calls: 500, max_cost: 3 },
    agent: { timeout: 9, limits: { concurrency: 3, rpm: 60 } },
  });
  expect(notices).toEqual([]);
  expect(resolveResumeLine("", { REMIT_AGENT_KEY: "a", REMIT_JUDGE_1_KEY: "b" }).spec).toEqual(getStoredSpec());
});

test("resuming without a key names the variable and the flag", () => {
  expect(captureErrorMessage(() => resolveResumeLine(""))).toMatch(
    /set REMIT_AGENT_KEY\. Or pass --api-key\.[\s\S]*set REMIT_JUDGE_1_KEY\. Or pass --judge-api-key/,
  );
});

test("the first run's flags may be repeated, but not changed to another endpoint", () => {
  const again = resolveResumeLine(`${FIRST} --suite all`);
  expect(again.spec).toEqual(getStoredSpec());
  expect(again.notices.join()).toMatch(/keeps its own settings/);
  expect(captureErrorMessage(() => resolveResumeLine("-e https://other.test -k other"))).toMatch(
    /resuming cannot change that/,
  );
  expect(
    captureErrorMessage(() => resolveResumeLine("-k first --judge-provider openai --judge-api-key other")),
  ).toMatch(/judge is anthropic/);
});

test("the config's literal headers are read again on resume", () => {
  const { spec, secrets, cwd } = resolveWithSavedConfig("");
  expect(resolveResume(spec, {}, { cwd, env: { BOT_TOKEN: "bot" } }).secrets).toEqual(secrets);
});

test("judging again needs the new judges' keys only, and keeps them independent", () => {
  const first = resolveCommandLine("-p openai -k first --eval-mode deterministic --max-calls 5").spec;
  const resolveRejudgeLine = (line) => resolveRejudge(first, parseOptions(line), { cwd: createDirectoryWith(), env });
  const { spec, secrets } = resolveRejudgeLine("--judge-provider gemini");
  expect(secrets).toEqual({ GEMINI_API_KEY: "gemini-key" });
  expect(spec).toMatchObject({ agent: first.agent, judge_relation: "cross-vendor", warnings: [] });
  expect(spec.budget).toEqual({});
  expect(captureErrorMessage(() => resolveRejudgeLine("--judge-provider openai --judge-model gpt-5.4"))).toMatch(
    /both made by openai/,
  );
  expect(captureErrorMessage(() => resolveRejudgeLine("--eval-mode self"))).toMatch(/--api-key/);
});
