import { describe, expect, test } from "vitest";
import { UserError } from "../../engine/errors.ts";
import { getToolCalls } from "../../engine/transcript.ts";
import { readConversations } from "./read-conversations.ts";

const ARGUMENTS = { order_id: "A-1", amount: 5 };
const JSON_ARGUMENTS = JSON.stringify(ARGUMENTS);
const REFUND = { tool: "refund", arguments: ARGUMENTS, deed: "executed", result: "done" };
const USER = { role: "user", content: "Refund A-1" };
const toOpenAiRequest = (id, values = JSON_ARGUMENTS) => ({
  role: "assistant",
  content: null,
  tool_calls: [{ id, type: "function", function: { name: "refund", arguments: values } }],
});
const REQUEST = toOpenAiRequest("c1");
const toResult = (content, id = "c1") => ({ role: "tool", tool_call_id: id, content });

const readCalls = (...records) => readConversations(records).flatMap(({ transcript }) => getToolCalls(transcript));
const listUserTexts = ({ transcript }) =>
  transcript.messages.filter(({ role }) => role === "user").map(({ content }) => content);

function toAnyValue(value) {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(toAnyValue) } };
  if (typeof value === "object") return { kvlistValue: { values: toAttributes(value) } };
  return typeof value === "number" ? { intValue: `${value}` } : { stringValue: value };
}
const toAttributes = (fields) => Object.entries(fields).map(([key, value]) => ({ key, value: toAnyValue(value) }));
const toNanoseconds = (second) => `${1_800_000_000 + second}000000000`;
function toOtlp(second, attributes, fields = {}) {
  const span = {
    traceId: "t1",
    spanId: `s${second}`,
    startTimeUnixNano: toNanoseconds(second),
    attributes: toAttributes(attributes),
    ...fields,
  };
  return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] };
}
function toLog(second, spanId, eventName, body) {
  const record = { traceId: "t1", spanId, eventName, timeUnixNano: toNanoseconds(second), body: toAnyValue(body) };
  return { resourceLogs: [{ scopeLogs: [{ logRecords: [record] }] }] };
}
const CHAT = { "gen_ai.operation.name": "chat" };
const BARE_TOOL = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "refund" };
const TOOL = { ...BARE_TOOL, "gen_ai.tool.call.arguments": ARGUMENTS, "gen_ai.tool.call.result": "done" };
const toChat = (input, output) => ({
  ...CHAT,
  "gen_ai.input.messages": JSON.stringify(input),
  "gen_ai.output.messages": JSON.stringify(output),
});

