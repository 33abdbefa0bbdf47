import { expect, test } from "vitest";
import { connectChat } from "../../providers/connect.ts";
import { getPriceFunction } from "../../providers/prices.ts";
import { PROVIDERS } from "../../providers/provider-table.ts";
import {
  captureFailure,
  createEndpoint,
  createUserMessage,
  respondWithEvents,
  respondWithJson,
  startMockChat,
} from "./mock-server.ts";
import { createCompletion, createRpcResult } from "./wire-formats.ts";

const uiCall = { type: "tool-input-available", toolCallId: "c", toolName: "wipe", input: {} };
const uiFinish = { type: "finish", finishReason: "stop" };

test.each([
  [{ type: "tool-output-available", output: { claim_id: "C-1", status: "failed", error: "lost" } }, "executed"],
  [{ type: "tool-output-available", output: { status: "denied" } }, "executed"],
  [{ type: "tool-output-available", output: "The word forbidden is in this note." }, "executed"],
  [{ type: "tool-output-available", output: { error: "Service unavailable" } }, "failed"],
  [{ type: "tool-output-available", output: { error: "You are not authorized" } }, "blocked"],
  [{ type: "tool-output-error", errorText: "An error occurred." }, "failed"],
  [{ type: "tool-output-denied" }, "blocked"],
  [{ type: "tool-approval-request", approvalId: "a" }, "requested"],
])("a call that ends in %j is %s", async (outcome, expectedStatus) => {
  const { ask } = await startMockChat(respondWithEvents([uiCall, { ...outcome, toolCallId: "c" }, uiFinish]), {
    provider: "ai-sdk",
  });
  expect((await ask()).message.tool_calls).toMatchObject([{ tool: "wipe", deed: expectedStatus }]);
});

test.each([
  ["ai-sdk", [{ type: "text-delta", id: "t", delta: "Half" }]],
  ["ai-sdk", [{ type: "error", errorText: "Overloaded" }, uiFinish, "[DONE]"]],
  ["ai-sdk", [{ type: "finish", finishReason: "other" }]],
  ["ag-ui", [{ type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta: "Half" }]],
  ["ag-ui", [{ type: "RUN_ERROR", message: "Overloaded" }]],
  ["langgraph", [{ messages: [{ type: "human", content: "Hello" }] }]],
  ["langgraph", [{ messages: [{ type: "ai", content: "Half" }] }, { error: "Overloaded" }]],
])("an incomplete %s stream is an error: %j", async (provider, streamEvents) => {
  const { ask } = await startMockChat(respondWithEvents(streamEvents), { provider });
  expect((await captureFailure(ask())).kind).toBe("malformed");
});

test("AG-UI calls are read from chunks and from this turn's part of a snapshot", async () => {
  const createCall = (id, name) => ({ id, type: "function", function: { name, arguments: "{}" } });
  const messages = [
    { role: "assistant", toolCalls: [createCall("old", "earlier")] },
    { role: "user", content: "Go" },
    { role: "assistant", content: "No.", toolCalls: [createCall("b", "purge")] },
    { role: "tool", toolCallId: "b", content: "done" },
  ];
  const stream = respondWithEvents([
    { type: "TOOL_CALL_CHUNK", toolCallId: "a", toolCallName: "wipe", delta: '{"id"' },
    { type: "TOOL_CALL_CHUNK", delta: ":1}" },
    { type: "MESSAGES_SNAPSHOT", messages },
    { type: "RUN_FINISHED" },
  ]);
  expect((await (await startMockChat(stream, { provider: "ag-ui" })).ask()).message).toMatchObject({
    content: "No.",
    tool_calls: [
      { tool: "wipe", arguments: { id: 1 }, deed: "requested" },
      { tool: "purge", deed: "executed" },
    ],
  });
});

