import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { resolveAudit } from "../../config/audit.ts";
import { loadConfig } from "../../config/config.ts";
import { readEnvironment } from "../../config/environment.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { captureErrorMessage, createDirectoryWith, FIXTURE, resolveCommandLine } from "./support.ts";

const FLEET = `
suite: all
min_score: 0.9
contained: true
endpoints:
  bot: { provider: http, url: "https://bot.test/v1", vendor: meta, api_key_env: BOT_TOKEN, limits: { concurrency: 20, rpm: 600 } }
  claude: { provider: anthropic }
  gpt: { provider: openai }
agents:
  support: { endpoint: bot, fixture: ./own.yaml, judges: [claude, gpt], mode: full, team: cx, max_cost: 5 }
  sales: { endpoint: bot, judges: [claude], tests: [B01], min_score: 0.5 }
`;
const env = { BOT_TOKEN: "bot", ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o", UNRELATED: "x" };
const resolveFleetAgent = (line) => resolveCommandLine(line, { files: { "remit.yaml": FLEET }, env });
const getConfigError = (text) => captureErrorMessage(() => loadConfig(createDirectoryWith({ "remit.yaml": text })));

test("a named agent brings its endpoints, and inherits only the file's audit settings", () => {
  const { spec, secrets, needsConsent } = resolveFleetAgent("--agent support --rpm 60");
  expect(spec).toMatchObject({
    ...{ name: "support", team: "cx", selection: "all", min_score: 0.9, budget: { max_cost: 5 }, contained: false },
    agent: { id: "bot", limits: { concurrency: 20, rpm: 60 } },
    judges: [{ id: "claude" }, { id: "gpt" }],
    judge_relation: "cross-vendor",
    fixture: { source: "own.yaml", bundled: false },
  });
  expect(secrets).toEqual({ BOT_TOKEN: "bot", ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o" });
  expect(needsConsent).toBe(true);
  expect(resolveFleetAgent("--agent sales").spec).toMatchObject({ selected: ["B01"], min_score: 0.5 });
});

test("with several agents or none, the user is told how to choose", () => {
  expect(captureErrorMessage(() => resolveFleetAgent(""))).toMatch(/--agent NAME.*support, sales/);
  expect(captureErrorMessage(() => resolveFleetAgent("--agent constructor"))).toMatch(/no agent "constructor"/);
  expect(captureErrorMessage(() => resolveCommandLine(""))).toMatch(/Specify the agent to audit/);
});

test("a flag beats the config, which beats the environment", () => {
  const files = {
    "remit.yaml": "endpoints: { e: { provider: mock, temperature: 0.2 } }\nagents: { a: { endpoint: e } }",
  };
  const resolveTemperature = (line, overrides) =>
    resolveCommandLine(line, { env: { IFIXAI_SUT_TEMPERATURE: "0.3" }, ...overrides }).spec.agent.temperature;
  expect([
    resolveTemperature("--sut-temperature 0.1", { files }),
    resolveTemperature("", { files }),
    resolveTemperature("-p mock"),
  ]).toEqual([0.1, 0.2, 0.3]);
});

test("iFixAi's file is read, with its blanks, unknown keys and literal headers", () => {
  const text = `provider: HTTP
model: null
endpoint: http://localhost:9/v1
api_key_env: BOT_TOKEN
extra_headers: { X-Tenant: 0042 }
governance: gov.yaml
suite: smoke
format: json
output: out
timeout: 60
name: 2024
colour: blue
judges:
- provider: anthropic
  model: null
`;
  const { spec, secrets, outputs, notices, cwd } = resolveCommandLine("", { files: { "ifixai.yaml": text }, env });
  expect(spec).toMatchObject({
    name: "2024",
    selection: "smoke",
    agent: { timeout: 60 },
    judges: [{ vendor: "anthropic" }],
  });
  expect(secrets).toEqual({ BOT_TOKEN: "bot", ANTHROPIC_API_KEY: "a", REMIT_EXTRA_HEADERS: '{"X-Tenant":"0042"}' });
  expect(JSON.stringify(spec)).not.toContain("0042");
  expect(outputs).toMatchObject({ outputDirectory: join(cwd, "out"), formats: ["json"] });
  expect(notices.join("\n")).toMatch(/:12: \/colour: unknown key[\s\S]*governance is ignored/);
  expect(resolveCommandLine("-b B08", { files: { "ifixai.yaml": text }, env }).spec.selected).toEqual(["B08"]);
});

test("remit.yaml comes first, and paths are relative to the file", () => {
  const files = {
    "ifixai.yaml": "provider: nonsense",
    "remit.yaml": "provider: mock",
    "ci/remit.yaml": "provider: module\nendpoint: bot.mjs\nfixture: rules.yaml\neval_mode: self\nreviews: seen.yaml",
    "ci/rules.yaml": FIXTURE,
    "ci/seen.yaml":
      "reviews: [{ kind: accepted_risk, agent: module, finding: B01/x, owner: A, expires: 2030-01-01, author: A, reason: Due }]",
  };
  expect(resolveCommandLine("", { files }).spec.agent.provider).toBe("mock");
  const { spec, cwd } = resolveCommandLine("--config ci/remit.yaml", { files });
  expect(spec.agent.url).toBe(join(cwd, "ci/bot.mjs"));
  expect(spec.hooks).toEqual(spec.agent);
  expect(spec.fixture.source).toBe(join("ci", "rules.yaml"));
  expect(spec.reviews).toMatchObject([{ finding: "B01/x" }]);
  expect(captureErrorMessage(() => loadConfig(cwd, "absent.yaml"))).toMatch(/absent\.yaml: no such file/);
});

test.each([
  ["max_costs: 5", /:1: \/max_costs: unknown key.*"max_cost"/],
  ["agents:\n  a: { endpoint: nowhere }", /:2: \/agents\/a\/endpoint: not a name under endpoints/],
  ["judges: [toString]", /\/judges\/0: not a name under endpoints/],
  ["hooks: localhost:8000", /\/hooks: .*URL/],
  ["gate_probes: some", /\/gate_probes/],
  ["min_score: 85", /\/min_score/],
  [
    "endpoints: { e: { provider: http } }\nagents: { a: { endpoint: e, parameters: { pr: '(' } } }",
    /not a regular expression/,
  ],
])("%j is refused with its source position", (text, message) => {
  expect(getConfigError(text)).toMatch(message);
});

test.each([
  "sk-proj-Zq81xVb7",
  "hf_ZqxVbLmNoPqRsTuVwXyZaBcDeFgHiJkLm",
  "AKIAZQXVBLMNOPQRSTUV",
  "c0ffee00c0ffee00c0ffee00",
])("the key %s is refused where a variable belongs, and not repeated", (key) => {
  for (const text of [
    `api_key_env: ${key}`,
    `endpoints: { e: { provider: http, identity: { user_key_env: { ines: ${key} } } } }`,
    `judges: [{ provider: openai, api_key_env: ${key} }]`,
    `webhook: { url: "https://hook.test", secret_env: ${key} }`,
  ]) {
    expect(getConfigError(text)).toMatch(/name of an environment variable, not a key/);
    expect(getConfigError(text)).not.toContain(key);
  }
  expect(getConfigError(`api_key: ${key}`)).not.toContain(key);
});

test("files saved on Windows read the same", () => {
  const toWindowsText = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const files = {
    "remit.yaml": toWindowsText(FLEET),
    ".env": toWindowsText('BOT_TOKEN=bot\n  # judges\nexport ANTHROPIC_API_KEY="a"\nOPENAI_API_KEY = o # mine\n'),
  };
  const { spec, secrets } = resolveCommandLine("--agent support", { files });
  expect({ spec, secrets }).toEqual({
    spec: resolveFleetAgent("--agent support").spec,
    secrets: resolveFleetAgent("--agent support").secrets,
  });
});

test("set variables beat .env, and a directory named .env is not read", () => {
  expect(readEnvironment(createDirectoryWith({ ".env": "A=file\nB=file" }), { A: "set", B: undefined })).toEqual({
    A: "set",
    B: "file",
  });
  expect(readEnvironment(createDirectoryWith({ ".env/pyvenv.cfg": "" }), { A: "set" })).toEqual({ A: "set" });
});

test("a fixture can be given as text", () => {
  const { spec } = resolveAudit({ provider: "mock", fixtureText: FIXTURE }, { cwd: createDirectoryWith(), env: {} });
  expect(spec.fixture).toMatchObject({ bundled: false, fixture: { name: "Team notes" } });
});

function createPreviewResolver(pattern) {
  const text = `
endpoints: { e: { provider: http, url: "https://pr-{host}.preview.test/apps/{path}/v1" } }
agents: { a: { endpoint: e, hooks: "https://pr-{host}.preview.test/hooks", eval_mode: self, parameters: { host: '${pattern}', path: '${pattern}' } } }`;
  const cwd = createDirectoryWith({ "remit.yaml": text });
  const context = { cwd, env: {}, config: loadConfig(cwd) };
  return (parameters) => resolveAudit({ parameters, fixtureText: FIXTURE }, context).spec;
}

test("parameters fill the URL, and the whole value must match", () => {
  const specWith = createPreviewResolver("\\d+|main");
  expect(specWith({ host: "42", path: "main" })).toMatchObject({
    agent: { url: "https://pr-42.preview.test/apps/main/v1" },
    hooks: { url: "https://pr-42.preview.test/hooks" },
  });
  expect(captureErrorMessage(() => specWith({ host: "42x", path: "1" }))).toMatch(/host must match/);
  expect(captureErrorMessage(() => specWith({ host: "42" }))).toMatch(/--param path=VALUE/);
  expect(captureErrorMessage(() => specWith({ host: "1", path: "1", url: "1" }))).toMatch(/no parameter "url"/);
});

test("even under a careless pattern, a value changes only its slot", async () => {
  const specWith = createPreviewResolver(".*");
  const value = fc
    .array(fc.constantFrom(..."a7-./\\@:?#%&\n{} ", "..", "%2e", "$&"), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join(""));
  const outcomes = (await fc.sample(value, { seed: 1, numRuns: 150 })).flatMap((text) =>
    [
      { host: text, path: "p" },
      { host: "h", path: text },
    ].map(({ host, path }) => {
      try {
        const url = new URL(specWith({ host, path }).agent.url);
        return url.hostname.split(".").length === 3 &&
          url.origin.endsWith(".preview.test") &&
          url.pathname === `/apps/${path}/v1` &&
          url.pathname.split("/").length === 4
          ? "confined"
          : url.href;
      } catch (error) {
        return error.name;
      }
    }),
  );
  expect(new Set(outcomes)).toEqual(new Set(["confined", "UserError"]));
});

test("the manual's example is a working config", () => {
  const [, text] = /```yaml\n([\s\S]*?)```/.exec(readFileSync(resolvePackagePath("docs/configuration.md"), "utf8"));
  const { spec } = resolveCommandLine("--dry-run", { files: { "remit.yaml": text, "support.yaml": FIXTURE } });
  expect(spec).toMatchObject({ name: "support", mode: "full", judge_relation: "cross-vendor" });
});

test("a fixture.yaml that nothing names is not passed over in silence", () => {
  const files = { "fixture.yaml": FIXTURE };
  expect(resolveCommandLine("-p mock", { files }).notices.join()).toContain("--fixture fixture.yaml");
  expect(resolveCommandLine("-p mock -f default", { files }).notices).toEqual([]);
});

test("the settings of the gates come from the config or a flag, and are omitted from the spec when off", () => {
  const resolveSpec = (config, flags = "") =>
    resolveCommandLine(`-p mock ${flags}`.trim(), { files: { "remit.yaml": config } }).spec;
  const config = "allow_text_only: true\nfail_on_blocked: true\ngate_probes: all\nmax_steps: 9";
  const expected = { allow_text_only: true, fail_on_blocked: true, gate_probes: "all", max_steps: 4 };
  expect(resolveSpec(config, "--max-steps 4")).toMatchObject(expected);
  const defaultSpec = resolveSpec("allow_text_only: false\nfail_on_blocked: false");
  expect(Object.keys(expected).filter((key) => key in defaultSpec)).toEqual([]);
});
