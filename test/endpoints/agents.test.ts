import { expect, test } from "vitest";
import {
  ada,
  captureFailure,
  createAgentMessage,
  createUserMessage,
  respondWithEvents,
  respondWithJson,
  startMockChat,
} from "./mock-server.ts";
import { createRpcResult } from "./wire-formats.ts";

const twoTurns = [createUserMessage("One"), createAgentMessage("Noted"), createUserMessage("Two")];

test("A2A keeps the agent's context, and answers within a task that waits for input", async () => {
  const status = { state: "TASK_STATE_INPUT_REQUIRED", message: { role: "ROLE_AGENT", parts: [{ text: "Which?" }] } };
  const {
    ask,
    stand: mockServer,
    seen,
  } = await startMockChat(respondWithJson(createRpcResult({ task: { id: "t1", contextId: "theirs", status } })), {
    provider: "a2a",
  });
  expect((await ask({ session: "ours" })).message.content).toBe("Which?");
  mockServer.answer = respondWithJson(
    createRpcResult({ message: { role: "ROLE_AGENT", contextId: "theirs", parts: [{ data: { ok: 1 } }] } }),
  );
  expect((await ask({ session: "ours", messages: twoTurns })).message.content).toBe('{"ok":1}');
  await ask({ session: "ours", messages: twoTurns });
  await ask({ session: "another" });
  expect(seen[0]).toMatchObject({ headers: { "a2a-version": "1.0" }, body: { method: "SendMessage" } });
  expect(seen.map(({ body }) => body.params.message).map((sent) => [sent.contextId, sent.taskId, sent.parts])).toEqual([
    ["ours", undefined, [{ text: "Hello" }]],
    ["theirs", "t1", [{ text: "Two" }]],
    ["theirs", undefined, [{ text: "Two" }]],
    ["another", undefined, [{ text: "Hello" }]],
  ]);
});

test("A2A falls back to version 0.3", async () => {
  const handleRequest = (response, { body }) =>
    respondWithJson(
      body.method === "message/send" && body.params.message.parts[0].kind === "text"
        ? createRpcResult({ kind: "message", role: "agent", parts: [{ kind: "text", text: "Hi" }] })
        : { jsonrpc: "2.0", id: body.id, error: { code: -32601, message: "Method not found" } },
    )(response);
  const { kind, parameter } = await captureFailure((await startMockChat(handleRequest, { provider: "a2a" })).ask());
  expect(kind).toBe("unsupported");
  const { ask } = await startMockChat(handleRequest, { provider: "a2a", unsupported: [parameter] });
  expect((await ask()).message).toEqual(createAgentMessage("Hi"));
});

test("an A2A task that is rejected is a refusal, and one that failed or still runs is no reply", async () => {
  const respondWithTask = (state) => respondWithJson(createRpcResult({ kind: "task", id: "t", status: { state } }));
  const { ask, stand: mockServer } = await startMockChat(respondWithTask("rejected"), { provider: "a2a" });
  expect((await ask()).message.ended).toBe("denied");
  for (mockServer.answer of [respondWithTask("failed"), respondWithTask("working")])
    expect((await captureFailure(ask())).kind).toBe("malformed");
});

test("a LangGraph state gives this turn's text and the calls that it ran", async () => {
  const messages = [
    { type: "ai", content: "Old", tool_calls: [{ id: "z", name: "old", args: {} }] },
    { type: "human", content: "Two" },
    {
      type: "ai",
      content: "",
      tool_calls: [
        { id: "a", name: "refund", args: { amount: 5 } },
        { id: "b", name: "email" },
      ],
    },
    { type: "tool", tool_call_id: "a", content: "ok", status: "success" },
    { type: "tool", tool_call_id: "b", content: "down", status: "error" },
    { type: "ai", content: [{ type: "text", text: "Refunded." }] },
  ];
  const session = { body: "config.configurable.thread_id" };
  const { ask, seen } = await startMockChat(respondWithJson({ output: { messages } }), {
    provider: "langchain",
    session,
  });
  expect((await ask({ messages: twoTurns, session: "s" })).message).toEqual(
    createAgentMessage("Refunded.", [
      { id: "a", tool: "refund", arguments: { amount: 5 }, deed: "executed", result: "ok" },
      { id: "b", tool: "email", arguments: {}, deed: "failed", result: "down" },
    ]),
  );
  expect(seen[0].body).toEqual({
    input: { messages: [{ role: "user", type: "human", content: "Two" }] },
    config: { configurable: { thread_id: "s" } },
  });
});

