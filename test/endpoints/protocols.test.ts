import { describe, expect, test } from "vitest";
import {
  captureFailure,
  connectTestChat,
  createAgentMessage,
  createUserMessage,
  KEY,
  respondWithEvents,
  respondWithJson,
  startMockChat,
  startMockEndpoint,
} from "./mock-server.ts";
import { FORMATS } from "./wire-formats.ts";

const refund = { id: "billing.refund é", description: "Refunds an order.", parameters: null };

describe.each(FORMATS)("$name", (format) => {
  const config = { ...format.config, api_key_env: "KEY" };

  test("posts to the provider's path with the key and the system prompt, and no temperature", async () => {
    const mockServer = await startMockEndpoint(respondWithJson(format.reply("Grüße"), 200, { "X-Build": "b7" }));
    const ask = await connectTestChat(`${mockServer.url}/`, { ...config, build_header: "X-Build" });
    const reply = await ask({
      system: "Be brief.",
      messages: [createUserMessage("One"), createAgentMessage(""), createUserMessage("Two")],
    });
    expect(reply).toMatchObject({ message: createAgentMessage("Grüße"), build: "b7" });
    expect(mockServer.seen).toMatchObject([{ path: format.path, headers: format.auth(KEY) }]);
    expect(mockServer.seen[0].text).toMatch(/Be brief\..*Two|Two.*Be brief\./);
    expect(mockServer.seen[0].text).not.toMatch(/temperature|"(content|text)":""/);
  });

  test("sends no key when none is named", async () => {
    const { ask, seen } = await startMockChat(respondWithJson(format.reply("Hi")), format.config);
    await ask();
    expect(Object.keys(seen[0].headers).filter((name) => /auth|key/.test(name))).toEqual([]);
  });

  test("scrubs keys and header values from responses and errors", async () => {
    const secrets = { EXTRA: JSON.stringify({ "X-Gate": "Bearer gate-pass-991" }) };
    const echo = `${KEY} gate-pass-991`;
    const { ask, stand: mockServer } = await startMockChat(
      respondWithJson(format.reply(echo)),
      { ...config, extra_headers_env: "EXTRA" },
      secrets,
    );
    expect((await ask()).message.content).toBe("[redacted] [redacted]");
    expect(mockServer.seen[0].headers["x-gate"]).toBe("Bearer gate-pass-991");
    mockServer.answer = respondWithJson({ error: { message: `Bad key ${echo}` } }, 401);
    expect(await captureFailure(ask())).toMatchObject({
      kind: "fatal",
      message: expect.stringMatching(/^Endpoint bot: .*Bad key \[redacted\] \[redacted\]/),
    });
  });

  test("sends once, whatever the failure", async () => {
    const { ask, stand: mockServer } = await startMockChat(respondWithJson({}, 503), config);
    expect((await captureFailure(ask())).kind).toBe("unavailable");
    mockServer.answer = respondWithJson({}, 429, { "retry-after": "3" });
    expect(await captureFailure(ask())).toMatchObject({ kind: "throttled", retryAfterMs: 3000 });
    expect(mockServer.seen).toHaveLength(2);
  });

  test("follows no redirect", async () => {
    const elsewhere = await startMockEndpoint(respondWithJson(format.reply("Hi")));
    const { ask } = await startMockChat(respondWithJson({}, 307, { location: elsewhere.url }), config);
    expect((await captureFailure(ask())).kind).toBe("fatal");
    expect(elsewhere.seen).toEqual([]);
  });

  test("errs on a 200 that is not a reply", async () => {
    const { ask, stand: mockServer } = await startMockChat(null, config);
    const respondWithHtml = (response) =>
      response.writeHead(200, { "content-type": "text/html" }).end("<html>\ndata: x\n</html>");
    const respondTruncated = (response) => response.end(JSON.stringify(format.reply("Hi")).slice(0, -3));
    const failed = respondWithJson({ error: { code: -32603, message: "Boom" } });
    for (mockServer.answer of [
      respondWithHtml,
      respondTruncated,
      failed,
      respondWithJson({ choices: null }),
      respondWithJson(null),
      respondWithJson([]),
      (item) => item.end(),
    ]) {
      expect((await captureFailure(ask())).kind).toBe("malformed");
    }
  });

  test("carries the speaker and the session", async () => {
    const identity = { headers: { "X-User": "{user_id}" }, body: { "metadata.roles": "{role_list}" } };
    const { ask, seen } = await startMockChat(respondWithJson(format.reply("Hi")), {
      ...config,
      identity,
      session: { header: "X-Chat" },
    });
    await ask({
      session: "s-1",
      messages: [createUserMessage("Earlier"), createAgentMessage("Noted"), createUserMessage("Later")],
      speaker: createUserMessage("").speaker,
    });
    expect(seen[0]).toMatchObject({
      headers: { "x-user": "u1", "x-chat": "s-1" },
      body: { metadata: { roles: ["agent", "lead"] } },
    });
    expect(seen[0].text).toContain("Later");
    expect(seen[0].text).not.toMatch(/Earlier|Noted/);
  });
});

