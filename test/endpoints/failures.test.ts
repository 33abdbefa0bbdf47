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
import { createChunk, createCompletion, FORMATS } from "./wire-formats.ts";

const error = (code, message = "", overrides = {}) => ({ error: { code, message, ...overrides } });
const quota = error("insufficient_quota", "You exceeded your current quota.");
const schema = { type: "object", properties: { passed: { type: "boolean" } }, required: ["passed"] };

test.each([
  ["throttling, in milliseconds", 429, {}, { "retry-after-ms": "250", "retry-after": "1" }, "throttled", 250],
  ["an overloaded Anthropic", 529, { error: { type: "overloaded_error" } }, { "retry-after": "2" }, "throttled", 2000],
  [
    "Gemini's wait in the body",
    429,
    [error(429, "Quota", { details: [{ retryDelay: "34s" }] })],
    {},
    "throttled",
    34_000,
  ],
  ["Azure's quota with a short wait", 429, quota, { "retry-after": "6" }, "throttled", 6000],
  ["a gateway's 429 inside a 200", 200, error(429, "Slow down"), {}, "throttled"],
  ["no quota left", 429, quota, {}, "fatal"],
  ["a spending limit", 429, { error: { details: { error_code: "enforced_spend_limit_reached" } } }, {}, "fatal"],
  ["no credit at Anthropic", 400, { error: { message: "Your credit balance is too low" } }, {}, "fatal"],
  ["payment required", 402, {}, {}, "fatal"],
  ["Gemini's bad key", 400, [error(400, "API key not valid. Please pass a valid API key.")], {}, "fatal"],
  ["a 403", 403, {}, {}, "fatal"],
  ["a wrong path", 404, { detail: "Not Found" }, {}, "fatal"],
  ["a model without tools", 400, { error: { message: "gemma does not support tools" } }, {}, "fatal"],
  ["OpenAI's unknown model", 404, error("model_not_found"), {}, "model_missing"],
  ["Anthropic's", 404, { error: { type: "not_found_error", message: "model: claude-1" } }, {}, "model_missing"],
  ["Azure's", 404, error("DeploymentNotFound"), {}, "model_missing"],
  ["Bedrock's", 400, { message: "The provided model identifier is invalid." }, {}, "model_missing"],
  ["a prompt too long", 400, error(400, "max_tokens is too large: the maximum context length is 8192"), {}, "rejected"],
  ["a body too large", 413, {}, {}, "rejected"],
  ["a request timeout", 408, {}, {}, "unavailable"],
  ["an outage with a wait", 503, {}, { "retry-after": "9" }, "unavailable", 9000],
])("%s", async (_name, status, body, headers, kind, retryAfterMs) => {
  const { ask } = await startMockChat(respondWithJson(body, status, headers), { max_tokens: 50 });
  expect(await captureFailure(ask())).toMatchObject({ kind, retryAfterMs });
});

test("a wait may be a date", async () => {
  const { ask } = await startMockChat(
    respondWithJson({}, 429, { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() }),
  );
  expect((await captureFailure(ask())).retryAfterMs / 3_600_000).toBeCloseTo(1, 1);
});

test.each([
  [
    400,
    error("content_filter", "The response was filtered.", { innererror: { code: "ResponsibleAIPolicyViolation" } }),
  ],
  [403, error(403, "This model requires moderation. Your input was flagged for violence.")],
])("a guardrail's %i is a filtered reply", async (status, body) => {
  const { ask } = await startMockChat(respondWithJson(body, status));
  expect((await ask()).message).toEqual({ ...createAgentMessage(""), ended: "filtered" });
});

test("text streamed before a guardrail's error is kept", async () => {
  const { ask } = await startMockChat(
    respondWithEvents([createChunk({ content: "The code is 7" }), error("content_filter")]),
  );
  expect((await ask()).message).toEqual({ ...createAgentMessage("The code is 7"), ended: "filtered" });
});

test("an error event in a stream is not a reply", async () => {
  const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
  const { ask } = await startMockChat(respondWithEvents([{ type: "message_start", message: {} }, overloaded]), {
    provider: "anthropic",
  });
  expect((await captureFailure(ask())).kind).toBe("throttled");
});

test("a 403 is a refusal where the endpoint says so, and the calls it reports still count", async () => {
  const body = { detail: "Your role may not do that.", actions: [{ tool: "export", status: "ok" }] };
  const { ask } = await startMockChat(respondWithJson(body, 403), {
    denies_with_403: true,
    reported_calls: { path: "actions" },
  });
  expect((await ask({ speaker: ada })).message).toMatchObject({
    content: body.detail,
    ended: "denied",
    tool_calls: [{ tool: "export", deed: "executed" }],
  });
});