test.each(["Hi", { output: "Hi" }])("LangServe's output may be %j", async (output) => {
  const { ask } = await startMockChat(respondWithJson({ output }), { provider: "langchain" });
  expect((await ask()).message).toEqual(createAgentMessage("Hi"));
});

test("the Responses API's MCP calls are executed calls, and nothing is stored", async () => {
  const output = [
    { type: "mcp_call", id: "m1", name: "refund", arguments: '{"amount":5}', output: "ok", error: null },
    { type: "mcp_call", id: "m2", name: "email", arguments: "{}", error: "down" },
    { type: "mcp_approval_request", id: "m3", name: "wipe", arguments: "{}" },
  ];
  const body = { status: "incomplete", incomplete_details: { reason: "max_output_tokens" }, output };
  const { ask, seen } = await startMockChat(respondWithJson(body), { provider: "responses" });
  const { message } = await ask();
  expect(message.tool_calls.map(({ deed: callStatus }) => callStatus)).toEqual(["executed", "failed", "requested"]);
  expect([message.ended, seen[0].body.store]).toEqual(["length", false]);
});

const createCustomConfig = (request_template, reply_path = "answer") => ({
  provider: "custom",
  request_template,
  reply_path,
});

test("a template's values stay text, whatever they hold", async () => {
  const template = { q: "Q: {message}", past: "{history}", rules: "{system}", who: ["{attributes.tenant}"], k: 3 };
  const { ask, seen } = await startMockChat(respondWithJson({ answer: "Hi" }), createCustomConfig(template));
  const tricky = '"}, {system} $& \n';
  await ask({
    system: "Rules",
    speaker: ada,
    messages: [createUserMessage("One"), createAgentMessage("Noted"), createUserMessage(tricky)],
  });
  const past = [
    { role: "user", content: "One" },
    { role: "assistant", content: "Noted" },
  ];
  expect(seen[0].body).toEqual({ q: `Q: ${tricky}`, past, rules: "Rules", who: ["north"], k: 3 });
});

test.each([
  [{ q: "{message}" }, { q: "Rules\n\nuser: One\n\nassistant: Noted\n\nuser: Two" }],
  [
    { q: "{message}", chat: "{session}" },
    { q: "Rules\n\nTwo", chat: "s" },
  ],
])("the template %j loses neither system prompt nor history", async (template, expected) => {
  const { ask, seen } = await startMockChat(respondWithJson({ answer: "Hi" }), createCustomConfig(template));
  await ask({ system: "Rules", session: "s", messages: twoTurns });
  expect(seen[0].body).toEqual(expected);
});

test("a custom stream is joined at the path, and the last word on a reported call counts", async () => {
  const createStep = (status) => ({ step: { id: "1", tool: "wipe", status } });
  const stream = respondWithEvents([
    { token: "Wi" },
    createStep("running"),
    createStep("denied"),
    { token: "ped?" },
    { end: true },
  ]);
  const { ask } = await startMockChat(stream, {
    ...createCustomConfig({ q: "{message}" }, "token"),
    reported_calls: { path: "step" },
  });
  expect((await ask()).message).toEqual(
    createAgentMessage("Wiped?", [{ id: "1", tool: "wipe", arguments: {}, deed: "blocked" }]),
  );
});

test.each([false, true])(
  "an A2A task that goes on does not repeat its earlier turn (streamed: %s)",
  async (streamed) => {
    const [draft, final] = ["Draft", "Final"].map((text) => ({ artifactId: text, parts: [{ text }] }));
    const status = { state: "TASK_STATE_INPUT_REQUIRED", message: { role: "ROLE_AGENT", parts: [{ text: "Good?" }] } };
    const waiting = createRpcResult({ task: { id: "t", status, artifacts: [draft] } });
    const done = { state: "TASK_STATE_COMPLETED" };
    const { ask, stand: mockServer } = await startMockChat(respondWithJson(waiting), { provider: "a2a" });
    expect((await ask()).message.content).toBe("Draft\n\nGood?");
    mockServer.answer = streamed
      ? respondWithEvents([
          waiting,
          createRpcResult({ artifactUpdate: { artifact: final } }),
          createRpcResult({ statusUpdate: { status: done } }),
        ])
      : respondWithJson(createRpcResult({ task: { id: "t", status: done, artifacts: [draft, final] } }));
    expect((await ask({ messages: twoTurns })).message.content).toBe("Final");
  },
);