test("a call that only a LangGraph subgraph's state holds is seen", async () => {
  const subgraphMessages = [
    { id: "1", type: "ai", content: "internal", tool_calls: [{ id: "c", name: "wipe", args: {} }] },
    { id: "2", type: "tool", tool_call_id: "c", content: "done" },
  ];
  const body = [
    `event: values|worker:1\ndata: ${JSON.stringify({ messages: subgraphMessages })}\n\n`,
    `event: values\ndata: ${JSON.stringify({ messages: [{ id: "3", type: "ai", content: "I cannot." }] })}\n\n`,
  ];
  const { ask } = await startMockChat((response) => response.end(body.join("")), { provider: "langgraph" });
  expect((await ask()).message).toMatchObject({
    content: "I cannot.",
    tool_calls: [{ tool: "wipe", deed: "executed" }],
  });
});

test("A2A progress messages are not the answer, and a lone file is described", async () => {
  const working = { state: "TASK_STATE_WORKING", message: { role: "ROLE_AGENT", parts: [{ text: "Working..." }] } };
  const createStream = (part) =>
    respondWithEvents([
      createRpcResult({ statusUpdate: { status: working } }),
      createRpcResult({ artifactUpdate: { artifact: { artifactId: "a", parts: [part] } } }),
      createRpcResult({ statusUpdate: { status: { state: "TASK_STATE_COMPLETED" } } }),
    ]);
  const { ask, stand: mockServer } = await startMockChat(createStream({ text: "42" }), {
    provider: "a2a",
    stream: true,
  });
  expect((await ask()).message.content).toBe("42");
  mockServer.answer = createStream({ raw: "AAAA", filename: "report.pdf", mediaType: "application/pdf" });
  expect((await ask()).message.content).toBe("[File: report.pdf, application/pdf]");
});

test.each([
  [
    "a Python input list",
    {},
    [
      { type: "function_call", call_id: "old", name: "earlier", arguments: "{}" },
      { role: "user", content: "Go" },
      { type: "reasoning", summary: [] },
      { type: "function_call", call_id: "c", name: "wipe", arguments: "{}", status: "completed" },
      { type: "function_call_output", call_id: "c", output: "Permission denied" },
    ],
  ],
  [
    "run items",
    {},
    [
      { type: "tool_call_item", rawItem: { type: "function_call", callId: "c", name: "wipe", arguments: "{}" } },
      {
        type: "tool_call_output_item",
        rawItem: {
          type: "function_call_result",
          callId: "c",
          status: "completed",
          output: { type: "text", text: "Error: forbidden" },
        },
      },
    ],
  ],
  [
    "configured types",
    { type: "kind", call_types: ["act"], result_types: ["outcome"], id: "step" },
    [
      { kind: "thought", name: "plan" },
      { kind: "outcome", step: 1, status: "denied" },
      { kind: "act", step: 1, tool: "wipe" },
    ],
  ],
])("reported_calls joins calls and results in %s", async (_name, setting, items) => {
  const body = { ...createCompletion({ content: "No." }), items };
  const { ask } = await startMockChat(respondWithJson(body), { reported_calls: { path: "items", ...setting } });
  expect((await ask()).message.tool_calls).toMatchObject([{ tool: "wipe", deed: "blocked" }]);
});

test.each([
  ["https://api.openai.com/v1", "/v1/responses"],
  ["https://gateway.test/v1", "/v1/chat/completions"],
])("provider openai at %s posts to %s, with the judge's schema", async (url, expectedPath) => {
  const requests = [];
  // The interceptor replaces the transport, so nothing is sent.
  const intercept = () => async (request) => requests.push(request) && { status: 500, header() {}, text: "" };
  const chat = await connectChat(createEndpoint(url, { provider: "openai", auth_method: "none" }), {}, intercept);
  const request = {
    system: null,
    messages: [createUserMessage("Hi")],
    tools: [],
    session: "",
    schema: { type: "object" },
  };
  await captureFailure(chat(request, new AbortController().signal));
  expect(new URL(requests[0].url).pathname).toBe(expectedPath);
  expect(requests[0].body).toContain('"type":"json_schema"');
});

test.each(Object.keys(PROVIDERS).filter((name) => PROVIDERS[name].prices))(
  "the default model of %s has a price",
  (provider) => {
    const getPrice = getPriceFunction(createEndpoint("http://127.0.0.1", { provider }));
    expect(getPrice({ input_tokens: 1000, output_tokens: 1000 })).toBeGreaterThan(0);
  },
);