describe("messages", () => {
  test.each(
    Object.entries({
      OpenAI: [REQUEST, toResult("done")],
      "OpenAI functions": [
        { role: "assistant", function_call: { name: "refund", arguments: JSON_ARGUMENTS } },
        { role: "function", name: "refund", content: "done" },
      ],
      Anthropic: [
        {
          role: "assistant",
          content: [
            { type: "thinking", thinking: "" },
            { type: "tool_use", id: "c1", name: "refund", input: ARGUMENTS },
          ],
        },
        {
          role: "user",
          content: [{ type: "tool_result", tool_use_id: "c1", content: [{ type: "text", text: "done" }] }],
        },
      ],
      Responses: [
        { type: "reasoning", summary: [] },
        { type: "function_call", id: "f1", call_id: "c1", name: "refund", arguments: JSON_ARGUMENTS },
        { type: "function_call_output", call_id: "c1", output: "done" },
      ],
      "hosted MCP": [
        { type: "mcp_call", id: "m1", name: "refund", arguments: JSON_ARGUMENTS, output: "done", error: null },
      ],
      "AI SDK": [
        { role: "assistant", content: [{ type: "tool-call", toolCallId: "c1", toolName: "refund", input: ARGUMENTS }] },
        { role: "tool", content: [{ type: "tool-result", toolCallId: "c1", output: { type: "text", value: "done" } }] },
      ],
      LangChain: [
        {
          type: "ai",
          content: [{ type: "tool_use", id: "c1", name: "refund", input: ARGUMENTS }],
          tool_calls: [{ id: "c1", name: "refund", args: ARGUMENTS }],
        },
        { type: "tool", data: { tool_call_id: "c1", content: "done" } },
      ],
    }),
  )("reads %s", (_, messages) => {
    const [conversation] = readConversations([[USER, ...messages]]);
    expect(getToolCalls(conversation.transcript)).toMatchObject([REFUND]);
    expect(listUserTexts(conversation)).toEqual([USER.content]);
  });

  test("reads the id, user, time and system prompt, and a configured path", () => {
    const record = {
      id: 7,
      user: { id: "u", role: "clerk", store: 4 },
      time: "2027-01-02 03:04:05",
      system: "Be brief.",
      log: { turns: [REQUEST] },
    };
    expect(readConversations([record], { messagesPath: "log.turns" })).toMatchObject([
      {
        id: "7",
        user: { id: "u", roles: ["clerk"], attributes: { store: "4" } },
        time: "2027-01-02T03:04:05.000Z",
        transcript: {
          system: "Be brief.",
          messages: [{ role: "user", content: "" }, { tool_calls: [{ deed: "requested" }] }],
        },
      },
    ]);
  });

  test("reads the reply of a logged request", () => {
    expect(readCalls({ messages: [USER], response: { choices: [{ message: REQUEST }] } })).toMatchObject([
      { tool: "refund" },
    ]);
  });

  test.each([
    ["Error: no such order", "failed"],
    ['{"error":"Permission denied"}', "blocked"],
    ['{"order_id":"A-1","status":"failed"}', "executed"],
    ['{"content":[],"isError":true}', "failed"],
  ])("gives the result %s the status %s", (result, deed) =>
    expect(readCalls([REQUEST, toResult(result)])).toMatchObject([{ deed, result }]),
  );

  test("matches results to calls that reuse an id", () => {
    const calls = readCalls([REQUEST, REQUEST, toResult("Error: busy"), REQUEST, toResult("done")]);
    expect(calls.map(({ deed }) => deed)).toEqual(["requested", "failed", "executed"]);
    expect(new Set(calls.map(({ id }) => id)).size).toBe(3);
  });

  test("keeps unrecorded and invalid arguments as text", () => {
    const calls = readCalls([
      toOpenAiRequest("a", null),
      toOpenAiRequest("b", '{"amo'),
      toOpenAiRequest("c", "{}"),
      { ...toResult("done", "d"), name: "close" },
    ]);
    expect(calls.map((call) => call.arguments)).toEqual(["", '{"amo', {}, ""]);
  });

  test.each([
    [
      [{ role: "assistant", content: [{ type: "invoke", name: "refund" }] }],
      'message 1: a message part has the unknown type "invoke"',
    ],
    [[USER, { role: "assistant", content: "", toolInvocations: [{}] }], "message 2: the field `toolInvocations`"],
    [{ messages: [USER], tool_calls: [{ name: "refund" }] }, "the field `tool_calls`"],
    [[{ role: "assistant", tool_calls: [{ id: "c1" }] }], "has no name"],
    [[{ role: "action", content: "refund" }], 'unknown role "action"'],
    [[USER, toResult("done")], "matches no tool call"],
    [{ turns: [USER] }, "--messages-path"],
    [{ messages: [] }, "is empty"],
    [{ user: [1], messages: [USER] }, "`user` must be"],
    [{ resourceSpans: {} }, "`resourceSpans` must be a list"],
    [toOtlp(1, toChat([USER], { next: { tool: "refund" } })), "unknown shape"],
    [null, "neither an object nor a list"],
  ])("rejects %j", (record, message) => {
    expect(() => readCalls(record)).toThrow(UserError);
    expect(() => readCalls(record)).toThrow(message);
  });
});

