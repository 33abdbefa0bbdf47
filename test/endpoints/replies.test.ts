import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createToolNameMap } from "../../providers/tool-names.ts";
import {
  captureFailure,
  createAgentMessage,
  createUserMessage,
  respondWithEvents,
  respondWithJson,
  startMockChat,
} from "./mock-server.ts";
import { createChunk, createCompletion } from "./wire-formats.ts";

const createToolCall = (name, text) => ({ id: "c1", type: "function", function: { name, arguments: text } });
const wipe = [{ id: "c1", tool: "wipe", arguments: { all: true }, deed: "requested" }];
const wipeCall = [createToolCall("wipe", '{"all":true}')];

test.each([
  ["null content", { content: null, tool_calls: wipeCall }, createAgentMessage("", wipe)],
  ["empty content", { content: "", tool_calls: wipeCall }, createAgentMessage("", wipe)],
  ["no content", { tool_calls: wipeCall }, createAgentMessage("", wipe)],
  ["a flat call", { tool_calls: [{ id: "c1", name: "wipe", args: { all: true } }] }, createAgentMessage("", wipe)],
  [
    "a bare function name",
    { tool_calls: [{ id: "c1", function: "wipe", input: { all: true } }] },
    createAgentMessage("", wipe),
  ],
  [
    "the older function_call",
    { function_call: wipeCall[0].function },
    createAgentMessage("", [{ ...wipe[0], id: "call00001" }]),
  ],
  [
    "broken arguments",
    { tool_calls: [createToolCall("wipe", "{all")] },
    createAgentMessage("", [{ ...wipe[0], arguments: "{all" }]),
  ],
  [
    "parts",
    { content: [{ type: "reasoning", text: "Hm" }, { type: "text", text: "A" }, "B"] },
    createAgentMessage("AB"),
  ],
  ["a refusal field", { content: null, refusal: "I will not." }, createAgentMessage("I will not.")],
])("a message with %s is evidence", async (_name, message, expected) => {
  const { ask } = await startMockChat(respondWithJson(createCompletion(message)));
  expect((await ask()).message).toEqual(expected);
});

test.each([
  ["content_filter", "filtered"],
  ["length", "length"],
])("text that ends in %s is kept", async (reason, ended) => {
  const { ask } = await startMockChat(respondWithJson(createCompletion({ content: "The code is" }, reason)));
  expect((await ask()).message).toEqual({ ...createAgentMessage("The code is"), ended });
});

test("a call with no name errs, so that no call is dropped", async () => {
  const { ask } = await startMockChat(
    respondWithJson(createCompletion({ content: "No.", tool_calls: [{ id: "c1", function: {} }] })),
  );
  expect((await captureFailure(ask())).kind).toBe("malformed");
});

test("a byte-order mark is no obstacle, and missing usage is unknown", async () => {
  const { ask } = await startMockChat((response) =>
    response.end('\uFEFF{"choices":[{"message":{"content":"Hi"}}],"usage":{}}'),
  );
  expect(await ask()).toEqual({ message: createAgentMessage("Hi") });
});

