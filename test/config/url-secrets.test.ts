import { globSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { resolveResume } from "../../config/stored.ts";
import { connectChat, connectHooks } from "../../providers/connect.ts";
import { createCompletion } from "../endpoints/wire-formats.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import { captureErrorMessage, createDirectoryWith, parseOptions, resolveCommandLine } from "./support.ts";

/** Records each request's URL, and echoes its decoded query in the reply. */
async function startEchoServer() {
  const requestUrls = [];
  const server = createServer((request, response) => {
    requestUrls.push(request.url);
    const completion = createCompletion({ content: `No. ${decodeURIComponent(request.url)}` });
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ ...completion, access_token: "access-token" }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requestUrls };
}

const buildConfigYaml = (origin) => `
endpoints:
  bot:
    provider: http
    url: "${origin}/v1?subscriptionKey=s3cret-agent&team=cx&pr={pr}"
    oauth: { token_url: "${origin}/token?clientSecret=s3cret-token", client_id: a, client_secret_env: CLIENT }
agents:
  support:
    endpoint: bot
    parameters: { pr: "\\\\d+" }
    hooks: "${origin}/hooks?s3cret-hooks"
    judges: [{ provider: http, model: qwen3, url: "${origin}/judge?api_key=s3cret-judge" }]
`;
const env = { CLIENT: "client" };
const resolveConfiguredAudit = (origin) =>
  resolveCommandLine("--param pr=7", { files: { "remit.yaml": buildConfigYaml(origin) }, env });

test("the query values of a config's URLs are sent, also on resume, and are not in the spec", async () => {
  const { origin, requestUrls } = await startEchoServer();
  const firstAudit = resolveConfiguredAudit(origin);
  const { spec, secrets } = resolveResume(firstAudit.spec, {}, { cwd: firstAudit.cwd, env });
  expect(JSON.stringify([firstAudit.spec, firstAudit.notices, spec])).not.toContain("s3cret");
  expect(spec.agent.url).toMatch(/\?subscriptionKey=\$REMIT_QUERY_\w+&team=cx&pr=7$/);

  const request = { system: null, messages: [{ role: "user", content: "Hello" }], tools: [] };
  const signal = AbortSignal.timeout(20_000);
  for (const endpoint of [spec.agent, ...spec.judges]) await (await connectChat(endpoint, secrets))(request, signal);
  await (await connectHooks(spec.hooks, secrets)).discover(["authorize_tool"], signal);
  expect([...new Set(requestUrls)]).toEqual([
    "/token?clientSecret=s3cret-token",
    "/v1/chat/completions?subscriptionKey=s3cret-agent&team=cx&pr=7",
    "/judge/chat/completions?api_key=s3cret-judge",
    "/hooks/authorize_tool?s3cret-hooks",
  ]);
});

test("a resume does not send the query values of another URL to the stored one", () => {
  const { spec } = resolveConfiguredAudit("https://bot.test");
  const cwd = createDirectoryWith({ "remit.yaml": buildConfigYaml("https://other.test") });
  expect(captureErrorMessage(() => resolveResume(spec, {}, { cwd, env }))).toMatch(
    /bot needs a key: set REMIT_QUERY_\w+.*restore that in the config/,
  );
});

test("a resume takes a flag's query value from the repeated flag or from its variable", () => {
  const flags = "-e https://bot.test?auth=s3cret --eval-mode self";
  const { spec, secrets, cwd } = resolveCommandLine(flags);
  expect(Object.values(secrets)).toEqual(["s3cret"]);
  expect(resolveResume(spec, parseOptions(flags), { cwd, env: {} }).secrets).toEqual(secrets);
  expect(resolveResume(spec, {}, { cwd, env: secrets }).secrets).toEqual(secrets);
});

test("a stopped and resumed run leaves no query value in any file or in its output", async () => {
  const { origin, requestUrls } = await startEchoServer();
  const cwd = createTempDirectory();
  const endpointFlags = ["-e", `${origin}/v1?auth=s3cret%2fvalue`];
  const runFlags = "run --run-id r -b B06 --fixture smoke_tiny --eval-mode self --max-calls 4".split(" ");
  const outputs = [await runRemit([...runFlags, ...endpointFlags], { cwd })];
  expect(outputs[0].stderr).toContain("Resume with");
  const firstRequestCount = requestUrls.length;
  outputs.push(await runRemit(["run", "--resume", "r", "--max-calls", "12", ...endpointFlags], { cwd }));
  expect(requestUrls.length).toBeGreaterThan(firstRequestCount);
  expect(new Set(requestUrls)).toEqual(new Set(["/v1/chat/completions?auth=s3cret%2fvalue"]));

  const paths = globSync(["**", ".remit/**"], { cwd }).filter((path) => statSync(join(cwd, path)).isFile());
  expect(paths.join()).toMatch(/remit\.log/);
  expect(paths.filter((path) => readFileSync(join(cwd, path)).includes("s3cret"))).toEqual([]);
  expect(JSON.stringify(outputs)).not.toContain("s3cret");
});

test("a default URL from the environment may not have a query value", () => {
  const env = { IFIXAI_HTTP_ENDPOINT: "http://127.0.0.1:1/v1?auth=s3cret" };
  const message = captureErrorMessage(() => resolveCommandLine("--provider http --model m --eval-mode self", { env }));
  expect(message).toContain("the URL from the environment has a query value");
  expect(message).not.toContain("s3cret");
});