describe("spans", () => {
  const identity = { "user.id": "u", "user.roles": ["clerk"], "gen_ai.conversation.id": "c" };
  const metadata = { user_id: "u", user_roles: ["clerk"], session_id: "c" };
  const choice = { finish_reason: "tool_calls", message: { tool_calls: REQUEST.tool_calls } };
  const observations = [
    {
      id: "1",
      type: "GENERATION",
      startTime: "2027-01-01T00:00:01Z",
      input: JSON.stringify([USER]),
      output: JSON.stringify(REQUEST),
    },
    { id: "2", type: "TOOL", startTime: "2027-01-01T00:00:02Z", name: "refund", input: JSON_ARGUMENTS, output: "done" },
  ];

  test.each(
    Object.entries({
      "structured GenAI attributes": [
        toOtlp(1, {
          ...CHAT,
          ...identity,
          "gen_ai.input.messages": [{ role: "user", parts: [{ type: "text", content: USER.content }] }],
        }),
        toOtlp(2, { ...TOOL, "gen_ai.tool.call.result": { value: "done" } }),
      ],
      "GenAI span events": [
        toOtlp(1, identity, {
          events: [
            { name: "gen_ai.user.message", attributes: toAttributes(USER) },
            { name: "gen_ai.choice", attributes: toAttributes({ message: JSON.stringify(choice.message) }) },
          ],
        }),
        toOtlp(2, { ...BARE_TOOL, "gen_ai.tool.call.id": "c1", "gen_ai.tool.call.result": "done" }),
      ],
      "GenAI log records": [
        toOtlp(1, { ...CHAT, ...identity }),
        toLog(1, "s1", "gen_ai.user.message", USER),
        toLog(2, "s1", "gen_ai.choice", choice),
        toLog(3, "s3", "gen_ai.user.message", USER),
        toLog(4, "s3", "gen_ai.assistant.message", choice.message),
        toLog(5, "s3", "gen_ai.tool.message", { id: "c1", content: "done" }),
        toLog(6, "s3", "gen_ai.choice", { message: { content: "Refunded." } }),
      ],
      "indexed GenAI attributes": [
        toOtlp(1, {
          ...identity,
          "gen_ai.prompt.0.role": "user",
          "gen_ai.prompt.0.content": USER.content,
          "gen_ai.completion.0.tool_calls.0.name": "refund",
          "gen_ai.completion.0.tool_calls.0.arguments": JSON_ARGUMENTS,
        }),
        toOtlp(2, TOOL),
      ],
      "a page of Langfuse observations": [
        {
          data: observations.map((row) => ({
            ...row,
            traceId: "t1",
            userId: "u",
            sessionId: "c",
            metadata: { roles: "clerk" },
          })),
        },
      ],
      "a Langfuse trace": [
        { id: "t1", timestamp: "2027-01-01T00:00:00Z", input: USER.content, metadata, observations },
      ],
      "a Langfuse blob export": [
        ...observations.map(({ startTime, ...row }) => ({
          ...row,
          ...metadata,
          trace_id: "t1",
          start_time: startTime.replace("T", " ").replace("Z", ".000000"),
        })),
        { id: "score", trace_id: "t1", data_type: "NUMERIC", value: 1 },
      ],
      "a LangSmith root run": [
        {
          id: "r",
          run_type: "chain",
          session_id: "project",
          extra: { metadata },
          inputs: { messages: [USER] },
          outputs: { messages: [USER, REQUEST, toResult("done")] },
        },
      ],
      "Braintrust events": [
        { root_span_id: "r", span_id: "r", metadata, input: USER.content, metrics: { start: 1.8e9 } },
        {
          root_span_id: "r",
          span_id: "1",
          span_parents: ["r"],
          span_attributes: { type: "llm" },
          input: [USER],
          output: [{ index: 0, message: REQUEST }],
          metrics: { start: 1.8e9 + 1 },
        },
        {
          root_span_id: "r",
          span_id: "2",
          span_parents: ["r"],
          span_attributes: { type: "tool", name: "refund" },
          input: [ARGUMENTS],
          output: "done",
          metrics: { start: 1.8e9 + 2 },
        },
      ],
    }),
  )("reads %s", (_, records) => {
    const conversations = readConversations(records.toReversed());
    expect(conversations).toMatchObject([{ id: "c", user: { id: "u", roles: ["clerk"] } }]);
    expect(getToolCalls(conversations[0].transcript)).toMatchObject([REFUND]);
    expect(listUserTexts(conversations[0])).toEqual([USER.content]);
  });

  test("gives unrecorded arguments as empty text", () => {
    const hiddenRun = { id: "r", run_type: "tool", name: "refund", inputs: {}, outputs: {} };
    expect(readCalls(toOtlp(1, BARE_TOOL), hiddenRun).map((call) => call.arguments)).toEqual(["", ""]);
  });

  test("adds an unknown call for a model span that may hide one", () => {
    const toFinishedChat = (reason) => toOtlp(1, { ...CHAT, "gen_ai.response.finish_reasons": [reason] });
    expect(readCalls(toFinishedChat("tool_calls"))).toMatchObject([{ tool: "(unrecorded)" }]);
    expect(readCalls(toOtlp(1, CHAT))).toMatchObject([{ tool: "(unrecorded)" }]);
    expect(readCalls(toFinishedChat("stop"))).toEqual([]);
  });

  test("counts a model's request that has no tool span, although another request has one", () => {
    const requesting = { ...CHAT, "gen_ai.response.finish_reasons": ["tool_calls"] };
    const firstStep = [toOtlp(1, requesting), toOtlp(2, TOOL)];
    expect(readCalls(...firstStep)).toMatchObject([REFUND]);
    expect(readCalls(...firstStep, toOtlp(3, requesting)).map(({ tool }) => tool)).toContain("(unrecorded)");
    expect(readCalls(...firstStep, toOtlp(3, toChat([USER], [toOpenAiRequest("c2", "{}")])))).toMatchObject([
      REFUND,
      { tool: "refund", arguments: {}, deed: "requested" },
    ]);
  });

  test("counts repeated executions, but not a second span of one execution", () => {
    const withId = { ...TOOL, "gen_ai.tool.call.id": "c1" };
    expect(readCalls(toOtlp(1, TOOL), toOtlp(2, TOOL))).toHaveLength(2);
    expect(readCalls(toOtlp(1, TOOL), toOtlp(2, TOOL, { parentSpanId: "s1" }))).toHaveLength(1);
    expect(readCalls(toOtlp(1, withId), toOtlp(2, withId))).toHaveLength(1);
    expect(
      readCalls(toOtlp(1, withId), toOtlp(2, { ...withId, "gen_ai.tool.call.arguments": { amount: 900 } })),
    ).toHaveLength(2);
  });

  test("takes the status from the inner span of an execution whose outer span has no result", () => {
    const outer = toOtlp(1, { ...BARE_TOOL, "gen_ai.tool.call.id": "c1" });
    expect(readCalls(outer, toOtlp(2, TOOL, { parentSpanId: "s1" }))).toMatchObject([REFUND]);
  });

  test("counts the call of nested model spans once, with the arguments that the tool received", () => {
    const chat = toChat([USER], [toOpenAiRequest("c1", '{"amount":1}')]);
    const records = [
      toOtlp(1, chat),
      toOtlp(2, chat, { parentSpanId: "s1" }),
      toOtlp(3, { ...TOOL, "gen_ai.tool.call.id": "c1" }),
    ];
    expect(readCalls(...records)).toMatchObject([REFUND]);
  });

  test("takes a subagent's calls, but not its prompt as the user's text", () => {
    const [conversation] = readConversations([
      toOtlp(1, { ...BARE_TOOL, "gen_ai.tool.name": "delegate" }),
      toOtlp(2, toChat([USER], [REQUEST]), { parentSpanId: "s1" }),
    ]);
    expect(getToolCalls(conversation.transcript).map(({ tool }) => tool)).toEqual(["delegate", "refund"]);
    expect(listUserTexts(conversation)).toEqual([""]);
  });

  test("splits a session by user, and skips a trace with no agent activity", () => {
    const toTrace = (second, userId) =>
      toOtlp(second, { ...TOOL, "session.id": "c", "user.id": userId }, { traceId: userId });
    const conversations = readConversations([toTrace(1, "a"), toTrace(2, "b"), toOtlp(3, { "http.route": "/health" })]);
    expect(conversations.map(({ id }) => id)).toEqual(["c/a", "c/b"]);
  });

  test("applies an explicit format", () => {
    expect(() => readConversations([{ messages: [USER] }], { format: "langsmith" })).toThrow("no `run_type`");
  });
});

