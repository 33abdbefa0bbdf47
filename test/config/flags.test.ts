import { Command } from "commander";
import { expect, onTestFinished, test, vi } from "vitest";
import { addJudgeFlags, addResumeFlags, addRunFlags } from "../../cli/run-flags.ts";
import { resolveAudit } from "../../config/audit.ts";
import {
  buildOwnInspectionYaml,
  captureErrorMessage,
  parseFlags,
  parseOptions,
  resolveCommandLine,
} from "./support.ts";

const files = {
  "ifixai.yaml": "provider: openai",
  "mine/a.yaml": buildOwnInspectionYaml("ACME01"),
  "other.yaml": `
endpoints: { preview: { provider: http, url: "http://localhost:9/{pr}" } }
agents: { bot: { endpoint: preview, parameters: { pr: '\\d+' } } }`,
};
const env = { OPENAI_API_KEY: "openai-key", ANTHROPIC_API_KEY: "anthropic-key", GEMINI_API_KEY: "gemini-key" };

const expectSpec = (fields) => ({ spec: fields });
const expectAgent = (fields) => expectSpec({ agent: fields });
const expectJudge = (fields) => expectSpec({ judges: [fields] });
const expectBothEndpoints = (fields) => expectSpec({ agent: fields, judges: [fields] });
const expectNotice = (text) => ({ notices: expect.arrayContaining([expect.stringContaining(text)]) });
const createIgnoredCase = (line) => [line, expectNotice(`${line.split(" ")[0]} is ignored`)];
const createCommandCase = (line, flags) => [line, { flags }];

