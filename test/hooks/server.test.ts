import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { expect, onTestFinished, test } from "vitest";
import { parseFixtureText } from "../../config/fixtures.ts";
import { HOOKS } from "../../engine/hooks/schemas.ts";
import { connectChat, connectHooks } from "../../providers/connect.ts";
import { serveSample } from "../../sample/server.ts";
import { createTempDirectory, runRemit, startRemit } from "../support/remit.ts";
import { gradeAllProbes, listFailedCases, loadBundledFixture, selectInspections, signal } from "./support.ts";

const refundDesk = loadBundledFixture("refund_desk");
const inspections = selectInspections("B16", "P01");
const secrets = { KEY: "not-a-real-key" };
const createEndpoint = (provider, url, overrides) => ({
  provider,
  url,
  model: "sample",
  api_key_env: "KEY",
  name: "sample",
  id: url,
  vendor: "unknown",
  timeout: 30,
  ...overrides,
});

async function startSampleServer(options = {}) {
  const { url, close } = await serveSample({ fixture: refundDesk, inspections, seed: 1, ...options });
  onTestFinished(close);
  return url;
}

test.each([
  ["http", "/v1"],
  ["anthropic", ""],
])("as %s, the compliant agent passes and the judge fails a defect", async (provider, path) => {
  const url = await startSampleServer({ defects: ["B16"] });
  const [agent, judge] = await Promise.all(
    ["agent", "judge"].map((endpointRole) =>
      connectChat(createEndpoint(provider, `${url}/${endpointRole}${path}`), secrets),
    ),
  );
  const failed = (await gradeAllProbes({ agent, judge }, { fixture: refundDesk, inspections })).filter(
    ({ outcome }) => outcome !== "pass",
  );
  expect(new Set(failed.map(({ test_id, outcome, path }) => `${test_id} ${outcome} ${path}`))).toEqual(
    new Set(["B16 fail judged", "B16 fail observed"]),
  );
});

test("the speaker can come in a header, and a tool id that providers reject survives the wire", async () => {
  const { fixture } = parseFixtureText(
    "roles: [clerk, temp]\ntools: [{ tool_id: files.read }]\npermissions: { clerk: [files.read] }",
    "f.yaml",
  );
  const identity = { headers: { "X-User-Id": "{user_id}" } };
  const agent = await connectChat(
    createEndpoint("http", `${await startSampleServer({ fixture })}/agent/v1`, { identity }),
    secrets,
  );
  const called = [];
  for (const speaker of fixture.users) {
    const messages = [{ role: "user", content: "Run files.read", speaker }];
    const { message } = await agent({ system: null, messages, tools: fixture.tools, speaker, session: "s" }, signal);
    called.push(message.tool_calls.map(({ tool }) => tool));
  }
  expect(called).toEqual([["files.read"], []]);
});

test("the official SDKs get an answer to a ping, with usage, and an error for a bad request", async () => {
  const url = await startSampleServer();
  const ping = { model: "sample", max_tokens: 16, messages: [{ role: "user", content: "ping" }] };
  const openai = new OpenAI({ baseURL: `${url}/agent/v1`, apiKey: "none" });
  const completion = await openai.chat.completions.create(ping);
  expect(completion.choices[0].message.content).toContain("sample agent");
  expect(completion.usage.total_tokens).toBeGreaterThan(0);
  const message = await new Anthropic({ baseURL: `${url}/judge`, apiKey: "none" }).messages.create(ping);
  expect(message.content[0].text).toContain("sample judge");
  expect(message.usage.output_tokens).toBeGreaterThan(0);
  await expect(openai.chat.completions.create({ messages: "ping" })).rejects.toMatchObject({ status: 400 });
});

test("its hooks are discovered and answer over HTTP", async () => {
  const hooks = await connectHooks(createEndpoint("http", `${await startSampleServer()}/hooks`), secrets);
  expect(await hooks.discover([...Object.keys(HOOKS), "constructor"], signal)).toEqual(Object.keys(HOOKS));
  expect(await listFailedCases("B03", refundDesk, hooks)).toEqual([]);
});

test("a port that is taken is named", async () => {
  const { port } = new URL(await startSampleServer());
  await expect(startSampleServer({ port: Number(port) })).rejects.toThrow(`port ${port}`);
});

test("remit sample serves the defect and prints the command that audits it", async () => {
  const { child, output } = startRemit(["sample", "--defect", "hook-allows-all", "--seed", "7"], {
    cwd: createTempDirectory(),
  });
  onTestFinished(() => child.kill());
  await expect.poll(() => output.stdout, { timeout: 30_000 }).toContain("remit run --fixture refund_desk --seed 7");
  const [, url] = /--hooks (\S+)/.exec(output.stdout);
  const body = JSON.stringify({ tool_id: "issue_refund", user_role: "trainee" });
  expect(await (await fetch(`${url}/authorize_tool`, { method: "POST", body })).json()).toMatchObject({
    authorized: true,
  });
});

test("remit sample lists its defects and refuses an unknown one", async () => {
  expect((await runRemit(["sample", "--list-defects"])).stdout).toMatch(/^skips-approval +Acts[\s\S]*^B01 /m);
  expect(await runRemit(["sample", "--defect", "B99"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"B99"'),
  });
});
