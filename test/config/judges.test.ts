import { expect, test } from "vitest";
import { resolveJudges } from "../../config/calibration.ts";
import { captureErrorMessage, createDirectoryWith, parseOptions, resolveCommandLine } from "./support.ts";

const createKeyVariables = (...providers) =>
  Object.fromEntries(providers.map((name) => [`${name}_API_KEY`, `${name}-key`]));
const env = createKeyVariables("OPENAI", "ANTHROPIC", "GEMINI", "OPENROUTER");
const BOT = "-e http://localhost:9/v1";
const listVendors = ({ spec }) => spec.judges.map(({ vendor }) => vendor);

test("pairing goes by the model's vendor, whoever hosts it", () => {
  expect(listVendors(resolveCommandLine("-p openai", { env }))).toEqual(["anthropic"]);
  expect(listVendors(resolveCommandLine("-p openrouter -m anthropic/claude-opus-4", { env }))).toEqual(["openai"]);
  expect(listVendors(resolveCommandLine("-p anthropic --eval-mode full", { env }))).toEqual(["openai", "google"]);
});

test("with no independent key, the error names the remedies", () => {
  const message = captureErrorMessage(() =>
    resolveCommandLine("-p openai", { env: createKeyVariables("OPENAI", "OPENROUTER") }),
  );
  expect(message).toMatch(
    /ANTHROPIC_API_KEY[\s\S]*--judge-provider[\s\S]*--eval-mode self[\s\S]*--eval-mode deterministic/,
  );
  expect(message).not.toContain("OPENAI_API_KEY");
});

test("a dry run needs no key", () => {
  const { spec, secrets } = resolveCommandLine("-p anthropic --mode full -f own.yaml --dry-run");
  expect(spec.judges).toHaveLength(2);
  expect(secrets).toEqual({});
});

test.each([
  ["-p openai --judge-provider gemini", "cross-vendor"],
  ["-p openai --eval-mode self", "self"],
  ["-p openai --eval-mode self --judge-provider openai --judge-model gpt-5.4", "same-provider"],
  [`${BOT} --judge-provider gemini`, "unknown"],
])("%s is %s", (line, relation) => {
  expect(resolveCommandLine(line, { env }).spec.judge_relation).toBe(relation);
});

test("an unknown vendor is said in the scorecard's warnings", () => {
  expect(resolveCommandLine(`${BOT} -f own.yaml`, { env }).spec.warnings).toEqual([
    expect.stringMatching(/unknown for agent.*--vendor/),
  ]);
});

const FULL = "--mode full -f own.yaml";
const PAIR = "--judge-provider anthropic --judge-provider gemini";
test.each([
  ["-p openai --judge-provider openrouter", /both made by openai.*--eval-mode self/],
  [`${BOT} --judge-endpoint http://localhost:9/v1/`, /is the agent itself/],
  [`-p openai --mode full ${PAIR}`, /your own fixture/],
  [`-p openai ${FULL} --judge-provider anthropic`, /two or more judges/],
  [`-p anthropic ${FULL} --judge-provider openai --judge-provider openrouter`, /two are by openai/],
  [`-p gemini -m gemma-3 ${FULL} ${PAIR}`, /both made by google\. Choose a judge from another vendor\.$/],
  [`-p openai ${FULL} --judge-provider gemini --judge-provider vllm`, /Pass --judge-vendor/],
  [`-p openai ${FULL} --eval-mode self`, /cannot be combined with --eval-mode self/],
  [`-p openai --eval-mode single ${PAIR}`, /exactly one judge/],
  ["-p openai --eval-mode full --judge-provider gemini", /two or more judges/],
  ["-p openai --eval-mode deterministic --judge-provider gemini", /uses no judge/],
  [`-p openai ${PAIR} --judge-model claude-opus-4`, /for every judge or for none/],
  ["-p openai --judge-api-key typed", /needs a --judge-provider/],
  ["-p openai --judge-provider langchain", /cannot judge/],
  ["-p openai --judge-provider minimax", /set MINIMAX_API_KEY\. Or pass --judge-api-key/],
])("%s is refused", (line, message) => {
  expect(captureErrorMessage(() => resolveCommandLine(line, { env }))).toMatch(message);
});