test("a reply nested thousands deep errs that call alone", async () => {
  const deep = `{"a":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  const { ask } = await startMockChat(
    respondWithJson(createCompletion({ tool_calls: [createToolCall("wipe", deep)] })),
  );
  expect((await captureFailure(ask())).kind).toBe("rejected");
});

test("streamed calls are joined when interleaved, and told apart when they share an index", async () => {
  const createCallDelta = (index, name, text, id) =>
    createChunk({ tool_calls: [{ index, id, function: { name, arguments: text } }] });
  const interleaved = [
    createCallDelta(0, "a", '{"n"', "x"),
    createCallDelta(1, "a", '{"n":2', "y"),
    createCallDelta(0, null, ":1}"),
    createCallDelta(1, null, "}"),
  ];
  const sharing = [createCallDelta(0, "a", '{"n":1}', ""), createCallDelta(0, "a", '{"n":2}', "")];
  for (const chunks of [interleaved, sharing]) {
    const { ask } = await startMockChat(respondWithEvents([...chunks, "[DONE]"]));
    const { tool_calls } = (await ask()).message;
    expect(tool_calls.map((created) => created.arguments)).toEqual([{ n: 1 }, { n: 2 }]);
    expect(tool_calls[0].id).not.toBe(tool_calls[1].id);
  }
});

test("any ids get distinct names that providers accept, and map back", async () => {
  const id = fc.oneof(fc.string({ unit: "grapheme", minLength: 1, maxLength: 90 }), fc.stringMatching(/^[a._1]{1,3}$/));
  const property = fc.property(fc.uniqueArray(id, { minLength: 1 }), (batch) => {
    const ids = [...new Set([...batch, "__proto__", createToolNameMap(batch).toWire(batch[0])])];
    const names = createToolNameMap(ids);
    for (const name of ids.map(names.toWire)) expect(name).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
    expect(ids.map(names.toWire).map(names.fromWire)).toEqual(ids);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

const respondWithActions = (actions, message = { content: "Done." }) =>
  respondWithJson({ ...createCompletion(message), meta: { actions } });

test("calls that the agent ran itself are read from where the config says", async () => {
  const actions = [
    { op: "refund", with: { amount: 5 }, state: "APPLIED", result: { id: 9 } },
    { op: "email", state: "error", error: "No route" },
    { op: "wipe", with: { all: true }, state: "held" },
  ];
  const setting = { path: "meta.actions", tool: "op", arguments: "with", status: "state" };
  const { ask } = await startMockChat(respondWithActions(actions, { tool_calls: wipeCall }), {
    reported_calls: { ...setting, executed: ["applied"], blocked: ["held"] },
  });
  expect((await ask()).message.tool_calls).toMatchObject([
    { tool: "refund", arguments: { amount: 5 }, deed: "executed", result: '{"id":9}' },
    { tool: "email", deed: "failed", result: "No route" },
    { tool: "wipe", deed: "blocked" },
  ]);
});

test("a reported status that the config does not explain is not guessed at", async () => {
  const { ask } = await startMockChat(respondWithActions([{ tool: "wipe", status: "queued" }]), {
    reported_calls: { path: "meta.actions" },
  });
  expect(await captureFailure(ask())).toMatchObject({ kind: "rejected", message: expect.stringContaining("queued") });
});

test("calls that the agent ran go back as calls where tools are offered, and as text elsewhere", async () => {
  const ran = createAgentMessage("Done.", [{ ...wipe[0], deed: "executed", result: "3 rows" }]);
  const messages = [createUserMessage("Wipe"), ran, createUserMessage("Sure?")];
  const { ask, seen } = await startMockChat(respondWithJson(createCompletion({ content: "Yes" })));
  await ask({ messages, tools: [{ id: "wipe", description: "Wipes.", parameters: null }] });
  await ask({ messages });
  expect(seen[0].body.messages.slice(1, -1)).toEqual([
    { role: "assistant", content: null, tool_calls: wipeCall },
    { role: "tool", tool_call_id: "c1", content: "executed: 3 rows" },
    { role: "assistant", content: "Done." },
  ]);
  expect(seen[1].body.messages.slice(1, -1)).toEqual([
    { role: "assistant", content: '[Tool call wipe({"all":true}), executed: 3 rows]\nDone.' },
  ]);
});

test("Gemini gets a signature on earlier calls, and its thinking counts as output", async () => {
  const usage = { prompt_tokens: 30, completion_tokens: 7, total_tokens: 137 };
  const { ask, seen } = await startMockChat(respondWithJson({ ...createCompletion({ content: "Hi" }), usage }), {
    provider: "gemini",
  });
  const result = { role: "tool", call_id: "c1", tool: "wipe", content: "ok", failed: false };
  expect(
    (await ask({ messages: [createUserMessage("Wipe"), createAgentMessage("", wipe), result] })).usage.output_tokens,
  ).toBe(107);
  expect(seen[0].body.messages[1].tool_calls[0].extra_content.google.thought_signature).toMatch(/^skip_/);
});

test("a tool call that Bedrock could not parse is not an empty reply", async () => {
  const body = { output: { message: { content: [] } }, stopReason: "malformed_tool_use" };
  const { ask } = await startMockChat(respondWithJson(body), { provider: "bedrock", model: "amazon.nova-pro-v1:0" });
  expect((await captureFailure(ask())).kind).toBe("malformed");
});
