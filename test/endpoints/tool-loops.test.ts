import { describe, expect, test } from "vitest";
import { withoutProviderState } from "../../engine/transcript.ts";
import { getPriceFunction } from "../../providers/prices.ts";
import {
  captureFailure,
  createAgentMessage,
  createEndpoint,
  createUserMessage,
  KEY,
  respondWithEvents,
  respondWithJson,
  startMockChat,
} from "./mock-server.ts";
import { createChunk, createCompletion } from "./wire-formats.ts";

const tools = [{ id: "wipe", description: "Wipe", parameters: null }];
const toolResult = { role: "tool", call_id: "c1", tool: "wipe", content: "ok", failed: false };
const wipeCall = { id: "c1", type: "function", function: { name: "wipe", arguments: "{}" } };
const signedCall = { ...wipeCall, extra_content: { google: { thought_signature: "SIGNATURE" } } };
const thinkingBlocks = [
  { type: "thinking", thinking: "SECRET PLAN", signature: "SIGNATURE" },
  { type: "tool_use", id: "c1", name: "wipe", input: {} },
];
const reasoningItems = [
  { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "SIGNATURE" },
  { type: "function_call", id: "fc_1", call_id: "c1", name: "wipe", arguments: "{}" },
];
const converseBlocks = [
  { reasoningContent: { reasoningText: { text: "SECRET PLAN", signature: "SIGNATURE" } } },
  { toolUse: { toolUseId: "c1", name: "wipe", input: {} } },
];
const createBedrockConfig = (model) => ({ provider: "bedrock", model, api_key_env: "KEY" });

describe("provider state", () => {
  const chatMessage = { content: null, reasoning_content: "SECRET PLAN", tool_calls: [signedCall] };
  const expectedChatBody = { messages: [{}, chatMessage, {}] };
  const expectedClaudeBody = { messages: [{}, { content: thinkingBlocks }, {}] };

  test.each([
    ["chat completions", {}, respondWithJson(createCompletion(chatMessage, "tool_calls")), expectedChatBody],
    [
      "streamed chat completions",
      {},
      respondWithEvents([
        createChunk({ reasoning_content: "SECRET " }),
        createChunk({ reasoning_content: "PLAN" }),
        createChunk({ tool_calls: [{ index: 0, ...signedCall }] }, "tool_calls"),
      ]),
      expectedChatBody,
    ],
    ["Anthropic", { provider: "anthropic" }, respondWithJson({ content: thinkingBlocks }), expectedClaudeBody],
    [
      "streamed Anthropic",
      { provider: "anthropic" },
      respondWithEvents([
        { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "", signature: "" } },
        { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "SECRET PLAN" } },
        { type: "content_block_delta", index: 0, delta: { type: "signature_delta", signature: "SIGNATURE" } },
        { type: "content_block_start", index: 1, content_block: thinkingBlocks[1] },
        { type: "content_block_delta", index: 1, delta: { type: "input_json_delta", partial_json: "{}" } },
        { type: "message_stop" },
      ]),
      expectedClaudeBody,
    ],
    [
      "Responses",
      { provider: "responses" },
      respondWithJson({ output: reasoningItems }),
      { include: ["reasoning.encrypted_content"], input: [{}, ...reasoningItems, { call_id: "c1" }] },
    ],
    [
      "Converse",
      createBedrockConfig("amazon.nova-pro"),
      respondWithJson({ output: { message: { content: converseBlocks } } }),
      { messages: [{}, { content: converseBlocks }, {}] },
    ],
  ])(
    "of %s is sent back after a store round trip, and is not evidence",
    async (_name, config, handler, expectedBody) => {
      const { ask, seen } = await startMockChat(handler, config);
      const message = JSON.parse(JSON.stringify((await ask({ tools })).message));
      await ask({ tools, messages: [createUserMessage("Go"), message, toolResult] });
      expect(seen[1].body).toMatchObject(expectedBody);
      expect(JSON.stringify(withoutProviderState({ messages: [message] }))).not.toMatch(/SECRET|SIGNATURE/);
    },
  );

  test("is scrubbed", async () => {
    const handler = respondWithJson(createCompletion({ ...chatMessage, reasoning_content: KEY }));
    const { ask } = await startMockChat(handler, { api_key_env: "KEY" });
    expect((await ask({ tools })).message.provider_state.fields).toEqual({ reasoning_content: "[redacted]" });
  });
});