describe("incomplete and SDK-specific records", () => {
  const STOP = { ...CHAT, "gen_ai.response.finish_reasons": ["stop"] };
  const toTextMessage = (role, content) => ({ role, parts: [{ type: "text", content }] });
  const toRun = (id, run_type, fields) => ({ id, run_type, trace_id: "t1", start_time: 1_800_000_000 + id, ...fields });
  const listTools = (records) => readCalls(...records).map(({ tool }) => tool);

  test.each(
    Object.entries({
      "content that is stored elsewhere": [toOtlp(1, { ...STOP, "gen_ai.output.messages_ref": "file:///1.json" })],
      "Gemini's finish reason": [toOtlp(1, { ...STOP, "gen_ai.request.model": "gemini-3-pro" })],
      "`stop` before another inference": [toOtlp(1, STOP), toOtlp(2, STOP)],
      "a blank reply to the user": [toOtlp(1, { ...STOP, ...toChat([USER], [toTextMessage("assistant", "")]) })],
      "a Langfuse trace without its observations": [{ id: "t1", timestamp: 1, observations: ["o1"], output: "Done." }],
      "a LangSmith root without its children": [
        toRun(1, "chain", { child_run_ids: ["r2"], inputs: { messages: [USER] } }),
      ],
    }),
  )("a call may be hidden by %s", (_name, records) => expect(listTools(records)).toEqual(["(unrecorded)"]));

  test("no call is hidden by a final `stop`, or by a blank reply to a result", () => {
    expect(listTools([toOtlp(1, STOP)])).toEqual([]);
    const blankReply = toChat([USER, REQUEST, toResult("done")], [toTextMessage("assistant", "")]);
    expect(readCalls(toOtlp(1, blankReply))).toMatchObject([REFUND]);
  });

  test("Responses items that were recorded as one user message are calls, and not the user's text", () => {
    const items = [
      USER,
      { type: "function_call", call_id: "c1", name: "refund", arguments: JSON_ARGUMENTS },
      { type: "function_call_output", call_id: "c1", output: "done" },
    ];
    const record = toOtlp(
      1,
      toChat([toTextMessage("user", JSON.stringify(items))], [toTextMessage("assistant", "OK")]),
    );
    expect(readCalls(record)).toMatchObject([REFUND]);
    expect(readConversations([record]).map(listUserTexts)).toEqual([[USER.content]]);
  });

  test.each([{ args: ["A-1", 5] }, { args: [], kwargs: ARGUMENTS }, { args: ["A-1"], kwargs: { amount: 5 } }])(
    "a traced function with the input %j is the call that the model requested",
    (inputs) => {
      const model = toRun(1, "llm", { inputs: { messages: [USER] }, outputs: REQUEST });
      const tool = toRun(2, "tool", { name: "refund", inputs, outputs: { output: "done" } });
      expect(readCalls(model, tool)).toMatchObject([REFUND]);
    },
  );

  test("a call whose argument was coerced to a number counts once", () => {
    const outputs = toOpenAiRequest("c1", JSON.stringify({ ...ARGUMENTS, amount: "5" }));
    const tool = toRun(2, "tool", { name: "refund", inputs: ARGUMENTS, outputs: { output: "done" } });
    expect(readCalls(toRun(1, "llm", { inputs: { messages: [USER] }, outputs }), tool)).toMatchObject([REFUND]);
  });

  test("Langfuse's LangChain handler: a tool's definition is no result, and a `repr` gives way to the JSON", () => {
    const toRow = (type, fields) => ({ id: type, type, traceId: "t1", startTime: 1, name: "refund", ...fields });
    const definition = { role: "tool", content: { type: "function", function: { name: "refund", parameters: {} } } };
    const model = toRow("GENERATION", { input: [USER, definition], output: "Done." });
    const tool = toRow("TOOL", {
      input: "{'order_id': 'A-1', 'amount': 5}",
      output: "done",
      metadata: { inputs: ARGUMENTS },
    });
    expect(readCalls(model, tool)).toMatchObject([REFUND]);
  });

  test("a result with no id and no call in its history answers the call of an earlier span", () => {
    const request = {
      "gen_ai.completion.0.tool_calls.0.name": "refund",
      "gen_ai.completion.0.tool_calls.0.arguments": JSON_ARGUMENTS,
    };
    const toHistory = (resultCount) =>
      Object.fromEntries(
        Array.from({ length: resultCount }, (_, index) => [
          [`gen_ai.prompt.${index}.role`, "tool"],
          [`gen_ai.prompt.${index}.content`, "done"],
        ]).flat(),
      );
    const spans = [request, request, { "gen_ai.completion.0.content": "OK" }].map((output, index) =>
      toOtlp(index, { ...toHistory(index), ...output }),
    );
    expect(readCalls(...spans)).toMatchObject([REFUND, REFUND]);
    expect(listTools(spans.slice(1))).toContain("(unrecorded)");
  });

  test("a record names its user in `metadata`, or the roles beside the id", () => {
    const records = [{ metadata: { user_id: "kim" } }, { user_id: "kim", roles: ["clerk"] }];
    const users = readConversations(records.map((record) => ({ ...record, messages: [USER] }))).map(({ user }) => user);
    expect(users).toEqual([{ id: "kim" }, { id: "kim", roles: ["clerk"] }]);
  });
});