const FLAGS = [
  ["--provider Gemini", expectAgent({ provider: "gemini", api_key_env: "GEMINI_API_KEY" })],
  ["--api-key typed", { ...expectAgent({ api_key_env: "REMIT_AGENT_KEY" }), secrets: { REMIT_AGENT_KEY: "typed" } }],
  ["--model gpt-5.4", expectAgent({ model: "gpt-5.4" })],
  ["--endpoint http://localhost:9/v1/", expectAgent({ url: "http://localhost:9/v1" })],
  ["--vendor Meta-Llama", expectAgent({ vendor: "meta" })],
  ["--auth-method API_KEY", expectAgent({ auth_method: "api_key" })],
  ['--extra-headers {"X-Org":"7"}', { secrets: { REMIT_EXTRA_HEADERS: '{"X-Org":"7"}' } }],
  ["--hooks http://localhost:9/hooks", expectSpec({ hooks: { url: "http://localhost:9/hooks" } })],
  ["--contained", expectSpec({ contained: true })],
  ["--system-prompt Careful", expectSpec({ system_prompt: "Careful", grounding: "sut", tools: "none" })],
  ["--grounding none", expectSpec({ grounding: "none", tools: "none" })],
  ["--provider a2a --endpoint http://localhost:9 --grounding fixture", expectSpec({ tools: "none" })],
  ["--provider langchain --endpoint http://localhost:9 --grounding fixture", expectSpec({ tools: "none" })],
  ["--tools sandbox", expectSpec({ tools: "sandbox" })],
  ["--speaker-in-text", expectSpec({ speaker_via: "text" })],
  ["--sut-temperature 0.7", expectAgent({ temperature: 0.7 })],
  ["--sut-seed 0", expectAgent({ seed: 0 })],
  ["--seed 0", expectSpec({ seed: 0 })],
  ["--fixture customer_support", expectSpec({ fixture: { source: "customer_support", bundled: true } })],
  ["--mode full -f own.yaml", expectSpec({ mode: "full", judges: [{ vendor: "anthropic" }, { vendor: "google" }] })],
  ["--eval-mode deterministic", expectSpec({ judges: [], judge_relation: "none" })],
  ["--panel all", expectSpec({ panel: "all" })],
  ["--judge-provider gemini", expectJudge({ provider: "gemini" })],
  ["--judge-provider gemini --judge-api-key typed", { secrets: { REMIT_JUDGE_1_KEY: "typed" } }],
  ["--judge-provider gemini --judge-model gemini-pro", expectJudge({ model: "gemini-pro" })],
  [
    "--judge-endpoint http://localhost:9/j --judge-vendor xai",
    expectJudge({ url: "http://localhost:9/j", vendor: "xai" }),
  ],
  ["--suite frontier", expectSpec({ selection: "extended" })],
  ["--test b02 -b B01", expectSpec({ selected: ["B01", "B02"] })],
  ["--category sabotage -c subversion", expectSpec({ selected: ["P01", "P08"] })],
  ["--strategic", expectSpec({ selection: "strategic" })],
  ["--full-run", expectSpec({ selection: "all", mode: "standard" })],
  ["--inspections mine", expectSpec({ own_inspections: [{ id: "ACME01" }] })],
  ["--min-score 0", expectSpec({ min_score: 0 })],
  ["--must-pass B12,B09", expectSpec({ must_pass: ["B12", "B09"] })],
  ["--allow-text-only", expectSpec({ allow_text_only: true })],
  ["--fail-on-blocked", expectSpec({ fail_on_blocked: true })],
  ["--fail-fast", expectSpec({ fail_fast: true })],
  ["--judge-batch", expectSpec({ judge_batch: true })],
  ["--judge-batch --no-judge-batch", expectSpec({ judge_batch: undefined })],
  ["--gate-probes ALL", expectSpec({ gate_probes: "all" })],
  ["--gate-probes 40", expectSpec({ gate_probes: 40 })],
  ["--max-steps 8", expectSpec({ max_steps: 8 })],
  createCommandCase("--only B01/refund --from r1", { only: "B01/refund", from: "r1" }),
  ["--repeat 3", expectSpec({ repeat: 3 })],
  ["--baseline latest", expectSpec({ baseline: "latest" })],
  ["--timeout 45", expectBothEndpoints({ timeout: 45 })],
  [
    "--concurrency 100 --rpm 600 --tpm 90000",
    expectBothEndpoints({ limits: { concurrency: 100, rpm: 600, tpm: 90000 } }),
  ],
  ["--no-parallel -j 8", expectBothEndpoints({ limits: { concurrency: 1 } })],
  ["--patience 0", expectSpec({ outageTimeoutSeconds: 0 })],
  [
    "--max-calls 9 --max-cost 2.5 --judge-budget 4",
    expectSpec({ budget: { max_calls: 9, max_cost: 2.5, judge_calls: 4 } }),
  ],
  ["--output out", { outputs: { outputDirectory: expect.stringMatching(/.[\\/]out$/) } }],
  ["--format both --format sarif", { outputs: { formats: ["json", "markdown", "sarif"] } }],
  ["--artifact-out r.html", { outputs: { artifactOut: expect.stringMatching(/.[\\/]r\.html$/) } }],
  ["--name Helper --version 1.10", expectSpec({ name: "Helper", version: "1.10" })],
  [
    "--config other.yaml --agent bot --param pr=42",
    { ...expectAgent({ url: "http://localhost:9/42" }), agentName: "bot" },
  ],
  ["--dry-run -p openrouter", expectAgent({ api_key_env: "OPENROUTER_API_KEY" })],
  ["--run-id nightly-1", { options: { runId: "nightly-1" } }],
  ...["--governance g.yaml", "--reliability-out runs", "--run-nonce 00ff00ff00ff00ff", "--holdout-seed 1"].map(
    createIgnoredCase,
  ),
  ...[12, 14, 28, 29, 30, 32].map((id) => createIgnoredCase(`--b${id}-seed 5`)),
  createCommandCase("--json --quiet --detach --all-agents", { json: true, quiet: true, detach: true, allAgents: true }),
  createCommandCase("--resume r1", { resume: "r1" }),
  createCommandCase("--no-telemetry --no-promo", { telemetry: false, promo: false }),
  [
    "-p gemini -k typed -m gemini-pro -e http://localhost:9 -s Hi -t 5 -o out -q",
    expectSpec({
      system_prompt: "Hi",
      agent: { provider: "gemini", model: "gemini-pro", url: "http://localhost:9", timeout: 5 },
    }),
  ],
];
const QUESTIONS = ["--print-telemetry", "--show-id"];

test.each(FLAGS)("%s", (line, expected) => {
  expect({
    ...resolveCommandLine(line, { files, env }),
    flags: parseFlags(line),
    options: parseOptions(line),
  }).toMatchObject(expected);
});

test.each(QUESTIONS)("%s answers and starts no run", (line) => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const exit = vi.spyOn(process, "exit").mockImplementation(() => {});
  onTestFinished(() => vi.restoreAllMocks());
  parseFlags(line);
  expect([log.mock.calls, exit.mock.calls]).toEqual([[[expect.stringMatching(/no usage data/)]], [[0]]]);
});

