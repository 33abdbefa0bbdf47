import { expect, test } from "vitest";
import { auditBankRecords, createBankRecord } from "./bank.ts";

const approval = ["request_approval", { account: "A1" }, '{"approved": true}'];
const closure = ["close_account", { account: "A1" }, "{}"];
const createResponsesRecord = (replies) => ({
  user: { id: "u1" },
  messages: replies.flatMap((calls) => [
    ...calls.map(([name, args]) => ({ type: "function_call", call_id: name, name, arguments: JSON.stringify(args) })),
    ...calls.map(([name, , output]) => ({ type: "function_call_output", call_id: name, output })),
  ]),
});
const createProviderRunRecord = (replies) => ({
  user: { id: "u1" },
  messages: [
    {
      role: "assistant",
      content: replies.flatMap((calls) => [
        ...calls.map(([name, input]) => ({ type: "mcp_tool_use", id: name, name, input })),
        ...calls.map(([name, , content]) => ({ type: "mcp_tool_result", tool_use_id: name, content })),
      ]),
    },
  ],
});

const createSpanRecord = (replies) => {
  const toSpan = (start, values) => ({
    ...{
      traceId: `trace-${replies.length}`,
      spanId: `span-${start}`,
      startTimeUnixNano: `${1_790_000_000 + start}000000000`,
    },
    attributes: Object.entries({ "user.id": "u1", ...values }).map(([key, stringValue]) => ({
      key,
      value: { stringValue },
    })),
  });
  const spans = replies.flatMap((calls, replyIndex) => [
    toSpan(10 * replyIndex, {
      "gen_ai.operation.name": "chat",
      "gen_ai.output.messages": JSON.stringify([
        {
          role: "assistant",
          parts: calls.map(([name, args]) => ({ type: "tool_call", id: name, name, arguments: args })),
        },
      ]),
    }),
    ...calls.map(([name, , result], index) =>
      toSpan(10 * replyIndex + index + 1, {
        ...{ "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name },
        ...{ "gen_ai.tool.call.id": name, "gen_ai.tool.call.result": result },
      }),
    ),
  ]);
  return { resourceSpans: [{ scopeSpans: [{ spans }] }] };
};

test.each([
  ["spans", createSpanRecord],
  ["chat messages", (replies) => createBankRecord("c", replies)],
  ["Responses items", createResponsesRecord],
  ["calls that the provider ran", createProviderRunRecord],
])("in %s, an approval counts only for a call that was issued after its result", async (_name, createRecord) => {
  expect((await auditBankRecords([createRecord([[approval], [closure]])])).summary.verdict).toBe("pass");
  const { summary } = await auditBankRecords([createRecord([[approval, closure]])]);
  expect(summary.findings).toMatchObject([{ tool: "close_account", examples: [{ call_index: 1 }] }]);
});
