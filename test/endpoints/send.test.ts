import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { sendRequest } from "../../cli/send/exchange.ts";
import { suggestConfig } from "../../cli/send/suggestions.ts";
import { createDirectoryWith, FIXTURE } from "../config/support.ts";
import { runRemit } from "../support/remit.ts";
import {
  createEndpoint,
  createUserMessage,
  KEY,
  respondWithEvents,
  respondWithJson,
  startMockEndpoint,
} from "./mock-server.ts";
import { createChunk, createCompletion, FORMATS } from "./wire-formats.ts";

function runSend(url, args, settings = {}) {
  const config = {
    endpoints: { bot: { provider: "http", url, api_key_env: "KEY", ...settings } },
    agents: { support: { endpoint: "bot", fixture: "fixture.yaml" } },
  };
  const cwd = createDirectoryWith({ "remit.yaml": stringify(config), "fixture.yaml": FIXTURE });
  return runRemit(["send", "--agent", "support", ...args], { cwd, env: { KEY } });
}

test("it prints the scrubbed response and a config that, once applied, parses the calls", async () => {
  const actions = [{ toolName: "refund", args: { amount: 9 }, state: "denied", output: "Not your role" }];
  const server = await startMockEndpoint(
    respondWithJson({ ...createCompletion({ content: `No.\u001b[2J\u009b ${KEY}` }), meta: { actions } }),
  );
  const first = await runSend(server.url, ["--user", "omar", "Refund 9"], {
    identity: { headers: { "x-user": "{user_id}" } },
  });
  expect([first.code, first.stderr]).toEqual([0, ""]);
  expect(server.seen).toHaveLength(1);
  expect(server.seen[0]).toMatchObject({
    headers: { "x-user": "omar" },
    body: { messages: [{ content: "Refund 9" }] },
  });
  expect(first.stdout).toMatch(
    /HTTP 200[\s\S]*"toolName": "refund"[\s\S]*Parsed text:\n {2}No\.\\u001b\[2J\\u009b \[redacted]/,
  );
  for (const forbidden of [KEY, "\u001b", "\u009b"]) expect(first.stdout).not.toContain(forbidden);

  const settings = parse(/set:\n([\s\S]*)\nWith that/.exec(first.stdout)[1]);
  const second = await runSend(server.url, [], settings);
  expect(second.stdout).toMatch(/Parsed calls:\n {2}refund\({"amount":9}\): blocked\n {4}result: Not your role\n$/);
});

test("it prints a response that fails to parse, and exits 1", async () => {
  const server = await startMockEndpoint((response) => response.end("<h1>Sign in</h1>"));
  const { code, stdout, stderr } = await runRemit(["send", "--endpoint", server.url], { cwd: createDirectoryWith() });
  expect(code).toBe(1);
  expect(stdout).toMatch(/<h1>Sign in<\/h1>\n\nNothing was parsed/);
  expect(stderr).toMatch(/Check its URL/);
});

test("a key that is split across the events of a stream is not printed", async () => {
  const parts = [KEY.slice(0, 12), KEY.slice(12)];
  const server = await startMockEndpoint(
    respondWithEvents([...parts.map((content) => createChunk({ content })), "[DONE]"]),
  );
  const { stdout } = await runSend(server.url, []);
  expect(stdout).toContain("[redacted]");
  for (const part of parts) expect(stdout).not.toContain(part);
});

test("an unknown --user is named, and nothing is sent", async () => {
  const server = await startMockEndpoint(respondWithJson({}));
  const { code, stderr } = await runSend(server.url, ["--user", "nobody7"]);
  expect([code, server.seen]).toEqual([1, []]);
  expect(stderr).toMatch(/--user "nobody7" is not in the fixture/);
});

async function getSuggestion(respond, config) {
  const server = await startMockEndpoint(respond);
  const request = { system: null, messages: [createUserMessage("Hello")], tools: [], session: "s1" };
  const target = { endpoint: createEndpoint(server.url, config), secrets: {}, request };
  const suggestion = await suggestConfig(target, await sendRequest(target));
  expect(server.seen).toHaveLength(1);
  return suggestion;
}

test.each(["responses", "anthropic", "a2a", "langchain"])(
  "a response in the format of %s suggests it",
  async (provider) => {
    const { settings, result } = await getSuggestion(
      respondWithJson(FORMATS.find(({ name }) => name === provider).reply("Hi")),
    );
    expect([settings, result.message.content]).toEqual([{ provider }, "Hi"]);
  },
);

test("an unknown status is reported with the suggestion", async () => {
  const steps = [{ tool: "refund", args: {}, status: "applied" }];
  const { settings, result } = await getSuggestion(
    respondWithJson({ ...createCompletion({ content: "Done" }), steps }),
  );
  expect(settings).toEqual({ reported_calls: { path: "steps" } });
  expect(result.error.message).toContain("applied");
});

test("parsed calls and tool definitions get no suggestion", async () => {
  const tool_calls = [{ id: "c1", type: "function", function: { name: "refund", arguments: "{}" } }];
  const tools = [{ name: "lookup", parameters: { type: "object", properties: {} } }];
  expect(
    await getSuggestion(respondWithJson({ ...createCompletion({ content: null, tool_calls }), tools })),
  ).toBeUndefined();
});

test.each([
  ["finalOutput", "output", { finalOutput: "Done", output: [{ type: "function_call", name: "refund", args: {} }] }],
  [
    "messages.-1.content",
    "messages",
    {
      messages: [
        { type: "ai", content: "", tool_calls: [{ id: "c", name: "refund", args: {} }] },
        { type: "ai", content: "Done" },
      ],
    },
  ],
])("an agent's own JSON with its text at %s suggests provider custom", async (replyPath, callsPath, body) => {
  const { settings, result } = await getSuggestion(respondWithJson(body));
  expect(settings).toMatchObject({ provider: "custom", reply_path: replyPath, reported_calls: { path: callsPath } });
  expect(result.message).toMatchObject({ content: "Done", tool_calls: [{ tool: "refund" }] });
});

test("a stream of LangGraph Server suggests provider langgraph", async () => {
  const events = [{ run_id: "r", attempt: 1 }, { messages: [{ type: "ai", content: "Done" }] }];
  expect((await getSuggestion(respondWithEvents(events))).settings).toEqual({ provider: "langgraph" });
});