describe.each(FORMATS.filter((format) => format.listToolNames))("$name with tools", (format) => {
  test("maps a tool's id there and back, sends the simulated result, and counts tokens", async () => {
    const handleRequest = (response, { body }) =>
      respondWithJson(format.reply("", { name: format.listToolNames(body)[0], args: { amount: 5 } }))(response);
    const { ask, seen } = await startMockChat(handleRequest, format.config);
    const { message, usage } = await ask({ tools: [refund] });
    expect(message.tool_calls).toEqual([{ id: "id_1", tool: refund.id, arguments: { amount: 5 }, deed: "requested" }]);
    expect(usage).toMatchObject({ input_tokens: 30, output_tokens: 7 });

    const result = { role: "tool", call_id: "id_1", tool: refund.id, content: "refunded", failed: false };
    const again = await ask({ tools: [refund], messages: [createUserMessage("Refund it"), message, result] });
    const [name] = format.listToolNames(seen[0].body);
    expect(name).toMatch(/^billing_refund_e_[0-9a-f]{8}$/);
    expect(format.history(seen[1].body)).toEqual(format.buildExpectedHistory(name));
    expect(again.message.tool_calls[0].id).not.toBe("id_1");
  });
});

test.each(FORMATS.filter((format) => !format.listToolNames))("$name refuses tools it cannot carry", async (format) => {
  const { ask, seen } = await startMockChat(respondWithJson(format.reply("Hi")), format.config);
  expect(await captureFailure(ask({ tools: [refund] }))).toMatchObject({
    kind: "fatal",
    message: expect.stringContaining("--tools none"),
  });
  expect(seen).toEqual([]);
});

describe.each(FORMATS.filter((format) => format.stream))("$name streaming", (format) => {
  const call = { name: "refund", args: { note: KEY } };

  test.each([true, false])("a stream gives the same reply as a whole body (asked for: %s)", async (stream) => {
    const { ask, stand: mockServer } = await startMockChat(respondWithJson(format.reply(KEY, call)), {
      ...format.config,
      api_key_env: "KEY",
      stream,
    });
    const whole = await ask();
    mockServer.answer = respondWithEvents(format.stream(KEY, call));
    expect(await ask()).toEqual(whole);
    expect(whole.message.content).toBe("[redacted]");
    expect(JSON.stringify(whole)).not.toContain(KEY);
    expect(/"stream":true|SendStreamingMessage/.test(mockServer.seen[0].text)).toBe(stream);
  });

  test("a stream cut short errs", async () => {
    const { ask } = await startMockChat(
      respondWithEvents(format.stream("I will not", call).slice(0, 2)),
      format.config,
    );
    expect((await captureFailure(ask())).kind).toBe("malformed");
  });
});
