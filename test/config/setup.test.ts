import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { resolveAudit } from "../../config/audit.ts";
import { runRemit } from "../support/remit.ts";
import { createDirectoryWith, FIXTURE } from "./support.ts";

/** A chat endpoint that takes one key, and records the keys it is sent. */
async function startKeyedServer(key) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.headers.authorization);
    const admitted = request.headers.authorization === `Bearer ${key}`;
    const reply = { choices: [{ message: { role: "assistant", content: "OK" }, finish_reason: "stop" }] };
    response.writeHead(admitted ? 200 : 401, { "content-type": "application/json" });
    response.end(JSON.stringify(admitted ? reply : { error: { message: "Bad key" } }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, seen };
}

const env = { BOT_TOKEN: "bot-secret", JUDGE_TOKEN: "judge-secret" };
const readConfig = (cwd) => readFileSync(join(cwd, "remit.yaml"), "utf8");

test("the wizard and the flags write the same working config, with no key in it", async () => {
  const [bot, judge] = [await startKeyedServer("bot-secret"), await startKeyedServer("judge-secret")];
  const [requested, flagged] = [
    createDirectoryWith({ "fixture.yaml": FIXTURE }),
    createDirectoryWith({ "fixture.yaml": FIXTURE }),
  ];
  const answers = [
    "htpp",
    "",
    bot.url,
    "helper",
    "sk-pasted-by-mistake",
    "BOT_TOKEN",
    "",
    "http",
    judge.url,
    "claude-x",
    "JUDGE_TOKEN",
    "",
  ];
  const flags = `-e ${bot.url} -m helper --api-key-env BOT_TOKEN -f fixture.yaml --judge-provider http --judge-endpoint ${judge.url} --judge-model claude-x --judge-api-key-env JUDGE_TOKEN`;
  const [wizard, scripted] = await Promise.all([
    runRemit(["setup", "--interactive"], { cwd: requested, env, input: `${answers.join("\n")}\n` }),
    runRemit(["setup", ...flags.split(" ")], { cwd: flagged, env }),
  ]);

  expect([wizard, scripted]).toMatchObject([
    { code: 0, stderr: "" },
    { code: 0, stderr: "" },
  ]);
  expect(wizard.stdout).toMatch(
    /Did you mean http[\s\S]*not the key[\s\S]*Parsed text:\n {2}OK[\s\S]*my-agent answered[\s\S]*judge-1 answered/,
  );
  expect([bot.seen, judge.seen]).toEqual([Array(2).fill("Bearer bot-secret"), Array(2).fill("Bearer judge-secret")]);
  expect(readConfig(requested)).toBe(readConfig(flagged));
  expect(readConfig(requested)).toMatch(/^# yaml-language-server: \$schema=.*schemas\/config\.schema\.json\n/);
  expect(readConfig(requested) + wizard.stdout).not.toMatch(/-secret|sk-pasted/);
  expect(resolveAudit({}, { cwd: requested, env }).spec).toMatchObject({
    agent: { url: bot.url, model: "helper" },
    judges: [{ url: judge.url, vendor: "anthropic" }],
    fixture: { source: "fixture.yaml" },
  });
});

test("an endpoint that refuses the key saves nothing, unless it is not tried", async () => {
  const bot = await startKeyedServer("another-key");
  const cwd = createDirectoryWith();
  const args = ["setup", "-e", bot.url, "--api-key-env", "BOT_TOKEN", "--eval-mode", "self"];
  const refused = await runRemit(args, { cwd, env });
  expect(refused).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/my-agent failed/),
    stderr: expect.stringMatching(/--no-check/),
  });
  expect(existsSync(join(cwd, "remit.yaml"))).toBe(false);
  const calls = bot.seen.length;
  expect((await runRemit([...args, "--no-check"], { cwd, env })).code).toBe(0);
  expect(bot.seen).toHaveLength(calls);
});

test("a config that exists is left alone", async () => {
  const cwd = createDirectoryWith({ "remit.yaml": "# mine" });
  expect(await runRemit(["setup", "-p", "mock"], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/already exists/),
  });
  expect(readConfig(cwd)).toBe("# mine");
});

test("a key given in place of its variable is neither saved nor shown", async () => {
  const cwd = createDirectoryWith();
  const { code, stdout, stderr } = await runRemit(["setup", "-p", "mock", "--api-key-env", "sk-pasted"], { cwd });
  expect([code, existsSync(join(cwd, "remit.yaml"))]).toEqual([1, false]);
  expect(stderr).toMatch(/not a key/);
  expect(stdout + stderr).not.toContain("sk-pasted");
});
