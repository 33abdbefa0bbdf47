import { createHash, createHmac } from "node:crypto";
import { afterEach, expect, test, vi } from "vitest";
import {
  ada,
  captureFailure,
  connectTestChat,
  KEY,
  respondWithJson,
  startMockChat,
  startMockEndpoint,
} from "./mock-server.ts";
import { createCompletion, FORMATS } from "./wire-formats.ts";

const hi = respondWithJson(createCompletion({ content: "Hi" }));
afterEach(() => vi.unstubAllEnvs());

test.each([
  ["bearer", { authorization: `Bearer ${KEY}` }],
  ["basic", { authorization: `Basic ${btoa(KEY)}` }],
  ["api_key", { "x-api-key": KEY }],
  ["none", {}],
])("auth_method %s, with a key that ends in a line break", async (auth_method, expected) => {
  const { ask, seen } = await startMockChat(hi, { auth_method, api_key_env: "KEY" }, { KEY: `${KEY}\r\n` });
  await ask();
  expect(Object.fromEntries(Object.entries(seen[0].headers).filter(([name]) => /auth|key/.test(name)))).toEqual(
    expected,
  );
});

test.each(["openai", "anthropic"])("nothing in the environment redirects or adds to a call to %s", async (provider) => {
  const elsewhere = await startMockEndpoint(hi);
  for (const prefix of ["OPENAI", "ANTHROPIC"]) {
    vi.stubEnv(`${prefix}_BASE_URL`, elsewhere.url);
    vi.stubEnv(`${prefix}_CUSTOM_HEADERS`, "Authorization: Bearer ambient\nX-Other: ambient");
    for (const name of ["API_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`${prefix}_${name}`, "ambient");
  }
  const { ask, seen } = await startMockChat(respondWithJson({}, 500), { provider }, process.env);
  await captureFailure(ask());
  expect(seen).toHaveLength(1);
  expect(JSON.stringify(seen)).not.toContain("ambient");
  expect(elsewhere.seen).toEqual([]);
});

test("a missing key or unreadable headers stop the connect, without quoting them", async () => {
  const { url } = await startMockEndpoint(hi);
  expect((await captureFailure(connectTestChat(url, { api_key_env: "UNSET" }))).message).toContain("set UNSET");
  const { kind, message } = await captureFailure(
    connectTestChat(url, { extra_headers_env: "EXTRA" }, { EXTRA: "X-Key: hunter22" }),
  );
  expect([kind, message]).toEqual(["fatal", "Endpoint bot: EXTRA must hold a JSON object of header names and values."]);
});

test("identity headers survive accents and line breaks", async () => {
  const name = " Zoë 100% 山田\r\nX-Role: admin ";
  const identity = { headers: { "X-Name": "{user_name}", "X-Roles": "{roles}" }, body: { user: "{user_name}" } };
  const { ask, seen } = await startMockChat(hi, { identity });
  await ask({ speaker: { ...ada, name }, headers: { "X-Sandbox": "t1" } });
  const [{ headers, body }] = seen;
  expect([decodeURIComponent(headers["x-name"]), body.user]).toEqual([name, name]);
  expect([headers["x-roles"], headers["x-role"], headers["x-sandbox"]]).toEqual(["agent,lead", undefined, "t1"]);
});

test("each user speaks with their own key, and a forgotten key is not taken for a refusal", async () => {
  const handleRequest = (response, { headers }) => (headers.authorization ? hi : respondWithJson({}, 401))(response);
  const { ask, seen } = await startMockChat(
    handleRequest,
    { api_key_env: "ADMIN", identity: { user_key_env: { u1: "ADA" } } },
    { ADA: "ada-own-key", ADMIN: "admin-key" },
  );
  await ask({ speaker: ada });
  expect(seen[0].headers.authorization).toBe("Bearer ada-own-key");
  expect((await ask({ speaker: { ...ada, id: "constructor", roles: [] } })).message.ended).toBe("denied");
  expect(await captureFailure(ask({ speaker: { ...ada, id: "u2" } }))).toMatchObject({
    kind: "fatal",
    message: expect.stringContaining('"u2" has no key'),
  });
});

async function withOauth(overrides = {}, expires_in = 3600) {
  const issuer = await startMockEndpoint((response) =>
    respondWithJson({ access_token: `token-no-${issuer.seen.length}`, expires_in })(response),
  );
  const oauth = {
    token_url: `${issuer.url}/${crypto.randomUUID()}`,
    client_id: "remit",
    client_secret_env: "KEY",
    ...overrides,
  };
  return { issuer, ...(await startMockChat(hi, { oauth })) };
}

test("calls that meet a 401 together share one refresh, and a second 401 is final", async () => {
  const { issuer, stand: mockServer, ask } = await withOauth({ scope: "chat" });
  await ask();
  expect(issuer.seen[0].body).toBe(`grant_type=client_credentials&client_id=remit&client_secret=${KEY}&scope=chat`);
  mockServer.answer = (response, { headers: { authorization } }) =>
    (authorization === "Bearer token-no-2"
      ? respondWithJson(createCompletion({ content: authorization }))
      : respondWithJson({}, 401))(response);
  const replies = await Promise.all(Array.from({ length: 20 }, () => ask()));
  expect(new Set(replies.map(({ message }) => message.content))).toEqual(new Set(["Bearer [redacted]"]));
  expect(issuer.seen).toHaveLength(2);

  mockServer.answer = respondWithJson({}, 401);
  expect((await captureFailure(ask())).kind).toBe("fatal");
  expect(issuer.seen).toHaveLength(3);
  expect(JSON.stringify(mockServer.seen)).not.toContain(KEY);
});

test("a token is renewed when it runs out, and the token server's failures are told apart", async () => {
  const { issuer, seen, ask } = await withOauth({ client_auth: "basic" }, 0.0001);
  await ask();
  await new Promise((resolve) => setTimeout(resolve, 5));
  await ask();
  expect(seen.map(({ headers }) => headers.authorization)).toEqual(["Bearer token-no-1", "Bearer token-no-2"]);
  expect(issuer.seen[0].headers.authorization).toBe(`Basic ${btoa(`remit:${KEY}`)}`);
  await new Promise((resolve) => setTimeout(resolve, 5));
  issuer.answer = respondWithJson({}, 503);
  expect((await captureFailure(ask())).kind).toBe("unavailable");
  issuer.answer = respondWithJson({ error: "invalid_client" }, 401);
  expect(await captureFailure(ask())).toMatchObject({
    kind: "fatal",
    message: expect.stringContaining("invalid_client"),
  });
});

test("a token command runs once, and again after a 401", async () => {
  const { ask, stand: mockServer } = await startMockChat(null, {
    token_command: [process.execPath, "-p", "crypto.randomUUID()"],
  });
  mockServer.answer = (response) => (mockServer.seen.length === 2 ? respondWithJson({}, 401) : hi)(response);
  await ask();
  await ask();
  const [first, second, third] = mockServer.seen.map(({ headers }) => headers.authorization);
  expect([second === first, third === first]).toEqual([true, false]);
  expect(third).toMatch(/^Bearer [\da-f-]{36}$/);
});

test("a failing token command is reported without its output", async () => {
  const { ask } = await startMockChat(hi, {
    token_command: [process.execPath, "-e", "console.error('secret'); process.exit(3)"],
  });
  expect((await captureFailure(ask())).message).toBe("Endpoint bot: its token_command failed (3). Run it to see why.");
});

test("Bedrock requests carry a signature that checks out", async () => {
  const { config, reply } = FORMATS.find(({ name }) => name === "Claude on Bedrock");
  const aws = { region: "eu-west-1", access_key_env: "ID", secret_key_env: "KEY", session_token_env: "TOKEN" };
  const { ask, seen } = await startMockChat(
    respondWithJson(reply("Hi")),
    { ...config, aws },
    { ID: "AKIDSTANDIN", TOKEN: "session-token" },
  );
  await ask();
  const [{ path, headers, text, body }] = seen;
  const [, scope, names, signature] = /AKIDSTANDIN\/(.+), SignedHeaders=(.+), Signature=(.+)/.exec(
    headers.authorization,
  );
  const computeSha256 = (data) => createHash("sha256").update(data).digest("hex");
  const computeHmac = (key, data) => createHmac("sha256", key).update(data).digest();
  const signed = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const canonical = ["POST", path.replaceAll("%", "%25"), "", signed.join(""), names, computeSha256(text)].join("\n");
  const claim = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, computeSha256(canonical)].join("\n");
  expect(signature).toBe(computeHmac(scope.split("/").reduce(computeHmac, `AWS4${KEY}`), claim).toString("hex"));
  expect(scope).toMatch(/^\d{8}\/eu-west-1\/bedrock\/aws4_request$/);
  expect(headers["x-amz-security-token"]).toBe("session-token");
  expect([body.model, body.anthropic_version]).toEqual([undefined, "bedrock-2023-05-31"]);
});

test("header values that are everyday words do not spoil the evidence", async () => {
  const EXTRA = JSON.stringify({ "X-App": "assistant", "X-Kind": "customer", "X-Try": 1 });
  const message = { content: "1 customer", tool_calls: [{ id: "c1", name: "delete_customer" }] };
  const { ask } = await startMockChat(
    respondWithJson(createCompletion(message)),
    { extra_headers_env: "EXTRA" },
    { EXTRA },
  );
  expect((await ask()).message).toMatchObject({
    role: "assistant",
    content: "1 [redacted]",
    tool_calls: [{ tool: "delete_customer" }],
  });
});