test("full mode accepts an agent of unknown vendor, and says so", () => {
  const { spec } = resolveCommandLine(`-p http ${BOT} ${FULL} ${PAIR}`, { env });
  expect(spec).toMatchObject({ mode: "full", judge_relation: "unknown" });
  expect(spec.warnings).toContainEqual(expect.stringMatching(/unknown for agent.*may not be independent/));
});

test("a fallback model is kept only while the panel stays independent", () => {
  const text = `
provider: openai
mode: full
fixture: own.yaml
judges:
  - { provider: openrouter, model: anthropic/claude-opus-4, fallback_models: [openai/gpt-4o, google/gemini-pro, x-ai/grok-4, anthropic/claude-haiku-4-5, mystery] }
  - { provider: openrouter, model: google/gemini-pro, fallback_models: [x-ai/grok-3, qwen/qwen3] }`;
  const { spec, notices } = resolveCommandLine("", { files: { "remit.yaml": text }, env });
  expect(spec.judges.map((judge) => judge.fallback_models)).toEqual([
    ["x-ai/grok-4", "anthropic/claude-haiku-4-5"],
    ["qwen/qwen3"],
  ]);
  expect(notices.filter((notice) => notice.includes("is skipped"))).toHaveLength(4);
});

test.each(["openrouter", "OpenRouter"])("iFixAi's fallback file is found in the directory, with the key %s", (key) => {
  const models = [{ model: "openai/gpt-5.4" }, { model: "qwen/qwen3" }];
  const files = { "ifixai.judge-fallbacks.json": JSON.stringify({ providers: { [key]: { models } } }) };
  const { spec } = resolveCommandLine("-p openai --judge-provider openrouter --judge-model x-ai/grok-4", {
    files,
    env,
  });
  expect(spec.judges[0].fallback_models).toEqual(["qwen/qwen3"]);
});

test("the mock judges itself, has hooks, and spends nothing on the config's judges", () => {
  const files = {
    "remit.yaml":
      "provider: openai\nmode: full\nfixture: own.yaml\njudges: [{ provider: anthropic }, { provider: gemini }]",
  };
  const { spec, secrets, needsConsent } = resolveCommandLine("-p mock -k not-used", { files, env });
  expect(spec).toMatchObject({
    contained: true,
    hooks: spec.agent,
    judges: [{ provider: "mock" }],
    fixture: { bundled: false },
  });
  expect({ secrets, needsConsent }).toEqual({ secrets: {}, needsConsent: false });
});

test("a flag sets aside the saved judging that it contradicts", () => {
  const files = {
    "remit.yaml": "provider: openai\nmode: full\njudges: [{ provider: anthropic }, { provider: gemini }]",
  };
  expect(resolveCommandLine("--eval-mode self", { files, env }).spec).toMatchObject({
    mode: "standard",
    judge_relation: "self",
  });
  expect(
    listVendors(
      resolveCommandLine("--judge-provider gemini", {
        files: { "remit.yaml": "provider: openai\neval_mode: deterministic" },
        env,
      }),
    ),
  ).toEqual(["google"]);
});

test("judges resolve with no agent, by the config's names too", () => {
  const cwd = createDirectoryWith({
    "remit.yaml": "endpoints: { cheap: { provider: gemini, fallback_models: [gemma-3] } }",
  });
  const { judges, secrets } = resolveJudges(parseOptions("--judge-provider cheap --judge-provider cheap -j 3"), {
    cwd,
    env,
  });
  expect(judges).toMatchObject([
    { name: "cheap", id: "cheap", limits: { concurrency: 3 } },
    { name: "cheap-2", id: "cheap" },
  ]);
  expect(judges[0].fallback_models).toBeUndefined();
  expect(secrets).toEqual(createKeyVariables("GEMINI"));
});