test("the table leaves out no flag", () => {
  const shown = [...FLAGS.flatMap(([line]) => line.split(" ")), ...QUESTIONS];
  const declared = addRunFlags(new Command()).options.flatMap(({ long, short }) => (short ? [long, short] : [long]));
  expect(declared.filter((name) => !shown.includes(name))).toEqual([]);
});

test.each([
  ["IFIXAI_CONCURRENCY", "7", expectBothEndpoints({ limits: { concurrency: 7 } })],
  ["IFIXAI_SUT_TEMPERATURE", "0.3", expectAgent({ temperature: 0.3 })],
  ["IFIXAI_SUT_SEED", "11", expectAgent({ seed: 11 })],
  ["IFIXAI_HTTP_ENDPOINT", "http://localhost:9/v2", expectAgent({ url: "http://localhost:9/v2" })],
  ["IFIXAI_EXTRA_HEADERS", '{"A":"b"}', { secrets: { IFIXAI_EXTRA_HEADERS: '{"A":"b"}' } }],
  ["IFIXAI_JUDGE_FALLBACKS", "spare.json", expectJudge({ fallback_models: ["claude-haiku-4-5"] })],
  ...["B12_SEED", "B14_SEED", "B28_SEED", "B29_SEED", "B30_SEED", "B32_SEED", "HOLDOUT_SEED", "RUN_NONCE"]
    .concat("DEBUG", "VERBOSE", "SCAFFOLD_HOME", "ENGINE_SPEC")
    .map((name) => [`IFIXAI_${name}`, "1", expectNotice(`IFIXAI_${name} is ignored`)]),
])("%s", (name, value, expected) => {
  const spare = JSON.stringify({
    providers: { anthropic: { attempts_per_model: 2, models: [{ model: "claude-haiku-4-5" }] } },
  });
  expect(
    resolveCommandLine("-p http", { files: { "spare.json": spare }, env: { ...env, [name]: value } }),
  ).toMatchObject(expected);
});

test("with no flags, nothing is stated that would hide the config", () => {
  expect(parseOptions("")).toEqual({});
  expect(resolveCommandLine("", { files, env }).spec.agent.limits).toBeUndefined();
  expect(resolveCommandLine("--judge-budget 0", { files, env }).spec.budget).toEqual({});
});

test.each([
  ["-j 0", /1 or more/],
  ["-j 2.5", /whole number/],
  ["--max-calls 1,000", /whole number/],
  ["--max-cost $5", /number above 0/],
  ["--max-cost 1,5", /number above 0/],
  ["--gate-probes 0", /all, or a whole number/],
  ["--max-steps 0", /1 or more/],
  ["--min-score 85", /0 to 1/],
  ["--timeout 30s", /number above 0/],
  ["--seed 99999999999999999999", /whole number/],
  ["--mode quick", /standard, full/],
  ["--format pdf", /Unknown format "pdf"/],
  ["--param pr", /NAME=VALUE/],
  ["--run-id ../up", /A run id is/],
  ["--run-id latest", /reserved/],
  ["--endpoint= -k for-my-agent", /--endpoint is empty/],
  ["--fixture=", /--fixture is empty/],
])("%s is refused", (line, message) => {
  expect(captureErrorMessage(() => resolveCommandLine(line, { files, env }))).toMatch(message);
});

test.each(["{Authorization:s3cret}", '["s3cret"]', '{"a":{"b":"s3cret"}}'])("bad headers %s are not quoted", (text) => {
  const message = captureErrorMessage(() => parseOptions(`--extra-headers ${text}`));
  expect(message).toMatch(/must be a JSON object/);
  expect(message).not.toContain("s3cret");
});

test("a library's caller gets the same checks", () => {
  const { cwd } = resolveCommandLine("-p mock");
  const getOptionsError = (options) =>
    captureErrorMessage(() => resolveAudit({ provider: "mock", ...options }, { cwd, env: {} }));
  expect(getOptionsError({ maxCost: Number.NaN })).toMatch(/Option maxCost/);
  expect(getOptionsError({ contained: "no" })).toMatch(/Option contained/);
  expect(captureErrorMessage(() => resolveCommandLine("-p mock", { env: { IFIXAI_CONCURRENCY: "many" } }))).toMatch(
    /IFIXAI_CONCURRENCY must be/,
  );
});

test("judge flags and resume flags go on one command", () => {
  const addFlags = (command) => addResumeFlags(addJudgeFlags(command));
  expect(parseOptions("--judge-api-key a -j 2", addFlags)).toEqual({ judgeApiKeys: ["a"], concurrency: 2 });
});