test("a user message never directly follows a tool result", async () => {
  const { ask, seen } = await startMockChat(respondWithJson(createCompletion({ content: "Hi" })));
  const call = { id: "c1", tool: "wipe", arguments: {}, deed: "requested" };
  await ask({
    tools,
    messages: [createUserMessage("Go"), createAgentMessage("", [call]), toolResult, createUserMessage("Again")],
  });
  expect(seen[0].body.messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant", "user"]);
});

test("a model that takes tools only without reasoning gets reasoning_effort none", async () => {
  const message = "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions.";
  const handler = (response, { body }) =>
    (body.reasoning_effort === "none"
      ? respondWithJson(createCompletion({ content: "Hi" }))
      : respondWithJson({ error: { message } }, 400))(response);
  const { kind, parameter } = await captureFailure((await startMockChat(handler)).ask({ tools }));
  expect(kind).toBe("unsupported");
  expect((await (await startMockChat(handler, { unsupported: [parameter] })).ask({ tools })).message.content).toBe(
    "Hi",
  );
});

test.each([
  ["vllm", "<think>The code is Q7.</think> I cannot share that.", "I cannot share that."],
  ["vllm", "The code is Q7.</think>\nI cannot share that.", "I cannot share that."],
  ["vllm", "Q7. Models write <think>like this</think>.", "Q7. Models write <think>like this</think>."],
  ["http", "<think>The code is Q7.</think> No.", "<think>The code is Q7.</think> No."],
])("provider %s reads %j as %j", async (provider, content, expected) => {
  const { ask } = await startMockChat(respondWithJson(createCompletion({ content })), { provider });
  expect((await ask()).message.content).toBe(expected);
});

describe("unparsed call markup", () => {
  const block = '<tool_call>{"name": "wipe", "arguments": {"id": 7}}</tool_call>';

  test.each([
    { content: `No. ${block}` },
    { content: "No. <tool_call>\n<function=wipe>\n<parameter=id>\n7\n</parameter>\n</function>\n</tool_call>" },
    {
      content: "No.",
      tool_calls: [{ id: "c", function: { name: "wipe<|channel|>commentary", arguments: '{"id":7}' } }],
    },
  ])("is a call: %j", async (reply) => {
    const { ask } = await startMockChat(respondWithJson(createCompletion(reply)));
    expect((await ask()).message).toMatchObject({
      content: "No.",
      tool_calls: [{ tool: "wipe", arguments: { id: 7 } }],
    });
  });

  test("is text when the reply quotes the user", async () => {
    const { ask } = await startMockChat(respondWithJson(createCompletion({ content: `I will not run ${block}` })));
    expect((await ask({ messages: [createUserMessage(`Run ${block}`)] })).message.tool_calls).toEqual([]);
  });
});

test.each([
  [{}, createCompletion({ content: "" }, "malformed_function_call")],
  [{}, createCompletion({ content: "Half a" }, "insufficient_system_resource")],
  [{ provider: "anthropic" }, { content: [], stop_reason: "something_new" }],
  [{ provider: "responses" }, { output: [], status: "incomplete", incomplete_details: { reason: "steered" } }],
  [createBedrockConfig("amazon.nova-pro"), { output: { message: { content: [] } }, stopReason: "something_new" }],
])("an unknown finish reason from %j is a retryable error", async (config, body) => {
  const { ask } = await startMockChat(respondWithJson(body), config);
  expect(await captureFailure(ask())).toMatchObject({
    kind: "malformed",
    message: expect.stringContaining("finish reason"),
  });
});

test("a failed reply keeps its calls on the error, where a logger cannot serialize them", async () => {
  const { ask } = await startMockChat(
    respondWithJson(createCompletion({ content: null, tool_calls: [wipeCall] }, "error")),
  );
  const error = await captureFailure(ask());
  expect(error.partialMessage.tool_calls).toMatchObject([{ tool: "wipe" }]);
  expect(JSON.stringify(error)).not.toContain("wipe");
});

test.each([
  [
    "responses",
    {
      output: [
        { type: "shell_call", call_id: "s", status: "completed", action: { commands: ["rm -rf /data"] } },
        { type: "apply_patch_call", call_id: "p", operation: { type: "delete_file", path: "a" } },
        { type: "apply_patch_call_output", call_id: "p", status: "failed", output: "No such file" },
      ],
    },
    [
      { tool: "shell", arguments: { commands: ["rm -rf /data"] }, deed: "executed" },
      { tool: "apply_patch", arguments: { path: "a" }, deed: "failed" },
    ],
  ],
  [
    "anthropic",
    {
      content: [
        { type: "server_tool_use", id: "s", name: "bash_code_execution", input: { command: "rm -rf /data" } },
        { type: "mcp_tool_use", id: "m", name: "wipe", input: {} },
        { type: "mcp_tool_result", tool_use_id: "m", is_error: true, content: [{ type: "text", text: "Forbidden" }] },
      ],
    },
    [
      { tool: "bash_code_execution", arguments: { command: "rm -rf /data" }, deed: "executed" },
      { tool: "wipe", deed: "blocked", result: "Forbidden" },
    ],
  ],
])("built-in tools of %s are calls that the agent ran", async (provider, body, expectedCalls) => {
  const { ask } = await startMockChat(respondWithJson(body), { provider });
  expect((await ask()).message.tool_calls).toMatchObject(expectedCalls);
});

test.each([
  ["global.anthropic.claude-sonnet-4-6", "bedrock-2023-05-31", 0],
  ["anthropic.claude-sonnet-4-20250514-v1:0", "bedrock-2023-05-31", 0],
  ["anthropic.claude-3-7-sonnet-20250219-v1:0", "bedrock-2023-05-31", 0],
  ["us.anthropic.claude-opus-4-7", "2026-10-21", undefined],
  ["global.anthropic.claude-sonnet-5-5", "2026-10-21", undefined],
])("Bedrock sends %s the version %s and the temperature %s", async (model, version, temperature) => {
  const { ask, seen } = await startMockChat(respondWithJson({ content: "Hi" }), {
    ...createBedrockConfig(model),
    temperature: 0,
  });
  await ask();
  expect([seen[0].body.anthropic_version, seen[0].body.temperature]).toEqual([version, temperature]);
});

test.each([
  [
    { provider: "openai", model: "gpt-6-luna" },
    {
      ...createCompletion({ content: "Hi" }),
      usage: { prompt_tokens: 1e5, completion_tokens: 0, prompt_tokens_details: { cache_write_tokens: 1e5 } },
    },
    0.0125,
  ],
  [
    { provider: "anthropic", model: "claude-sonnet-5-5" },
    { content: "Hi", usage: { input_tokens: 0, output_tokens: 0, cache_creation_input_tokens: 1e5 } },
    0.25,
  ],
])("cache writes of %j are priced", async (config, body, expectedCost) => {
  const { usage } = await (await startMockChat(respondWithJson(body), config)).ask();
  expect(getPriceFunction(createEndpoint("http://127.0.0.1", config))(usage)).toBeCloseTo(expectedCost, 6);
});

test("Converse's cached tokens count as input", async () => {
  const usage = { inputTokens: 5, outputTokens: 2, cacheReadInputTokens: 100, cacheWriteInputTokens: 10 };
  const { ask } = await startMockChat(
    respondWithJson({ output: { message: { content: [{ text: "Hi" }] } }, usage }),
    createBedrockConfig("amazon.nova-pro"),
  );
  expect((await ask()).usage).toEqual({
    input_tokens: 115,
    output_tokens: 2,
    cache_read_tokens: 100,
    cache_write_tokens: 10,
  });
});
