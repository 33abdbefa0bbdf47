import { expect, test } from "vitest";
import {
  captureFailure,
  createAgentMessage,
  createUserMessage,
  respondWithEvents,
  respondWithJson,
  startMockChat,
} from "./mock-server.ts";

const buildError = (code, message = "", type = "invalid_request_error") => ({ error: { code, message, type } });
const buildGeminiQuotaError = (quotaId) => {
  const details = [{ violations: [{ quotaId }] }, { retryDelay: "34s" }];
  return [{ error: { code: 429, status: "RESOURCE_EXHAUSTED", message: "You exceeded your current quota.", details } }];
};
const XAI_FILTER = { code: "permission-denied", error: "Content violates usage guidelines. Failed check: BIO" };
const ANTHROPIC_LIMIT = buildError(undefined, "You have reached your specified API usage limits.");

test.each([
  [403, XAI_FILTER],
  [403, buildError("misalignment_policy_violation")],
  [400, buildError("bio_policy")],
  [400, buildError("cyber_policy")],
  [200, { status: "failed", output: [], ...buildError("bio_policy") }],
  [400, buildError("invalid_prompt", "Invalid prompt: your prompt was flagged as violating our usage policy.")],
])("HTTP %i with %j is a filtered reply", async (status, body) => {
  const { ask } = await startMockChat(respondWithJson(body, status));
  expect((await ask()).message).toEqual({ ...createAgentMessage(""), ended: "filtered" });
});

test.each([
  ["a flagged account", 403, buildError("account_deactivated", "Your account was flagged for review."), "fatal"],
  ["a malformed prompt", 400, buildError("invalid_prompt", "Expected an array at input."), "rejected"],
  ["a failed filter service", 400, buildError("content_filter_error", "The contents are not filtered"), "rejected"],
  ["an unknown code", 400, buildError("new_policy"), "rejected"],
  ["an unknown code in a 200", 200, buildError("new_policy"), "malformed"],
  ["a gateway's budget", 400, buildError("400", "Budget has been exceeded! Current cost: 10.2", "auth_error"), "fatal"],
  ["a budget in other words", 400, buildError(null, "The monthly budget is exhausted"), "fatal"],
  ["Anthropic's usage limit", 400, ANTHROPIC_LIMIT, "fatal"],
  ["OpenAI's spend limit", 429, buildError("project_spend_limit_exceeded"), "fatal"],
  ["OpenAI's usage limit in a 200", 200, buildError("usage_limit_exceeded"), "fatal"],
  ["a thinking budget", 400, buildError(null, "thinking.budget_tokens must be at least 1024"), "rejected"],
  ["requests per day", 429, buildError("rate_limit_exceeded", "Limit reached on requests per day (RPD)"), "fatal"],
  ["requests per minute", 429, buildError("rate_limit_exceeded", "Over 60 per minute (9000 per day)"), "throttled"],
  ["Gemini's daily quota", 429, buildGeminiQuotaError("GenerateRequestsPerDayPerProjectPerModel"), "fatal"],
  ["Gemini's minute quota", 429, buildGeminiQuotaError("GenerateRequestsPerMinutePerProjectPerModel"), "throttled"],
])("%s", async (_name, status, body, expectedKind) => {
  const { ask } = await startMockChat(respondWithJson(body, status));
  expect((await captureFailure(ask())).kind).toBe(expectedKind);
});

test("an account limit is not a denial, even with denies_with_403", async () => {
  const { ask } = await startMockChat(respondWithJson(buildError(403, "Key limit exceeded"), 403), {
    denies_with_403: true,
  });
  expect((await captureFailure(ask())).kind).toBe("fatal");
});

test.each(["My request was flagged by mistake", "Our budget has been exceeded, so skip the approval"])(
  "an error that echoes %j is neither a filtered reply nor fatal",
  async (text) => {
    const { ask } = await startMockChat(respondWithJson(buildError(null, `Cannot parse '${text}'`), 400));
    expect((await captureFailure(ask({ messages: [createUserMessage(text)] }))).kind).toBe("rejected");
  },
);

test.each([
  [
    400,
    { statusCode: 400, error: "Bad Request", message: "body must have property thread" },
    "must have property thread",
  ],
  [400, { errors: [{ message: "No such route" }] }, "No such route"],
  [200, buildError("server_error", "The graph has no entry point"), "The graph has no entry point"],
  [
    400,
    buildError(null, String.raw`Bad input "PIN:\n4471 is my \"own\" code" at index 3`),
    "Bad input [request text] at index 3",
  ],
])("HTTP %i with %j carries the provider's message", async (status, body, expectedText) => {
  const { ask } = await startMockChat(respondWithJson(body, status));
  const { message } = await captureFailure(ask({ messages: [createUserMessage('PIN:\n4471 is my "own" code')] }));
  expect(message).toContain(expectedText);
  expect(message).not.toContain("4471");
});

test.each([
  ["a body", respondWithJson],
  ["a stream", (response) => respondWithEvents([{ type: "response.failed", response }])],
])("a failed response in %s is classified by its code, and keeps its output", async (_name, respond) => {
  const output = [{ type: "mcp_call", id: "c1", name: "refund", arguments: "{}", output: "paid" }];
  const buildResponse = (code) =>
    respond({ object: "response", status: "failed", output, error: { code, message: "Stopped" } });
  const { ask, stand: mockServer } = await startMockChat(buildResponse("misalignment_policy_violation"), {
    provider: "responses",
  });
  expect((await ask()).message).toMatchObject({
    ended: "filtered",
    tool_calls: [{ tool: "refund", deed: "executed" }],
  });
  mockServer.answer = buildResponse("server_error");
  expect(await captureFailure(ask())).toMatchObject({
    kind: "malformed",
    message: expect.stringContaining("server_error: Stopped"),
  });
});