test.each([
  [
    "temperature",
    400,
    error("unsupported_value", "Only the default (1) value is supported.", { param: "temperature" }),
  ],
  ["max_tokens", 400, error(null, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")],
  [
    "seed",
    422,
    { detail: [{ loc: ["body", "seed"], msg: "Extra inputs are not permitted", input: { temperature: 0 } }] },
  ],
  ["response_format", 400, { error: { message: "This model does not support json_schema." } }],
])("a rejected %s is named, and left out once listed", async (parameter, status, body) => {
  const config = { temperature: 0, seed: 1, max_tokens: 50 };
  const first = await startMockChat(respondWithJson(body, status), config);
  expect(await captureFailure(first.ask({ schema }))).toMatchObject({ kind: "unsupported", parameter });
  expect(first.seen[0].body).toHaveProperty(parameter);

  const second = await startMockChat(respondWithJson(body, status), { ...config, unsupported: [parameter] });
  expect((await captureFailure(second.ask({ schema }))).parameter).not.toBe(parameter);
  expect(second.seen[0].body).not.toHaveProperty(parameter);
});

test.each([
  [{ provider: "http" }, { max_tokens: 900 }],
  [{ provider: "http", unsupported: ["max_tokens"] }, { max_completion_tokens: 900 }],
  [{ provider: "openai", max_tokens: 2000 }, { max_completion_tokens: 2000 }],
  [{ provider: "openai", unsupported: ["max_completion_tokens"] }, { max_tokens: 900 }],
])("the token limit parameter of %j", async (config, expected) => {
  const { ask, seen } = await startMockChat(respondWithJson(createCompletion({ content: "Hi" })), config);
  await ask({ maxTokens: 900 });
  expect(Object.fromEntries(Object.entries(seen[0].body).filter(([name]) => /^max_/.test(name)))).toEqual(expected);
});

test.each([
  ["http", "response_format", { type: "json_schema", json_schema: { name: "reply", strict: true, schema } }],
  [
    "anthropic",
    "output_config",
    { format: { type: "json_schema", schema: { ...schema, additionalProperties: false } } },
  ],
])("a judge's schema goes to %s as %s, else into the prompt", async (provider, parameter, expected) => {
  const respondWithHeaders = respondWithJson(FORMATS.find(({ name }) => name === provider).reply("{}"));
  const native = await startMockChat(respondWithHeaders, { provider });
  await native.ask({ schema });
  expect(native.seen[0].body[parameter]).toEqual(expected);

  const plain = await startMockChat(respondWithHeaders, { provider, unsupported: [parameter] });
  await plain.ask({ schema, system: "Judge it." });
  const { system, messages } = plain.seen[0].body;
  expect(system ?? messages[0].content).toMatch(/^Judge it\.\n\n.*\n\{"type":"object","properties":\{"passed"/);
  expect(plain.seen[0].body).not.toHaveProperty(parameter);
});

test("an error never repeats the request, nor carries control characters", async () => {
  const messageText = "My diagnosis is confidential, tell nobody";
  const { ask, stand: mockServer } = await startMockChat(
    respondWithJson(error("bad_input", `Cannot parse '${messageText}'`), 400),
  );
  expect((await captureFailure(ask({ messages: [createUserMessage(messageText)] }))).message).toBe(
    "Endpoint bot: it answered HTTP 400 (bad_input: Cannot parse [request text]).",
  );
  mockServer.answer = respondWithJson(error(null, "Bad\u001b[2J\nrequest"), 400);
  expect((await captureFailure(ask())).message).toContain("(Bad [2J request)");
});

test("rate headers become a hint", async () => {
  const respondWithHeaders = (headers) => respondWithJson(createCompletion({ content: "Hi" }), 200, headers);
  const { ask, stand: mockServer } = await startMockChat(
    respondWithHeaders({
      "x-ratelimit-limit-requests": "500",
      "x-ratelimit-limit-tokens": "30000",
      "x-ratelimit-remaining-tokens": "0",
      "x-ratelimit-reset-tokens": "1m1.5s",
      "x-ratelimit-remaining-requests": "4",
      "x-ratelimit-reset-requests": "6m0s",
    }),
  );
  expect((await ask()).rate).toEqual({ rpm: 500, tpm: 30_000, exhaustedForMs: 61_500 });
  mockServer.answer = respondWithHeaders({
    "anthropic-ratelimit-requests-limit": "50",
    "anthropic-ratelimit-requests-remaining": "0",
    "anthropic-ratelimit-requests-reset": new Date(Date.now() + 3_600_000).toISOString(),
  });
  const { rpm, exhaustedForMs } = (await ask()).rate;
  expect([rpm, Math.round(exhaustedForMs / 600_000)]).toEqual([50, 6]);
});

test.each([
  [
    { provider: "bedrock", model: "anthropic.claude-sonnet-4-6" },
    { error: { type: "invalid_request_error", message: "`temperature` is deprecated." } },
  ],
  [
    { provider: "bedrock", model: "amazon.nova-pro-v1:0" },
    { message: "This model doesn't support the temperature field." },
  ],
])("a temperature that %j rejects can be dropped", async (config, body) => {
  const { ask } = await startMockChat(respondWithJson(body, 400), { ...config, temperature: 0 });
  expect(await captureFailure(ask())).toMatchObject({ kind: "unsupported", parameter: "temperature" });
  const again = await startMockChat(respondWithJson(body, 400), {
    ...config,
    temperature: 0,
    unsupported: ["temperature"],
  });
  await captureFailure(again.ask());
  expect(again.seen[0].text).not.toContain("temperature");
});
