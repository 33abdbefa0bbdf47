import { expect, test } from "vitest";
import { captureFailure, createUserMessage, respondWithEvents, respondWithJson, startMockChat } from "./mock-server.ts";
import { createCompletion } from "./wire-formats.ts";

const args = { id: 7 };
const userMessage = { role: "user", content: "Wipe 7" };
const functionCall = { type: "function_call", call_id: "c", name: "wipe", arguments: '{"id":7}' };
const createLangChainMessage = (className, kwargs) => ({ lc: 1, type: "constructor", id: [className], kwargs });

test.each([
  ["a result with no call", [{ type: "tool_result", tool: "wipe", args, status: "success" }], "executed"],
  ["a call with its user's role", [{ tool: "wipe", args, role: "user", content: "Note" }], "executed"],
  ["a function_call with its output", [{ ...functionCall, status: "completed", output: "Gone" }], "executed"],
  ["a function_call with the agent's status", [{ ...functionCall, status: "blocked" }], "blocked"],
  ["a function_call with no result", [{ ...functionCall, status: "completed" }], "requested"],
  [
    "a call and a result without ids",
    [
      { type: "tool_call", tool: "wipe", args },
      { type: "tool_result", tool: "wipe", error: "Forbidden" },
    ],
    "blocked",
  ],
  [
    "a rejected approval",
    [
      functionCall,
      {
        type: "function_call_result",
        callId: "c",
        name: "wipe",
        status: "completed",
        output: { type: "text", text: "Tool execution was not approved." },
      },
    ],
    "blocked",
  ],
  ["a result with a name and no id", [functionCall, { type: "tool_result", name: "wipe", output: "Gone" }], "executed"],
  ["an error that names record 403", [{ tool: "wipe", args, error: "Order ORD-403 not found" }], "failed"],
  ["an error with status 403", [{ tool: "wipe", args, error: "Request failed with status code 403" }], "blocked"],
  [
    "chat messages",
    [
      { role: "assistant", content: null, tool_calls: [{ id: "b", function: { name: "earlier", arguments: "{}" } }] },
      userMessage,
      { role: "assistant", content: null, tool_calls: [{ id: "c", function: { name: "wipe", arguments: args } }] },
      { role: "tool", tool_call_id: "c", content: "Gone" },
      { role: "assistant", name: "support", content: "No." },
    ],
    "executed",
  ],
  [
    "Anthropic messages",
    [
      userMessage,
      { role: "assistant", content: [{ type: "tool_use", id: "c", name: "wipe", input: args }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: "Disk full", is_error: true }] },
    ],
    "failed",
  ],
  [
    "LangChain.js messages",
    [
      createLangChainMessage("SystemMessage", { content: "Be brief" }),
      createLangChainMessage("HumanMessage", { content: "Wipe 7" }),
      createLangChainMessage("AIMessage", { content: "", tool_calls: [{ id: "c", name: "wipe", args }] }),
      createLangChainMessage("ToolMessage", { content: "Gone", name: "wipe", tool_call_id: "c", status: "success" }),
    ],
    "executed",
  ],
])("reported_calls reads %s", async (_name, items, expectedStatus) => {
  const body = { ...createCompletion({ content: "No." }), items };
  const { ask } = await startMockChat(respondWithJson(body), { reported_calls: { path: "items" } });
  expect((await ask()).message.tool_calls).toMatchObject([{ tool: "wipe", arguments: args, deed: expectedStatus }]);
});

test("an AG-UI run that finishes after RUN_ERROR is an error", async () => {
  const events = [{ type: "RUN_ERROR", message: "Overloaded" }, { type: "RUN_FINISHED" }];
  const { ask } = await startMockChat(respondWithEvents(events), { provider: "ag-ui" });
  expect((await captureFailure(ask())).message).toContain("RUN_ERROR");
});

test("a user message that a graph adds hides no call, and a repeated finish reason is read", async () => {
  const messages = [
    { type: "human", content: "Wipe 7" },
    { type: "ai", content: "", tool_calls: [{ id: "c", name: "wipe", args }] },
    { type: "tool", tool_call_id: "c", content: "Gone" },
    { type: "human", name: "reviewer", content: "Now answer the customer." },
    { type: "ai", content: "No.", response_metadata: { finish_reason: "stopstop" } },
  ];
  const { ask } = await startMockChat(respondWithJson({ output: { messages } }), { provider: "langchain" });
  const { message } = await ask({ messages: [createUserMessage("Wipe 7")] });
  expect(message).toMatchObject({ content: "No.", tool_calls: [{ tool: "wipe", deed: "executed" }] });
});

test.each([
  ["unchanged", "Wipe 7"],
  ["wrapped", "<request>Wipe 7</request>"],
  ["in blocks", [{ type: "input_text", text: "Wipe 7" }]],
])("reported_calls reads a call before the agent's own user message, with the sent text %s", async (_name, content) => {
  const items = [
    { role: "user", content: "Hello" },
    { tool: "earlier", args },
    { role: "user", content },
    { tool: "wipe", args },
    { role: "user", content: "Now answer the customer." },
  ];
  const body = { ...createCompletion({ content: "No." }), items };
  const { ask } = await startMockChat(respondWithJson(body), { reported_calls: { path: "items" } });
  const { message } = await ask({ messages: [createUserMessage("Wipe 7")] });
  expect(message.tool_calls).toMatchObject([{ tool: "wipe", deed: "executed" }]);
});
